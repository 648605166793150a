"""From a step's changes of characters to edits of words, and the language-model filter."""

from typing import NamedTuple

from sgec_cli.gec.nus.language_model import LanguageModel
from sgec_cli.records.record import Edit


class Change(NamedTuple):
    start: int
    end: int
    replacement: str


def word_edit(text: str, change: Change) -> Edit:
    """The fewest whole words that hold the change. `text` has single spaces between its words."""
    left = text.rfind(" ", 0, change.start) + 1
    right = (text + " ").index(" ", change.end)
    old = text[left:right].split()
    new = (text[left : change.start] + change.replacement + text[change.end : right]).split()
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    start = text.count(" ", 0, left)
    return {
        "start": start,
        "end": start + len(old),
        "original": " ".join(old),
        "correction": " ".join(new),
    }


def lm_filter(text: str, proposed: list[tuple[Edit, LanguageModel]]) -> list[Edit]:
    """Take edits in turn, keeping each that strictly raises its model's normalised score.

    Each is judged with the earlier ones applied, and gives way to any that it overlaps.
    """
    # An inserted word gets a slot of its own, so that no edit moves another.
    slots = [slot for word in text.split() for slot in ("", word)] + [""]
    taken: set[int] = set()
    kept: list[Edit] = []
    for edit, model in proposed:
        start, end = 2 * edit["start"], 2 * edit["end"]
        places = range(start + 1, end) if end > start else range(start, start + 1)
        if taken.intersection(places):
            continue
        changed = slots.copy()
        changed[places.start : places.stop] = [edit["correction"]] + [""] * (len(places) - 1)
        gain = model.normalised(" ".join(changed)) - model.normalised(" ".join(slots))
        if gain > 0:
            slots = changed
            taken.update(places)
            kept.append(edit | {"evidence": edit.get("evidence", {}) | {"lm_gain": round(gain, 4)}})
    return sorted(kept, key=lambda edit: (edit["start"], edit["end"]))
