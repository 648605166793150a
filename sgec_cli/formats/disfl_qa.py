"""Disfl-QA: a JSON object of questions, each in a fluent and a disfluent wording."""

from collections.abc import Iterator
from itertools import groupby

import msgspec

from sgec_cli.formats.files import Fields, File
from sgec_cli.formats.repairs import repair_tag
from sgec_cli.formats.rewrite import speech_like

_FILLERS = {"uh", "uhh", "um", "umm", "uhm", "er", "erm", "err", "ah", "eh", "hm", "hmm"}
_MAX_WORDS = 200


class _Question(msgspec.Struct):
    original: str
    disfluent: str


def read(file: File, spoken: bool = False) -> Iterator[Fields]:
    """`spoken` makes the texts speech-like, and adds `tags` where removing words is enough."""
    try:
        questions = msgspec.json.decode(file.text(), type=dict[str, _Question])
    except (msgspec.DecodeError, RecursionError) as failure:
        raise file.fault(f"not Disfl-QA's JSON: {failure}") from None
    for name, question in questions.items():
        record = {"id": name, "text": question.disfluent, "fluent": question.original}
        if spoken:
            record = speech_like(record)
            if tags := _tags(record["transcript"].split(), record["fluent"].split()):
                record["tags"] = tags
        yield record


def _tags(words: list[str], fluent: list[str]) -> str | None:
    kept = _kept(words, fluent) if len(words) <= _MAX_WORDS else None
    if kept is None:
        return None
    tags = ["O" if n in kept else "F" if word in _FILLERS else "S" for n, word in enumerate(words)]
    said = [n for n, tag in enumerate(tags) if tag != "F"]
    for is_kept, group in groupby(said, lambda n: n in kept):
        if not is_kept:
            run = list(group)
            tag = repair_tag([words[n] for n in run], [words[n] for n in said if n > run[-1]])
            for n in run:
                tags[n] = tag
    return "".join(tags)


def _kept(words: list[str], fluent: list[str]) -> set[int] | None:
    """Where the fluent words are: in the fewest pieces, and then as late as can be.

    A repair follows what it replaces, so of two copies of a word the later is the fluent one.
    """
    # By the position of the latest word placed: (gaps, minus the sum of positions, positions).
    paths: dict[int, tuple[int, int, tuple[int, ...]]] = {-1: (0, 0, ())}
    for wanted in fluent:
        longer = {}
        for n in (n for n, word in enumerate(words) if word == wanted):
            ways = [
                (gaps + (n > last + 1), early - n, (*path, n))
                for last, (gaps, early, path) in paths.items()
                if last < n
            ]
            if ways:
                longer[n] = min(ways)
        paths = longer
    ends = [(gaps + (n < len(words) - 1), early, path) for n, (gaps, early, path) in paths.items()]
    return set(min(ends)[2]) if ends else None
