"""Edits that a file gives, checked against the text that they claim to be about."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import msgspec

from sgec_cli.errors import SgecError
from sgec_cli.metrics.pairs import NotApplicable, Pair, listed, stages_of
from sgec_cli.metrics.tally import Kind, Outcome
from sgec_cli.records.reference import GoldEdit, accepted, gold_edits

UNTYPED = "UNTYPED"


class Span(NamedTuple):
    """An edit over tokens or characters. No `corrections` means that any is right."""

    start: int
    end: int
    corrections: tuple[str, ...]
    type: str = UNTYPED
    optional: bool = False

    @property
    def correction(self) -> str:
        return self.corrections[0] if self.corrections else "?"

    def accepts(self, correction: str) -> bool:
        return not self.corrections or correction in self.corrections

    def outcome(self, kind: Kind, source: Sequence[str]) -> Outcome:
        original = _covered(source, self.start, self.end)
        return Outcome(kind, self.start, self.end, original, self.correction, self.type)


def _covered(source: Sequence[str], start: int, end: int) -> str:
    return source[start:end] if isinstance(source, str) else " ".join(source[start:end])


def given_edits(pair: Pair, side: str) -> list[list[GoldEdit]]:
    try:
        return gold_edits(getattr(pair, side))
    except (msgspec.ValidationError, KeyError, TypeError) as failure:
        raise SgecError(f"the {side}'s `edits` in {listed([pair.id])}: {failure}") from None


def given_tokens(pair: Pair, side: str) -> list[str] | None:
    """The tokens that a side's edits count, if they aren't the words of its text."""
    record = getattr(pair, side)
    # A stage passes a reference's `tokens` through, but its own edits count words.
    if "tokens" not in record or "edits" not in record or "correct" in stages_of(record):
        return None
    try:
        return msgspec.convert(record["tokens"], list[str] | None)
    except msgspec.ValidationError:
        raise SgecError(f"the {side}'s `tokens` are not strings in {listed([pair.id])}") from None


def token_spans(pair: Pair, side: str, source: str) -> tuple[list[str], list[list[Span]]]:
    """The tokens that a side's edits count, and each annotator's edits."""
    tokens = given_tokens(pair, side) or source.split()
    annotators = given_edits(pair, side)
    if not all("start" in edit and "end" in edit for edits in annotators for edit in edits):
        raise NotApplicable(
            f"the {side}'s edits have no `start` and `end`",
            [pair.id],
            "; --metric hoo scores character spans",
        )
    return tokens, [
        [_checked(pair, side, edit, edit["start"], edit["end"], tokens) for edit in edits]
        for edits in annotators
    ]


def character_spans(pair: Pair, side: str, source: str) -> list[list[Span]]:
    annotators = given_edits(pair, side)
    if not all("char_start" in e and "char_end" in e for edits in annotators for e in edits):
        raise NotApplicable(f"the {side}'s edits have no `char_start` and `char_end`", [pair.id])
    return [
        [_checked(pair, side, e, e["char_start"], e["char_end"], source) for e in edits]
        for edits in annotators
    ]


def _checked(
    pair: Pair, side: str, edit: GoldEdit, start: int, end: int, source: Sequence[str]
) -> Span:
    where = f"the {side}'s edit {start} to {end} in id {pair.id!r}"
    if not start <= end <= len(source):
        raise SgecError(f"{where} lies outside its text, which ends at {len(source)}")
    found = _covered(source, start, end)
    if "original" in edit and _letters(edit["original"]) != _letters(found):
        raise SgecError(f"{where} is about {edit['original']!r}, but the text there is {found!r}")
    corrections = tuple("" if text == "-NONE-" else text for text in accepted(edit))
    return Span(start, end, corrections, edit.get("type", UNTYPED), edit.get("optional", False))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def corrected_texts(pair: Pair, side: str, source: str) -> list[str]:
    """Each annotator's edits applied, taking the first of any alternatives."""
    try:
        tokens, annotators = token_spans(pair, side, source)
    except NotApplicable:
        return ["".join(applied(source, edits)) for edits in character_spans(pair, side, source)]
    return [" ".join(applied(tokens, edits)) for edits in annotators]


def applied(source: Sequence[str], edits: Iterable[Span]) -> list[str]:
    """The pieces of the corrected text. An edit that overlaps an earlier one is passed over."""
    pieces: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if edit.corrections and edit.start >= done:
            pieces += [*source[done : edit.start], edit.correction]
            done = edit.end
    return [piece for piece in (*pieces, *source[done:]) if piece]


def renumbered(
    edits: Iterable[Span], forms: list[list[str]], normalise: Callable[[str], str]
) -> list[Span]:
    """Edits moved onto normalised words, given the words that each token turned into."""
    position = list(accumulate(map(len, forms), initial=0))
    return [
        edit._replace(
            start=position[edit.start],
            end=position[edit.end],
            corrections=tuple(map(normalise, edit.corrections)),
        )
        for edit in edits
    ]
