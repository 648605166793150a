"""A record's texts: which one a stage reads, where its words are, and how edits apply."""

import re
from collections.abc import Iterable
from typing import Literal

from sgec_cli.errors import RecordError
from sgec_cli.records.record import Edit, Record

TextField = Literal["fluent", "transcript", "text"]
_WORD = re.compile(r"\S+")
_CORE = re.compile(r"\w(.*\w)?")


def first_text(record: Record, *fields: TextField) -> str:
    """The first of `fields` that is present, even if it is empty."""
    for field in fields:
        if field in record:
            return record[field]
    raise RecordError("missing_text", f"the record has no {' or '.join(fields)} field")


def spoken_text(record: Record) -> str:
    """What `disfluency` reads, and `tags` refers to."""
    return first_text(record, "transcript", "text")


def source_text(record: Record) -> str:
    """What `correct` reads, and `edits` and `sentences` refer to."""
    return first_text(record, "fluent", "transcript", "text")


def is_speech(record: Record) -> bool:
    """Whether the source text was spoken, so that its spelling and punctuation are nobody's."""
    return "transcript" in record or "text" not in record


def word_spans(text: str) -> list[tuple[int, int]]:
    """The character span of each whitespace-separated word."""
    return [match.span() for match in _WORD.finditer(text)]


def word_parts(word: str) -> tuple[str, str, str]:
    """Opening punctuation, the word itself, and closing punctuation."""
    core = _CORE.search(word)
    return (word[: core.start()], core[0], word[core.end() :]) if core else (word, "", "")


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply sorted word-span edits, keeping the layout outside them."""
    spans = word_spans(text)
    if not spans:
        return " ".join(edit["correction"] for edit in edits) or text
    # Each piece is the white space before a word, and the word.
    pieces: list[tuple[str, str]] = []
    gaps = [text[a[1] : b[0]] for a, b in zip([(0, 0), *spans], spans, strict=False)]
    done = 0

    def copy_until(stop: int) -> None:
        pieces.extend((gaps[i], text[slice(*spans[i])]) for i in range(done, stop))

    for edit in edits:
        start, end = edit["start"], edit["end"]
        copy_until(start)
        done = end
        if start == len(spans):
            pieces.append((" ", edit["correction"]))
        else:
            pieces.append((gaps[start], edit["correction"]))
            if start == end:
                gaps[start] = " "
    copy_until(len(spans))
    return _join(pieces) + text[spans[-1][1] :]


def _join(pieces: list[tuple[str, str]]) -> str:
    """Join words. Of the two gaps around a deleted word, the one that carries layout stays."""
    parts: list[str] = []
    orphan: str | None = None
    for gap, word in pieces:
        if orphan is not None and (not parts or _layout(orphan) >= _layout(gap)):
            gap = orphan
        if word:
            parts += [gap, word]
        orphan = None if word else gap
    return "".join(parts)


def _layout(gap: str) -> tuple[int, int]:
    return gap.count("\n"), len(gap)
