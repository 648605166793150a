"""Output whose ids are line numbers, so that only its order ties it to the reference."""

from collections.abc import Iterable
from itertools import groupby

from rapidfuzz import fuzz

from sgec_cli.errors import SgecError
from sgec_cli.metrics.pairs import Pair, listed

_NEIGHBOURS = 5
_UNLIKE, _ALIKE = 60, 80  # percent of characters shared
_SHORTEST = 15
_RUN = 3


def refuse_misplaced(
    pairs: list[Pair], outputs: Iterable[object], references: Iterable[object]
) -> None:
    """Stop if lines in a row look like other lines' texts: one was split, another lost."""
    if any(pair.id != str(number) for number, pair in enumerate(pairs, 1)):
        return
    found, expected = list(map(_text, outputs)), list(map(_text, references))
    anywhere = set(expected)

    def misplaced(index: int) -> bool | None:
        output = found[index]
        if len(output) < _SHORTEST:
            return None  # too short to tell
        if fuzz.ratio(output, expected[index]) >= _UNLIKE:
            return False
        nearby = expected[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        if output in anywhere or any(fuzz.ratio(output, text) >= _ALIKE for text in nearby):
            return True
        return None

    judged = ((pair.id, misplaced(index)) for index, pair in enumerate(pairs))
    for wrong, run in groupby((it for it in judged if it[1] is not None), lambda it: it[1]):
        if wrong and len(ids := [key for key, _ in run]) >= _RUN:
            raise SgecError(
                f"the output's lines are out of step with the reference: {listed(ids)} answer "
                "other lines. Was a line split, lost or sorted?"
            )


def _text(value: object) -> str:
    first = value[0] if isinstance(value, list) and value else value
    return first.strip().lower() if isinstance(first, str) else ""
