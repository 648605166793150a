"""Carrying a manual transcript's tags and edits over to the words that were recognised."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from rapidfuzz.distance import Indel

from sgec_cli.disfluency.fillers import is_filler
from sgec_cli.metrics.alignment import cuts
from sgec_cli.records.record import Edit
from sgec_cli.training.tagged import DISFLUENT

# Costs. Recognisers often skip disfluencies, so of "i i" heard as "i" the fluent copy was heard.
_ERROR, _SKIPPED_DISFLUENCY = 1000, 400
# Only breaks ties: of "si sit", "sat" stands for the word that is spelled more like it.
_LIKENESS = 10


def align(heard: Sequence[str], manual: Sequence[str], tags: str = "") -> list[int | None]:
    """For each heard word, the manual word that it matches or stands in for, or None.

    `tags` are the manual words'. Of a repeat that only one side has, the last copy is aligned.
    """
    missed = [_ERROR if tag == "O" else _SKIPPED_DISFLUENCY for tag in tags.ljust(len(manual), "O")]
    found: list[int | None] = []
    for (i, j), (i_end, j_end) in pairwise(cuts(heard, manual)):
        piece = _cheapest(heard[i:i_end], manual[j:j_end], missed[j:j_end])
        found += [None if position is None else j + position for position in piece]
    return found


def carried_tags(heard: Sequence[str], manual: Sequence[str], tags: str) -> str:
    """The paper's table 1: a word is fluent if it matches or replaces a fluent manual word.

    Any other word is F, R or S where its kind is known, and else E.
    """
    carried = []
    for word, position in zip(heard, align(heard, manual, tags), strict=True):
        if is_filler(word):
            carried.append("F")
        elif position is not None and (tags[position] in "OF" or word == manual[position]):
            carried.append(tags[position])
        else:
            carried.append(DISFLUENT)
    return _with_repeats(heard, carried)


def carried_edits(
    heard: Sequence[str], manual: Sequence[str], edits: list[Edit]
) -> list[Edit] | None:
    """A manual sentence's edits at the heard words' positions, or None unless all still hold.

    An edit holds if its words and both neighbours were heard right. Carrying only some would
    teach a corrector to pass over mistakes.
    """
    heard_at = {
        position: i
        for i, position in enumerate(align(heard, manual))
        if position is not None and heard[i] == manual[position]
    }
    moved = []
    for edit in edits:
        around = range(max(edit["start"] - 1, 0), min(edit["end"] + 1, len(manual)))
        shifts = {heard_at[j] - j if j in heard_at else None for j in around}
        if len(shifts) != 1 or (shift := shifts.pop()) is None:
            return None
        moved.append(edit | {"start": edit["start"] + shift, "end": edit["end"] + shift})
    return moved


def _with_repeats(words: Sequence[str], tags: list[str]) -> str:
    """A stretch of unknown kind is a repeat if the next words are the same."""
    spoken = [i for i, tag in enumerate(tags) if tag != "F"]
    runs = [(tag, list(run)) for tag, run in groupby(spoken, tags.__getitem__)]
    for (tag, run), (_, following) in pairwise(runs):
        said, next_said = ([words[i] for i in part] for part in (run, following[: len(run)]))
        if tag == DISFLUENT and (said == next_said or set(said) == {next_said[0]}):
            for i in run:
                tags[i] = "R"
    return "".join(tags)


def _cheapest(heard: Sequence[str], manual: Sequence[str], missed: list[int]) -> list[int | None]:
    """Levenshtein alignment in which each manual word has its own cost of being missed."""

    def paired(i: int, j: int) -> int:
        likeness = Indel.normalized_similarity(heard[i], manual[j])
        return 0 if likeness == 1 else _ERROR - round(_LIKENESS * likeness)

    costs = [[sum(missed[:j]) for j in range(len(manual) + 1)]]
    for i in range(len(heard)):
        above, row = costs[i], [costs[i][0] + _ERROR]
        for j, miss in enumerate(missed):
            row.append(min(above[j] + paired(i, j), above[j + 1] + _ERROR, row[j] + miss))
        costs.append(row)
    found: list[int | None] = [None] * len(heard)
    i, j = len(heard) - 1, len(manual) - 1
    while i >= 0 and j >= 0:
        if costs[i + 1][j + 1] == costs[i][j] + paired(i, j):
            found[i] = j
            i, j = i - 1, j - 1
        elif costs[i + 1][j + 1] == costs[i][j + 1] + _ERROR:
            i -= 1
        else:
            j -= 1
    return found
