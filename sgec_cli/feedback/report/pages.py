"""Web pages that hold everything they need, and are not allowed to fetch anything."""

import base64
import functools
import hashlib
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from sgec_cli.errors import RecordError
from sgec_cli.feedback.explain import needs_capital
from sgec_cli.feedback.report import fluency
from sgec_cli.feedback.report.answer import Answer, by_kind
from sgec_cli.feedback.report.lines import Span, Token
from sgec_cli.feedback.report.students import Student, titles
from sgec_cli.feedback.report.wording import clock, counted

_TEMPLATES = Path(__file__).with_name("templates")
# Word times are only good to a frame of the recogniser's.
_MARGIN_SECONDS = 0.08
# Without word times, a correction plays the whole recording if it is this short.
_SHORT_SECONDS = 30


@dataclass
class Section:
    """An answer on a page, with its sound or the reason why it has none."""

    answer: Answer
    title: str
    base64: str = ""
    seconds: float = 0.0
    delay: float = 0.0
    lost: str | None = None

    def position(self, span: Span | None) -> Span | None:
        """Where a stretch of the file lies in the sound that the page holds."""
        if not self.base64 or (not span and self.seconds > _SHORT_SECONDS):
            return None
        origin = self.answer.start or 0.0
        start, end = (time - origin for time in span) if span else (0.0, self.seconds)
        if start > self.seconds or end < 0:
            return None
        return (
            round(max(start + self.delay - _MARGIN_SECONDS, 0), 2),
            round(min(max(start, end), self.seconds) + self.delay + _MARGIN_SECONDS, 2),
        )


def sections(answers: list[Answer]) -> list[Section]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(_section, answers, titles(answers)))


def _section(answer: Answer, title: str) -> Section:
    # A record that failed before it had words may not even say which stretch is its own.
    if not answer.audio or (answer.error and not answer.lines):
        return Section(answer, title)
    from sgec_cli.feedback.report.sound import CODEC_DELAY, encode

    try:
        sound = encode(answer.audio, answer.start, answer.end)
    except RecordError as failure:
        return Section(answer, title, lost=answer.sentence(failure.message))
    return Section(answer, title, sound.base64, sound.seconds, CODEC_DELAY)


def feedback_page(name: str | None, parts: list[Section]) -> str:
    answers = [section.answer for section in parts]
    tokens = [t for a in answers for line in a.lines for p in line.pieces for t in p.tokens]
    return _render(
        "feedback.html",
        script=_asset("feedback.js"),
        name=name,
        sections=parts,
        summary=_summary(answers),
        has_sound=any(section.base64 for section in parts),
        has_disfluencies=any(token.disfluent for token in tokens),
        has_doubts=any(token.doubtful for token in tokens),
        # A number ties together the places where a page shows one correction.
        numbers={c: n for n, c in enumerate((c for a in answers for c in a.corrections), 1)},
    )


def overview_page(pages: list[tuple[Student, str]], problems: list[tuple[str, str]]) -> str:
    """`pages` has each student's file name, and `problems` a title and a message each."""
    rows = [
        _summary(student.answers)
        | {"name": student.name, "file": file, "titles": titles(student.answers)}
        for student, file in pages
    ]
    return _render(
        "overview.html",
        rows=rows,
        summary=_summary([answer for student, _ in pages for answer in student.answers]),
        students_by_kind=Counter(kind for row in rows for kind in row["kinds"]),
        problems=problems,
    )


def _summary(answers: list[Answer]) -> dict[str, Any]:
    corrections = [correction for answer in answers for correction in answer.corrections]
    return {
        "recordings": sum(bool(answer.audio) for answer in answers),
        "words": sum(answer.words for answer in answers),
        "checked_words": sum(answer.words for answer in answers if answer.checked),
        "speech": any(answer.speech and answer.lines for answer in answers),
        "corrections": len(corrections),
        "kinds": by_kind(corrections),
        "fluency": fluency.total(answer.fluency for answer in answers),
    }


def _runs(tokens: list[Token]) -> list[tuple[bool, list[Token]]]:
    return [(key, list(run)) for key, run in groupby(tokens, lambda token: token.disfluent)]


def _render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(style=_asset("page.css"), **values)


@functools.cache
def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


def _policy_hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "clock": clock,
        "counted": counted,
        "sha256": _policy_hash,
        "runs": _runs,
    }
    environment.tests["needing_capital"] = needs_capital
    return environment
