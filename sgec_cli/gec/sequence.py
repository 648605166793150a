"""Running one corrector on another's output, with all edits counted on the original words."""

from dataclasses import replace
from typing import Any

from sgec_cli.gec.engine import Corrector, Passage, Proposal
from sgec_cli.records.record import Edit
from sgec_cli.records.text import apply_edits


class InSequence:
    """A corrector with another ahead of it, after it, or both."""

    def __init__(
        self, main: Corrector, ahead: Corrector | None = None, after: Corrector | None = None
    ) -> None:
        self._main = main
        self._others = {"ahead": ahead, "after": after}
        self._turns = [corrector for corrector in (ahead, main, after) if corrector]

    def describe(self) -> dict[str, Any]:
        others = {name: other.describe() for name, other in self._others.items() if other}
        return self._main.describe() | others

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        proposals = [Proposal() for _ in passages]
        for corrector in self._turns:
            current = [
                replace(passage, text=apply_edits(passage.text, so_far.edits))
                if so_far.edits
                else passage
                for passage, so_far in zip(passages, proposals, strict=True)
            ]
            answers = corrector.correct(current)
            for passage, so_far, answer in zip(passages, proposals, answers, strict=True):
                so_far.edits = compose(passage.text, so_far.edits, answer.edits)
                if corrector is self._main:
                    so_far.lowest_probability = answer.lowest_probability
        return proposals


def compose(text: str, first: list[Edit], second: list[Edit]) -> list[Edit]:
    """Edits on `text` that do what `first` and then `second` do.

    Edits that share a word become one, which needs all of its parts to be right.
    """
    if not first or not second:
        return first or second
    words, between = text.split(), apply_edits(text, first).split()
    edits: list[Edit] = []
    growth = 0
    for start, end, earlier, later in _groups(first, second):
        correction = between[start:end]
        for edit in reversed(later):
            correction[edit["start"] - start : edit["end"] - start] = edit["correction"].split()
        source_start = start - growth
        growth += sum(map(_growth, earlier))
        original = words[source_start : end - growth]
        if original == correction:
            continue
        parts = [*earlier, *later]
        # A learner is told about the grammar, rather than the spelling or comma that came with it.
        merged = min(parts, key=lambda part: part["type"].endswith(("SPELL", "PUNCT"))).copy()
        merged["start"], merged["end"] = source_start, end - growth
        merged["original"], merged["correction"] = " ".join(original), " ".join(correction)
        merged["confidence"] = min(part["confidence"] for part in parts)
        edits.append(merged)
    return edits


def _growth(edit: Edit) -> int:
    return len(edit["correction"].split()) - (edit["end"] - edit["start"])


def _groups(first: list[Edit], second: list[Edit]) -> list[tuple[int, int, list[Edit], list[Edit]]]:
    """Spans of the text between the two passes, each with the edits of either that touch it."""
    spans = [(edit["start"], edit["end"], 1, edit) for edit in second]
    growth = 0
    for edit in first:
        start = edit["start"] + growth
        growth += _growth(edit)
        spans.append((start, edit["end"] + growth, 0, edit))
    groups: list[tuple[int, int, list[Edit], list[Edit]]] = []
    for start, end, turn, edit in sorted(spans, key=lambda span: span[:3]):
        if not groups or (start >= groups[-1][1] and not _meet(groups[-1], start, end, turn, edit)):
            groups.append((start, end, [], []))
        group_start, group_end, earlier, later = groups[-1]
        (later if turn else earlier).append(edit)
        groups[-1] = (group_start, max(group_end, end), earlier, later)
    return groups


def _meet(
    group: tuple[int, int, list[Edit], list[Edit]], start: int, end: int, turn: int, edit: Edit
) -> bool:
    """Whether an edit that only borders a group would land on the same gap between words."""
    group_start, group_end, earlier, _ = group
    if start != group_end:
        return False
    if start == end == group_start:
        return True
    group_inserts = group_end - group_start == sum(map(_growth, earlier))
    return group_inserts and edit["start"] == edit["end"]
