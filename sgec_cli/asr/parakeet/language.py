"""Telling from a multilingual model's words that a chunk is not in English.

The model names no language. It writes the 25 that it knows confidently, and a strong accent or any
other language doubtfully; an accent still leaves English's commonest words.
"""

import re
from statistics import fmean

from sgec_cli.asr.search.path import Span, Step
from sgec_cli.records.record import Word

# Each list leaves out words that are also common on the other side, such as "no" and "die".
_ENGLISH = """
    about after again all and any are as ask at back be because been before big but by came can
    could day did don't down first for friend from get give go going good got had has have he her
    here him his home how i i'm if into is it it's just know like little live look lot make many
    maybe more much my name never new not now of oh okay only or other our out over people play
    please really right said say school see she should some sorry take tell than thank that that's
    the their them then there these they thing think this time too uh um up us very want way we
    well went were what when where which who why with work would yeah year years yes you your
"""
_OTHER = """
    el la los las un una unos del de en es esta este estoy y que qué por para con mi mis su sus se
    yo tu muy pero como cuando porque tengo tiene gusta hola gracias lo le les al nos soy
    je il elle nous vous ils une des du et est suis sont pas ne dans avec sur qui ce cette mais
    mon c'est j'ai au aux oui merci bonjour
    ich sie wir er ist sind und nicht der das dem ein eine einen mit zu auf von im auch aber habe
    haben mein meine sehr wie wenn dass nach ja nein
    di che non sono gli della nel nella alla anche questo io mio mia molto sei ho
    eu os uma com em da dos nao meu minha muito mas ele ela isso
    ik het een niet dat wat zijn voor ook maar naar heb
    jag jeg och og det att ikke inte som med har av af til
    nie jak jest na po od za ale tak jako jsem sam ili ako
    ei oli olen se kun mutta ning az egy nem hogy cu pe sunt ir yra nav
    я мы он она они не что это как на с со по но у меня мне был была очень його що це та й че съм
"""
_ENGLISH_WORDS, _OTHER_WORDS = frozenset(_ENGLISH.split()), frozenset(_OTHER.split())
_SHARED_WORDS = frozenset({"a", "am", "an", "do", "in", "is", "me", "no", "on", "so", "to", "was"})
# Cyrillic alone proves nothing: the model also spells accented English in it.
_ACCENTED = re.compile("[\u00c0-\u024f\u0370-\u03ff]")
_CONFIDENT, _SURE = 0.8, 0.95


def is_other_language(steps: list[Step], spans: list[Span], as_english: list[Word]) -> bool:
    """Judge a path on which every script was allowed, and the words heard in English letters."""
    if not spans:
        return False
    words = [word["word"].lower().strip(".,?!") for word in as_english]
    english = sum(word in _ENGLISH_WORDS for word in words)
    other = sum(s.letters in _OTHER_WORDS or bool(_ACCENTED.search(s.letters)) for s in spans)
    confidence = fmean(steps[index].probability for span in spans for index in span.steps)
    if confidence >= _SURE and not any(span.letters.isascii() for span in spans):
        return len(spans) > 1
    if confidence >= _CONFIDENT and other >= max(2, english + 1, len(spans) / 8):
        return True
    if other >= max(4, 2 * english + 1):
        return True
    english += sum(word in _SHARED_WORDS for word in words)
    return confidence < _CONFIDENT and len(spans) >= 7 and english <= len(spans) / 7
