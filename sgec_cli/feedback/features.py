"""The figures from which the confidence model judges an edit. Absent ones are zero.

A name that starts with `doubt` can only count against an edit, whatever the data to fit on.
"""

import math
from collections.abc import Callable

from sgec_cli.feedback.acoustics import FLOOR, acoustic_margin, own_probability
from sgec_cli.feedback.sites import Site
from sgec_cli.records.record import Word
from sgec_cli.records.text import word_parts

Features = dict[str, float]
WordMap = Callable[[float], float]
_SURE = 1e-4
# The median beside an edit from audio. Skipping the tagger must not make a place look safer.
_USUAL_TAGGER = 0.985
_WORD_CHOICE = ("OTHER", "VERB", "NOUN", "PRON", "ADJ", "ADV")


def hearing_features(site: Site, word_map: WordMap) -> Features:
    """Whether the recogniser wrote what the learner said there."""
    source, edit = site.source, site.edit

    def words(span: tuple[int, int]) -> list[Word]:
        return source.heard[slice(*span)]

    def doubt(span: tuple[int, int]) -> float:
        """How surprising it would be if all of these words were right."""
        chances = (word_map(word.get("confidence", 1.0)) for word in words(span))
        return -sum(math.log(max(chance, _SURE)) for chance in chances)

    def lowest(span: tuple[int, int]) -> float:
        chances = (min(w.get("confidence", 1.0), own_probability(w)) for w in words(span))
        return _doubt(min(chances, default=1.0))

    start, end = site.sentence["start"], site.sentence["end"]
    margin = ((acoustic_margin(site) or 0.0) - FLOOR) / 3
    own = lowest((edit["start"], edit["end"]))
    return {
        "bias": 1.0,
        "insertion": float(not edit["original"]),
        "doubt:margin": margin,
        "doubt:deletion_margin": margin * (not edit["correction"]),
        "doubt:own_words": own,
        # A hesitation is easily taken for "a", "on" or "or".
        "doubt:own_short_word": own * (len(edit["original"]) <= 3),
        "doubt:nearby_words": doubt(site.around(2)),
        "doubt:lowest_nearby": lowest(site.around(2)),
        "doubt:sentence": 3 * doubt((start, end)) / max(end - start, 1),
        "doubt:slight_sound": float(_is_slight(edit["original"], edit["correction"])),
        "doubt:beside_removed": float(bool(site.removed_beside)),
        "doubt:sentence_edge": float(edit["start"] == start or edit["end"] == end),
        # Misheard words make an odd sentence, which the text models notice too.
        "doubt:tagger": _tagger_doubt(site, untagged=_USUAL_TAGGER),
        "doubt:corrector": _doubt(site.weakest),
        "doubt:word_choice": float(site.kind in _WORD_CHOICE),
    }


def grammar_features(site: Site) -> Features:
    """Whether the edit is the right one, if the words are the learner's."""
    source, edit = site.source, site.edit
    start, end = site.sentence["start"], site.sentence["end"]
    old, new = edit["original"].split(), edit["correction"].split()
    sentence = site.sentence_confidences()
    operation = "M" if not old else "U" if not new else "R"
    features = {
        "bias": 1.0,
        "typed": float(not source.speech),
        "doubt:corrector": _doubt(site.weakest),
        "doubt:corrector_log": -math.log(max(site.weakest, 0.05)),
        # Typed text is often flawless, and a writer who errs seldom errs just once.
        "doubt:typed_alone": _doubt(site.weakest) * (site.alone and not source.speech),
        "doubt:corrector_sentence": 1 - sentence.get("correct", 1.0),
        "doubt:tagger": _tagger_doubt(site, untagged=1.0),
        "doubt:recogniser_sentence": 1 - sentence.get("transcribe", 1.0),
        "doubt:beside_repair": float(bool(set(site.removed_beside) - {"F"})),
        "doubt:sentence_break": float(_at_doubtful_break(site)),
        "doubt:length": math.log(max(len(old), len(new), 1)),
        "sentence_length": math.log(max(end - start, 1) / 10),
        f"operation:{operation}": 1.0,
    }
    if site.kind:
        features |= {f"kind:{site.kind}": 1.0, f"type:{operation}:{site.kind}": 1.0}
    return features


def _doubt(probability: float) -> float:
    """0 for a certainty and about 3 for a toss-up, in even steps of the log odds."""
    held = min(max(probability, 0.01), 1 - _SURE)
    return (math.log((1 - held) / held) - math.log(_SURE / (1 - _SURE))) / 3


def _tagger_doubt(site: Site, untagged: float) -> float:
    confidence = site.source.tagger_confidence(*site.around(1))
    return _doubt(untagged if confidence is None else confidence)


def _is_slight(original: str, correction: str) -> bool:
    """Whether the two differ by one unstressed word or an ending, which recognisers lose."""
    short, long = sorted((word_parts(text)[1] for text in (original, correction)), key=len)
    return len(long) - len(short) <= 3 and long.startswith(short.removesuffix("y"))


def _at_doubtful_break(site: Site) -> bool:
    """Whether the recogniser and the tagger disagree about a sentence end next to the edit."""
    heard = site.source.heard
    if not site.source.punctuated:
        return False
    breaks = (site.sentence["start"], site.sentence["end"])
    return any(
        heard[gap - 1].get("punctuation", "").endswith((".", "?", "!")) != (gap in breaks)
        for gap in range(max(site.edit["start"] - 1, 1), min(site.edit["end"] + 2, len(heard)))
    )
