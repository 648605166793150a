"""The terminal view. Every mark is also a character, so that it reads the same without colour."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from click import style, unstyle

from sgec_cli.feedback.report.answer import Answer
from sgec_cli.feedback.report.fluency import Fluency
from sgec_cli.feedback.report.lines import Line, Piece, Token
from sgec_cli.feedback.report.wording import clock, counted, printable

_RECURRING_KINDS = 5


def show(answers: Iterable[Answer], width: int | None = None) -> Iterator[str]:
    """Text in colour for each answer as it arrives, and then a summary. `width` wraps it."""
    kinds: Counter[str] = Counter()
    marks: dict[str, None] = {}
    checked = False
    for answer in answers:
        kinds.update(correction.kind for correction in answer.corrections)
        checked |= answer.checked
        for token in (t for line in answer.lines for p in line.pieces for t in p.tokens):
            if token.disfluent:
                marks["(um) = hesitation, not a mistake"] = None
            elif token.doubtful:
                marks["word(?) = may have been misheard"] = None
        if rows := list(_rows(answer)):
            yield "".join(_wrapped(indent, text, width) for indent, text in rows)
    rows = [("", style(mark, dim=True)) for mark in sorted(marks)]
    if recurring := [f"{kind} ({n})" for kind, n in kinds.most_common(_RECURRING_KINDS) if n > 1]:
        rows.insert(0, ("", f"{style('Recurring mistakes:', bold=True)} {', '.join(recurring)}"))
    if checked:
        found = counted(kinds.total(), "correction") if kinds else "No mistakes found"
        rows.insert(0, ("", style(f"{found}.", bold=True)))
    if rows:
        yield "".join(_wrapped(indent, text, width) for indent, text in rows)


def _rows(answer: Answer) -> Iterator[tuple[str, str]]:
    """Each row's indent, which may hold a time, and its text."""
    is_line_number = answer.id.isdecimal() and not (answer.audio or answer.speaker or answer.error)
    if not is_line_number:
        speaker = f"{answer.speaker}: " if answer.speaker else ""
        yield "", style(printable(speaker + answer.id), bold=True)
    indent = "" if is_line_number else "  "
    if answer.error:
        yield indent, f"{style('Could not be checked.', fg='red')} {answer.error}"
    for note in answer.notes:
        yield indent, style(note, fg="yellow")
    for line in answer.lines:
        yield from _sentence(line, indent)
    if figures := _figures(answer.fluency):
        yield indent, style(figures, dim=True)


def _sentence(line: Line, indent: str) -> Iterator[tuple[str, str]]:
    if line.span:
        indent += style(clock(line.span[0]).rjust(5), dim=True) + "  "
    yield indent, " ".join(map(_piece, line.pieces))
    for correction in line.corrections:
        yield " " * len(unstyle(indent)) + "  - ", correction.why


def _piece(piece: Piece) -> str:
    if not piece.correction:
        return _words(piece.tokens)
    old, new = _words(piece.tokens, "red"), style(piece.correction.correction, "green", bold=True)
    if not piece.tokens:
        return f"[+ {new}]"
    return f"[{old} -> {new}]" if piece.correction.correction else f"[- {old}]"


def _words(tokens: list[Token], colour: str | None = None) -> str:
    parts = []
    for disfluent, run in groupby(tokens, lambda token: token.disfluent):
        text = " ".join(token.text + "(?)" * token.doubtful for token in run)
        if disfluent:
            text = style(f"({text})", dim=True)
        elif colour:
            text = style(text, fg=colour)
        parts.append(text)
    return " ".join(parts)


def _figures(fluency: Fluency) -> str:
    if fluency.words_a_minute is None:
        return ""
    figures = [
        f"{fluency.words_a_minute} words a minute",
        counted(fluency.pauses, "pause"),
        counted(fluency.fillers, "filler"),
    ]
    return ", ".join(figures + [counted(fluency.restarts, "restart")] * bool(fluency.tagged))


def _wrapped(indent: str, text: str, width: int | None) -> str:
    """textwrap would count the colour codes as text."""
    if not width:
        return f"{indent}{text}\n"
    margin = column = len(unstyle(indent))
    parts = [indent]
    for word in text.split(" "):
        length = len(unstyle(word))
        if column > margin:
            wraps = column + length > width
            parts.append("\n" + " " * margin if wraps else " ")
            column = margin if wraps else column
        parts.append(word)
        column += length + 1
    return "".join(parts) + "\n"
