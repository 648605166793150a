"""Asking the recogniser's alternatives whether the learner said the correction after all."""

import math

from sgec_cli.disfluency.fillers import is_filler
from sgec_cli.feedback.sites import Site
from sgec_cli.records.record import Word

# Rivals that are less likely than this are not listed in a record.
FLOOR = math.log(1e-4)
_LONGEST_EDIT = 12


def acoustic_margin(site: Site) -> float | None:
    """ln P(corrected words | audio) - ln P(recognised words | audio), never below FLOOR.

    None if the record was not recognised from audio.
    """
    source, edit = site.source, site.edit
    if not source.recognised:
        return None
    # A word that may have been missed is listed with its neighbour, so the neighbours take part.
    start, end = max(edit["start"] - 1, 0), min(edit["end"] + 1, len(source.words))
    before, after = source.words[start : edit["start"]], source.words[edit["end"] : end]
    wanted = [*before, *edit["correction"].split(), *after]
    if max(len(wanted), end - start) > _LONGEST_EDIT:
        return FLOOR
    return max(_best_path(source.heard[start:end], wanted), FLOOR)


def own_probability(word: Word) -> float:
    """What the word's rivals leave to it. The recogniser chose it, so that is never nothing."""
    return max(1 - sum(rival["probability"] for rival in word.get("alternatives", [])), 0.01)


def _fluent(rival: str) -> list[str]:
    """An "a" that may have been "uh" may not have been a word at all."""
    return [word for word in rival.split() if not is_filler(word)]


def _best_path(heard: list[Word], wanted: list[str]) -> float:
    """The best log ratio of a choice among each word's rivals that spells `wanted`."""
    reached = {0: 0.0}
    for word in heard:
        own = own_probability(word)
        choices = [([word["word"]], 0.0)] + [
            (_fluent(rival["word"]), math.log(rival["probability"] / own))
            for rival in word.get("alternatives", [])
            if rival["probability"]
        ]
        following: dict[int, float] = {}
        for done, score in reached.items():
            for spoken, ratio in choices:
                if wanted[done : (end := done + len(spoken))] == spoken:
                    following[end] = max(score + ratio, following.get(end, -math.inf))
        reached = following
    return reached.get(len(wanted), -math.inf)
