"""Whose each answer is, and what students and their recordings are called."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sgec_cli.feedback.report.answer import Answer
from sgec_cli.feedback.report.wording import clock, printable


@dataclass
class Student:
    name: str
    answers: list[Answer]


def students(answers: list[Answer]) -> list[Student]:
    """Group by `speaker`, else subfolder, else file. Two that only share a name stay apart."""
    unnamed = [a for a in answers if a.audio and not a.speaker]
    guessed = _shared_folder([a for a in unnamed if not _given_folder(a)])
    groups: dict[tuple[str, str, str], list[Answer]] = defaultdict(list)
    for answer in answers:
        if answer.speaker:
            key = answer.speaker, "speaker", ""
        elif answer.audio:
            folder = _given_folder(answer) or guessed
            entry, *deeper = _path(answer.audio).relative_to(folder).parts or [""]
            key = entry if deeper else Path(entry).stem, "path", str(folder / entry)
        else:
            key = answer.id, "id", ""
        groups[key].append(answer)
    ordered = sorted(groups, key=lambda key: (key[0].casefold(), key))
    return [Student(printable(key[0]), groups[key]) for key in ordered]


def titles(answers: list[Answer]) -> list[str]:
    """Each answer's `id`; where that is a path, only as much of it as tells the answers apart."""
    folder = _shared_folder([answer for answer in answers if answer.audio])
    paths = {_path(answer.audio).relative_to(folder) for answer in answers if answer.audio}
    depth = 2 if len({path.parts[-2:] for path in paths}) == len(paths) else 0
    several_speakers = len({answer.speaker for answer in answers}) > 1
    found = []
    for answer in answers:
        title = answer.id
        if answer.audio and title.partition("#t=")[0].endswith(Path(answer.audio).name):
            title = "/".join(_path(answer.audio).relative_to(folder).parts[-depth:])
            if answer.start or answer.end:
                title += f", from {clock(answer.start or 0)}"
        elif not answer.audio and title.isdecimal():
            title = f"Text {title}"
        if several_speakers and answer.speaker:
            title = f"{answer.speaker}: {title}"
        found.append(printable(title))
    return found


def _path(name: str) -> Path:
    return Path(os.path.abspath(name))  # noqa: PTH100 (a link keeps the name that it was given)


def _given_folder(answer: Answer) -> Path | None:
    """The folder that was named on the command line, if the recording was found in one."""
    folder = _path(answer.audio_folder) if answer.audio_folder else None
    return folder if answer.audio and folder in _path(answer.audio).parents else None


def _shared_folder(answers: list[Answer]) -> Path:
    parents = {_path(answer.audio).parent for answer in answers if answer.audio}
    return Path(os.path.commonpath(list(parents))) if parents else Path()
