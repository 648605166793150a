"""A recogniser's spelling to verbatim words, keeping what it knew about each."""

import re

from sgec_cli.records.normalise import speech_normalise, spoken_forms
from sgec_cli.records.record import Alternative, Word

# Recognisers write these either way, and the text models know them in one.
_SPELLINGS = {"ok": "okay", "mr": "mister"}
_TRAILING_MARK = re.compile(r"""([.?!,;:…]+)["'”’)\]]*$""")
# Their full stop ends no sentence, unless the next word shows that it does.
_TITLE = re.compile(r"(mr|mrs|ms|dr|prof|st|mt|vs)\.", re.IGNORECASE)
_INITIALS = re.compile(r"([a-z]\.){2,}", re.IGNORECASE)


def verbatim_words(heard: list[Word], offset: float, duration: float) -> list[Word]:
    """The words of a chunk that begins at `offset` and lasts `duration` seconds.

    A token that stands for several words ("25", "well-known") shares its time among them.
    """
    tokens = [word["word"] for word in heard]
    words: list[Word] = []
    for index, (source, forms) in enumerate(zip(heard, spoken_forms(tokens), strict=True)):
        forms = [_SPELLINGS.get(form, form) for form in forms]
        start = min(max(source["start"], 0.0), duration)
        end = min(max(source["end"], start), duration)
        per_letter = (end - start) / max(1, sum(map(len, forms)))
        for position, form in enumerate(forms):
            end = start + per_letter * len(form)
            word: Word = {"word": form, "start": round(offset + start, 3)}
            word["end"] = round(offset + end, 3)
            word["confidence"] = _probability(source["confidence"])
            if alternatives := _alternatives(source.get("alternatives", []), forms, position):
                word["alternatives"] = alternatives
            words.append(word)
            start = end
        following = tokens[index + 1] if index + 1 < len(tokens) else ""
        if words and (mark := source.get("punctuation") or _mark(tokens[index], following)):
            words[-1]["punctuation"] = mark
    return words


def _mark(token: str, following: str) -> str:
    found = _TRAILING_MARK.search(token)
    if not found or _TITLE.fullmatch(token):
        return ""
    if _INITIALS.fullmatch(token) and following and not following[0].isupper():
        return ""
    return "…" if found[1].endswith("..") else found[1][-1]


def _alternatives(given: list[Alternative], forms: list[str], position: int) -> list[Alternative]:
    """Those that differ in the word at `position`; spellings of the same words are added up."""
    totals: dict[str, float] = {}
    for alternative in given:
        other = [_SPELLINGS.get(w, w) for w in speech_normalise(alternative["word"]).split()]
        if len(forms) > 1:
            if len(other) != len(forms):
                continue
            other = [other[position]]
        if other != [forms[position]]:
            text = " ".join(other)
            totals[text] = totals.get(text, 0.0) + alternative["probability"]
    ranked = sorted(totals.items(), key=lambda item: -item[1])
    return [{"word": text, "probability": _probability(total)} for text, total in ranked]


def _probability(value: float) -> float:
    return round(min(max(float(value), 0.0), 1.0), 5)
