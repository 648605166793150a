"""A possible error, and making some of them in a sentence."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from sgec_cli.records.text import word_parts


class Slip(NamedTuple):
    """With this chance, a learner says `words` in place of the words from `start` to `end`."""

    start: int
    end: int
    words: str
    chance: float


def bare_words(words: list[str]) -> list[str]:
    return [word_parts(word)[1].lower() for word in words]


def make_slips(words: list[str], slips: Iterable[Slip], level: float, rng: random.Random) -> str:
    """The sentence with some slips made, none touching another; its punctuation stays."""
    drawn = [slip for slip in slips if rng.random() < slip.chance * level]
    rng.shuffle(drawn)
    pieces = list(words)
    touched: set[int] = set()
    for slip in drawn:
        reach = range(slip.start, slip.end + 1)
        if touched.isdisjoint(reach) and (replacement := _dressed(words, slip)) is not None:
            touched.update(reach)
            last = max(slip.end, slip.start + 1)
            pieces[slip.start : last] = [replacement] + [""] * (last - slip.start - 1)
    sentence = " ".join(piece for piece in pieces if piece)
    return sentence[:1].upper() + sentence[1:] if words[0][0].isupper() else sentence


def _dressed(words: list[str], slip: Slip) -> str | None:
    """The slip with the capitals and punctuation of the words it replaces, if they can be kept."""
    if slip.start >= len(words):
        return None
    if slip.start == slip.end:
        following = words[slip.start]
        return f"{slip.words} {following}" if slip.start and following[0].isalnum() else None
    old = [word_parts(word) for word in words[slip.start : slip.end]]
    opening, closing = old[0][0], old[-1][2]
    if any(p[0] for p in old[1:]) or any(p[2] for p in old[:-1]) or (opening and not slip.words):
        return None
    if closing and not slip.words:
        return None
    if slip.start == 0 and old[0][1].partition("'")[0] != "I":
        old[0] = (opening, old[0][1].lower(), "")
    spelling = {core.lower(): core for _, core, _ in old}
    if any(core != lower and lower not in slip.words.split() for lower, core in spelling.items()):
        return None  # a name
    return opening + " ".join(spelling.get(word, word) for word in slip.words.split()) + closing
