"""One record, ready to be shown in any view."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sgec_cli.feedback.report.fluency import Fluency, measure
from sgec_cli.feedback.report.lines import (
    Correction,
    Line,
    build_lines,
    fitting_edits,
    spoken_tokens,
)
from sgec_cli.feedback.report.wording import counted, printable
from sgec_cli.records.driver import type_failure
from sgec_cli.records.record import Record
from sgec_cli.records.text import is_speech

_WARNINGS = {
    "silence": "No speech was found in this recording.",
    "other_language": "This does not seem to be English, so it was not checked.",
}


@dataclass
class Answer:
    """All its text is printable, and none of it gives away where the recording is kept."""

    id: str
    audio: str | None
    audio_folder: str | None
    speaker: str | None
    start: float | None = None
    end: float | None = None
    speech: bool = False
    checked: bool = False
    """Whether it has been searched for mistakes, so that finding none means something."""
    words: int = 0
    lines: list[Line] = field(default_factory=list)
    fluency: Fluency = Fluency()
    notes: list[str] = field(default_factory=list)
    error: str | None = None

    @property
    def corrections(self) -> list[Correction]:
        return [correction for line in self.lines for correction in line.corrections]

    def sentence(self, message: str) -> str:
        """A stage's message as a sentence, with the recording's name in place of its path."""
        if self.audio:
            message = message.replace(self.audio, Path(self.audio).name)
        message = printable(message)
        is_word = message.partition(" ")[0].isalpha()
        return (message[:1].upper() + message[1:] if is_word else message).rstrip(".") + "."


def read_answer(record: Record) -> Answer:
    """Whatever can be shown of a record, whose fields may be missing or of the wrong type."""
    fields: dict[str, Any] = dict(record)
    error = fields.pop("error", None)
    answer = Answer(
        str(fields.get("id", "")),
        _text(fields, "audio"),
        _text(fields, "audio_folder"),
        _speaker(fields.get("speaker")),
    )
    failure = type_failure(fields)
    if reason := error or failure:
        message = reason.get("message", "unknown error") if isinstance(reason, dict) else reason
        answer.error = answer.sentence(str(message))
    if failure:
        return answer
    answer.start, answer.end = record.get("start"), record.get("end")
    answer.speech = is_speech(record)
    warnings = {warning["code"]: warning["message"] for warning in record.get("warnings", [])}
    warnings.pop("uncalibrated", None)  # for whoever chose the models, and not for a learner
    answer.notes = [_WARNINGS.get(code) or answer.sentence(text) for code, text in warnings.items()]
    if record.keys() & {"fluent", "transcript", "text"}:
        if "other_language" not in warnings:
            _add_words(answer, record)
    elif not error:
        answer.notes.append("There is no transcript or text to show.")
    return answer


def _add_words(answer: Answer, record: Record) -> None:
    tokens = spoken_tokens(record)
    edits, stale = ([], 0) if answer.error else fitting_edits(record)
    answer.lines = build_lines(record, tokens, edits)
    answer.words = sum(not token.disfluent for token in tokens)
    if answer.speech:
        answer.fluency = measure(tokens, tagged="fluent" in record)
    if answer.error or not answer.words:
        return
    corrected = "edits" in record or "corrected" in record
    answer.checked = corrected and (bool(edits) or not stale)
    if not corrected:
        answer.notes.append("This has not been checked for mistakes.")
    stages = record.get("stages", {})
    if edits and "words" in record and "correct" in stages and "filter" not in stages:
        answer.notes.append("These corrections are unfiltered: some may be for misheard words.")
    if stale:
        left_out = counted(stale, "correction")
        answer.notes.append(f"The text was changed after it was checked: {left_out} left out.")


def _text(fields: Mapping[str, Any], name: str) -> str | None:
    value = fields.get(name)
    return value if value and isinstance(value, str) else None


def _speaker(value: object) -> str | None:
    return (str(value).strip() or None) if isinstance(value, str | int | float) else None


def by_kind(corrections: Iterable[Correction]) -> dict[str, list[Correction]]:
    """The commonest kind of mistake first."""
    groups = defaultdict(list)
    for correction in corrections:
        groups[correction.kind].append(correction)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))
