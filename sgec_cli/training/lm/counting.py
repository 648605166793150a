"""Counting n-grams on disk, in parts that each fit in memory.

An n-gram belongs to the part of its last word but one. It shares that word with its suffixes and
with every n-gram of the same context, so smoothing needs only one part at a time.
"""

from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sgec_cli.errors import SgecError

Array = NDArray[Any]
MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, BEGIN, END = range(3)
MOST_TOKENS = 1_000_000_000
MOST_WORDS = 2_000_000


class Level(NamedTuple):
    """The distinct n-grams of one order, within one part."""

    ngrams: Array  # a row of word numbers each
    counts: Array
    adjusted: Array  # Kneser-Ney's count: how many different words come before it
    suffixes: Array  # the row in the level below, or for a bigram its last word


def number_words(sentences: Iterable[list[str]], path: Path) -> tuple[list[str], int]:
    """Write the text as word numbers. Returns the vocabulary and how many numbers there are."""
    numbers = _Vocabulary.fromkeys(MARKERS, UNKNOWN)
    pending = array("i")
    total = 0
    with path.open("wb") as file:
        for tokens in filter(None, sentences):
            pending.extend([BEGIN, *map(numbers.__getitem__, tokens), END])
            total += len(tokens) + 2
            if total > MOST_TOKENS:
                raise SgecError(f"the text has over {MOST_TOKENS:,} tokens; use KenLM's lmplz")
            if len(pending) > 1 << 18:
                pending.tofile(file)
                del pending[:]
        pending.tofile(file)
    return list(numbers), total


class _Vocabulary(dict[str, int]):
    def __missing__(self, word: str) -> int:
        if len(self) >= MOST_WORDS:
            return UNKNOWN
        self[word] = len(self)
        return self[word]


def distribute(numbered: Path, order: int, parts: list[Path], chunk: int) -> None:
    """Append each token, with the `order - 1` numbers before it, to its part's file."""
    before = np.full(order - 1, END, np.int32)
    with numbered.open("rb") as file:
        while len(numbers := np.fromfile(file, np.int32, chunk)):
            numbers = np.concatenate([before, numbers])
            before = numbers[1 - order :]
            rows = np.lib.stride_tricks.sliding_window_view(numbers, order)
            rows = rows[rows[:, -1] != BEGIN]
            append_by_part(rows, rows[:, -2], parts)


def append_by_part(rows: Array, words: Array, parts: list[Path]) -> None:
    owners = words % len(parts)
    grouped = rows[np.argsort(owners, kind="stable")]
    ends = np.cumsum(np.bincount(owners, minlength=len(parts)))
    for path, piece in zip(parts, np.split(grouped, ends[:-1]), strict=True):
        with path.open("ab") as file:
            piece.tofile(file)


def count_part(path: Path, order: int) -> list[Level]:
    """The part's bigrams, trigrams and so on."""
    rows = np.fromfile(path, np.int32).reshape(-1, order)
    suffixes = rows[:, -1].astype(np.int64)
    levels: list[Level] = []
    for n in range(2, order + 1):
        _, first, inverse, counts = np.unique(suffixes * MOST_WORDS + rows[:, -n], True, True, True)
        level = Level(rows[first, -n:], counts, counts.copy(), suffixes[first])
        if levels:
            below = levels[-1]
            preceded = below.ngrams[:, 0] != BEGIN
            below.adjusted[preceded] = np.bincount(level.suffixes, None, len(preceded))[preceded]
        levels.append(level)
        inside = rows[:, -n] != BEGIN  # no n-gram reaches back past the start of its sentence
        rows, suffixes = rows[inside], inverse[inside]
    return levels
