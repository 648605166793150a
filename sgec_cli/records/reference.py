"""What a reference holds: a record's field names, with room for several annotators."""

from typing import Any, NotRequired, TypedDict

import msgspec

from sgec_cli.records.record import Index


class GoldEdit(TypedDict):
    """One annotated correction. It has a token span, a character span or both.

    `start` and `end` are a half-open span of the reference's `tokens`, else of the words of its
    source text. `char_start` and `char_end` are code points of the source text. An empty
    `correction` deletes; without one, the edit marks an error and accepts any correction.
    """

    start: NotRequired[Index]
    end: NotRequired[Index]
    char_start: NotRequired[Index]
    char_end: NotRequired[Index]
    original: NotRequired[str]
    correction: NotRequired[str]
    alternatives: NotRequired[list[str]]  # further corrections that are just as right
    optional: NotRequired[bool]  # leaving the text alone is right too
    type: NotRequired[str]


class Reference(TypedDict, total=False):
    """The right answers for one record. The source text is `fluent`, `transcript` or `text`.

    `edits` is one annotator's list, or one list per annotator, where an empty list says "nothing
    is wrong". `tokens` says that the annotators worked on tokenised text, as in M2: spans then
    count these tokens, and corrections are tokens joined by spaces.
    """

    id: str
    text: str
    transcript: str
    tags: str
    fluent: str
    corrected: str | list[str]
    tokens: list[str]
    edits: list[GoldEdit | list[GoldEdit]]
    annotators: list[int | str]  # a name for each list in `edits`; by default 0, 1, ...


def gold_edits(reference: Reference) -> list[list[GoldEdit]]:
    """`edits` as one list per annotator. A mix of both shapes raises `msgspec.ValidationError`."""
    edits: list[Any] = reference["edits"]
    per_annotator = edits if edits and isinstance(edits[0], list) else [edits]
    return msgspec.convert(per_annotator, list[list[GoldEdit]])


def accepted(edit: GoldEdit) -> list[str]:
    """Every correction that the annotator wrote down; empty if any is accepted."""
    return ([edit["correction"]] if "correction" in edit else []) + edit.get("alternatives", [])
