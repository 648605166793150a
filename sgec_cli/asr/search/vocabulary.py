"""A recogniser's tokens, as the search sees them."""

import re
import string

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]
Indices = NDArray[np.int64]

_ENGLISH = frozenset(string.printable + "▁£€")
_CONTROL = re.compile(r"<.*>|")


class Vocabulary:
    """Pieces in which "▁" begins a word. Empty ones and those like "<unk>" are never written,
    and only those in English letters are `allowed`.

    Tokens that differ only in capitals sound the same, and so do the blank and punctuation. One
    token stands for each such group, its *sound*; the blank's is the blank.
    """

    def __init__(self, pieces: list[str], blank: int) -> None:
        self.blank = blank
        control = [token == blank or _CONTROL.fullmatch(p) for token, p in enumerate(pieces)]
        self.pieces = [
            "" if hidden else piece.replace("▁", " ")
            for piece, hidden in zip(pieces, control, strict=True)
        ]
        self.letters = [piece.lower() if piece.strip(".,?!:;") else "" for piece in self.pieces]
        self.by_letters = {"": blank}
        self.sounds = np.array(
            [self.by_letters.setdefault(text, token) for token, text in enumerate(self.letters)]
        )
        self.written = np.array([bool(piece) for piece in self.pieces])
        self.written[blank] = True
        self.allowed = self.written & [_ENGLISH.issuperset(piece) for piece in self.pieces]

    def by_sound(self, probabilities: Rows) -> NDArray[np.float64]:
        """One step's probabilities, with each group's total at its sound."""
        return np.bincount(self.sounds, probabilities, len(self.sounds)).astype(float, copy=False)
