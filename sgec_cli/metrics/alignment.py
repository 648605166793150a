"""Word alignment: where each word went, and where two long texts can be cut."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

_PIECE_WORDS = 40
_AGREEING_WORDS = 3


def positions(words: Sequence[str], other: Sequence[str]) -> list[int | None]:
    """For each word, the position in `other` that it matches or stands in for."""
    found: list[int | None] = [None] * len(words)
    for tag, start, end, other_start, other_end in Levenshtein.opcodes(words, other).as_list():
        if tag in ("equal", "replace"):
            found[start:end] = range(other_start, other_end)
    return found


def next_aligned(found: Sequence[int | None], end: int) -> list[int]:
    """For each gap between words, the position of the next aligned word, else `end`."""
    anchors = [end]
    for position in reversed(found):
        anchors.append(anchors[-1] if position is None else position)
    return anchors[::-1]


def cuts(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """Matching points from start to end, a few dozen words apart, where both texts agree if
    they ever do. All lie on one minimal alignment."""
    points = [(0, 0)]
    for tag, i, i_end, j, j_end in Levenshtein.opcodes(first, second).as_list():
        length = max(i_end - i, j_end - j)
        for step in range(length):
            point = (min(i + step, i_end), min(j + step, j_end))
            piece = max(point[0] - points[-1][0], point[1] - points[-1][1])
            agreeing = tag == "equal" and _AGREEING_WORDS <= step <= length - _AGREEING_WORDS
            if piece >= (_PIECE_WORDS if agreeing else 2 * _PIECE_WORDS):
                points.append(point)
    return [*points, (len(first), len(second))]
