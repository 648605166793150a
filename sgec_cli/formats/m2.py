"""M2: a tokenised sentence on an `S` line, then one `A` line per edit.

The NUS dialect writes `-NONE-` for a deletion and `a||b` for alternatives. ERRANT's leaves a
deletion empty and marks a correct sentence with `noop`. Both are read, and both scorers read what
is written.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, cast

from sgec_cli.formats.fields import (
    annotators_of,
    corrections,
    fault,
    has_gold_edits,
    source_of,
    tokens_of,
)
from sgec_cli.formats.files import Fields, File
from sgec_cli.formats.plain import one_word
from sgec_cli.records.reference import GoldEdit, Reference, accepted, gold_edits

# Errors that were marked but not corrected: ERRANT's "unknown" and NUCLE's "unclear meaning".
_UNCORRECTED = ("UNK", "Um")
_NOOP = "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||{}\n"


def read(file: File) -> Iterator[Fields]:
    """One record per sentence, numbered from 1, with a list of edits per annotator."""
    space_tokens = b":SPACE|||" in file.data
    blocks: list[tuple[str, list[tuple[int, str]]]] = []
    for number, line in enumerate(file.lines(), 1):
        kind, rest = line.lstrip()[:2].strip(), line.lstrip()[2:]
        if kind == "S":
            blocks.append((rest, []))
        elif kind == "A" and blocks:
            blocks[-1][1].append((number, rest))
        elif kind:
            raise file.fault("expected a sentence (S ...), or after it an edit (A ...)", number)
    for number, (sentence, lines) in enumerate(blocks, 1):
        tokens, positions = _tokens(sentence, space_tokens)
        edits: dict[int | str, list[GoldEdit]] = {}
        for line_number, line in lines:
            try:
                annotator, edit = _edit(line, tokens, positions)
            except ValueError as failure:
                raise file.fault(str(failure), line_number) from None
            edits.setdefault(annotator, []).extend([edit] if edit else [])
        edits = edits or {0: []}
        corrected = [_apply(tokens, own) for own in edits.values()]
        yield {
            "id": str(number),
            "text": " ".join(tokens),
            "corrected": corrected if len(corrected) > 1 else corrected[0],
            "tokens": tokens,
            "edits": list(edits.values()),
            "annotators": list(edits),
        }


def _tokens(sentence: str, space_tokens: bool) -> tuple[list[str], Sequence[int]]:
    """The tokens, and for each offset in the file the number of them before it.

    Where a learner typed two spaces, spaCy made a token of one, and ErAConD's offsets count it.
    """
    tokens = sentence.split()
    if not space_tokens:
        return tokens, range(len(tokens) + 1)
    positions = [0]
    for blank, group in groupby(sentence.split(" "), lambda piece: not piece.strip()):
        pieces = list(group)
        if not blank:
            count = len(" ".join(pieces).split())
            positions += range(positions[-1] + 1, positions[-1] + count + 1)
        elif pieces != [""]:
            positions.append(positions[-1])
    return tokens, positions


def _edit(
    line: str, tokens: list[str], positions: Sequence[int]
) -> tuple[int | str, GoldEdit | None]:
    try:
        # A correction may itself end in "|", so the fields after it are split from the right.
        span, kind, rest = line.split("|||", 2)
        written, required, _, name = (part.strip() for part in rest.rsplit("|||", 3))
        first, last = map(int, span.split())
        annotator = int(name) if name.isdecimal() else name
    except ValueError:
        shape = "A START END|||TYPE|||CORRECTION|||REQUIRED|||COMMENT|||ANNOTATOR"
        raise ValueError(f"an edit must read {shape}") from None
    if kind == "noop" or first == last == -1:
        return annotator, None
    if not 0 <= first <= last < len(positions):
        raise ValueError(f"the span {first} {last} is not within the {len(tokens)} tokens")
    start, end = positions[first], positions[last]
    choices = [" ".join(choice.split()) for choice in written.split("||")]
    correction, *alternatives = ("" if choice == "-NONE-" else choice for choice in choices)
    original = " ".join(tokens[start:end])
    if end - start < last - first and correction == original:
        return annotator, None  # it only removed a space token
    edit: GoldEdit = {"start": start, "end": end, "original": original, "correction": correction}
    edit["type"] = kind
    if alternatives:
        edit["alternatives"] = alternatives
    if required.upper() == "OPTIONAL":
        edit["optional"] = True
    return annotator, edit


def _apply(tokens: list[str], edits: list[GoldEdit]) -> str:
    """The sentence with each edit's first correction. Of two that overlap, the first wins."""
    result: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit["start"], edit["end"])):
        if edit["start"] >= done and edit["type"] not in _UNCORRECTED:
            result += tokens[done : edit["start"]] + edit["correction"].split()
            done = edit["end"]
    return " ".join(result + tokens[done:])


def write(records: Iterable[Fields], tokenise: bool = False) -> str:
    """Edits are written as they are. Where there are none, ERRANT finds them from `corrected`."""
    records = list(records)
    pairs = [
        (source_of(record), corrected)
        for record in records
        if _needs_errant(record, tokenise)
        for corrected in corrections(record)
    ]
    found = iter(_errant_edits(pairs, tokenise))
    blocks = []
    for record in records:
        tokens = source_of(record).split()
        if _needs_errant(record, tokenise):
            edits = [next(found) for _ in corrections(record)]
            tokens = _spacy_tokens(tokens) if tokenise else tokens
        else:
            edits = gold_edits(cast(Reference, record))
            tokens = tokens_of(record)
        blocks.append(f"S {' '.join(tokens)}\n")
        for name, own in zip(annotators_of(record, len(edits)), edits, strict=True):
            blocks += [_line(record, edit, tokens, name) for edit in own] or [_NOOP.format(name)]
        blocks.append("\n")
    return "".join(blocks)


def _needs_errant(record: Fields, tokenise: bool) -> bool:
    if "edits" not in record or (tokenise and not has_gold_edits(record)):
        return True
    edits = gold_edits(cast(Reference, record))
    return not all("start" in edit and "end" in edit for own in edits for edit in own)


def _errant_edits(pairs: list[tuple[str, str]], tokenise: bool) -> list[list[GoldEdit]]:
    if not pairs:
        return []
    from sgec_cli.gec.edits import token_edits

    found = token_edits(pairs, tokenise)
    return [[cast(GoldEdit, edit._asdict()) for edit in edits] for edits in found]


def _spacy_tokens(words: list[str]) -> list[str]:
    from sgec_cli.models.spacy_model import english

    return [token.text for token in english().tokenizer(" ".join(words))]


def _line(record: Fields, edit: GoldEdit, tokens: list[str], annotator: Any) -> str:
    start, end = edit["start"], edit["end"]
    choices = [" ".join(choice.split()) for choice in accepted(edit)]
    if any("||" in choice or choice == "-NONE-" for choice in choices):
        raise fault(record, "M2 cannot hold a correction with || or -NONE- in it")
    if len(choices) > 1:
        choices = [choice or "-NONE-" for choice in choices]
    kind = one_word(edit.get("type", "OTHER")).replace("|", "/") if choices else "UNK"
    written = "||".join(choices or [" ".join(tokens[start:end])])
    required = "OPTIONAL" if edit.get("optional") else "REQUIRED"
    return f"A {start} {end}|||{kind}|||{written}|||{required}|||-NONE-|||{one_word(annotator)}\n"
