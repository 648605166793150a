"""An edit with its surroundings, in the shape that the rules read."""

from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from sgec_cli.feedback.explain.english import DAYS, FUNCTION_WORDS, MONTHS
from sgec_cli.feedback.explain.kinds import Kind
from sgec_cli.records.record import Edit
from sgec_cli.records.text import word_parts

_REACH = 10
# A transcript is in lower case, but a learner should never be told to write "i".
_CAPITALISED = DAYS | MONTHS | {day + "s" for day in DAYS} | {"i", "english"}


class Diagnosis(NamedTuple):
    kind: Kind
    why: str


class Change:
    """`old` and `new` are what changes, in lower case and without punctuation around the words.

    `before` and `after` hold the words on each side, nearest first, as far as a punctuation mark.
    """

    def __init__(self, edit: Edit, words: list[str]) -> None:
        self.original = " ".join(edit["original"].split())
        self.correction = " ".join(edit["correction"].split())
        self.type = edit.get("type", "").partition(":")[2]
        self.opens_sentence = edit["start"] == 0
        old, new = self.original.split(), self.correction.split()
        left = words[max(edit["start"] - _REACH, 0) : edit["start"]]
        right = words[edit["end"] : edit["end"] + _REACH]
        self.earlier = [_key(word) for word in reversed(left)]
        """Like `before`, but across punctuation."""
        # "Doctor" to "The doctor" only adds a word.
        if _keys(old) != _keys(new):
            while old and new and _key(old[-1]) == _key(new[-1]):
                right = [new.pop(), *right]
                old.pop()
            while old and new and _key(old[0]) == _key(new[0]):
                left = [*left, new.pop(0)]
                old.pop(0)
        self.old, self.new = " ".join(_keys(old)), " ".join(_keys(new))
        inner = new or old or [""]
        self.before = [] if word_parts(inner[0])[0] else _run(reversed(left), far_side=0)
        self.after = [] if word_parts(inner[-1])[2] else _run(right, far_side=2)
        self.previous = self.before[0] if self.before else ""
        self.next = self.after[0] if self.after else ""
        names = (word for word in (*left, *right) if _key(word) not in FUNCTION_WORDS)
        self._written = {_key(word): word_parts(word)[1] for word in (*names, *old, *new)}
        self.said = self._quote(word_parts(word)[1] for word in old)
        self.wanted = self._quote(word_parts(word)[1] for word in new)
        self.instead = f"{self.wanted}, not {self.said}"

    @property
    def place(self) -> str:
        """Where a missing word goes."""
        if self.previous:
            return f"after {self.quote(self.previous)}"
        return f"before {self.quote(self.next)}" if self.next else "here"

    def quote(self, *keys: str) -> str:
        """Words in quotation marks, spelled as the sentence has them."""
        return self._quote(self._written.get(key, key) for key in " ".join(keys).split())

    @staticmethod
    def _quote(words: Iterable[str]) -> str:
        shown = (word.capitalize() if needs_capital(word) else word for word in words if word)
        return f"“{' '.join(shown)}”"


def needs_capital(word: str) -> bool:
    return word.partition("'")[0] in _CAPITALISED


def _key(word: str) -> str:
    return word_parts(word)[1].lower().replace("’", "'")


def _keys(words: list[str]) -> list[str]:
    return [key for word in words if (key := _key(word))]


def _run(words: Iterable[str], far_side: int) -> list[str]:
    """Words up to the first punctuation, which may be on a word's near or far side."""
    run = []
    for word in takewhile(lambda w: _key(w) and not word_parts(w)[2 - far_side], words):
        run.append(_key(word))
        if word_parts(word)[far_side]:
            break
    return run
