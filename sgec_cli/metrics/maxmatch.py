"""MaxMatch: of all ways to describe a change as edits, the one that agrees most with the gold.

The lattice holds every minimal alignment. Compound edges are never built, since their number
grows with the square of the lattice: the search instead remembers whether an edit is open and how
many unchanged words it has taken in, which keeps it linear in the lattice.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import Indel, Levenshtein

from sgec_cli.metrics.alignment import cuts
from sgec_cli.metrics.gold import Span
from sgec_cli.metrics.tally import Outcome

Node = tuple[int, int]  # words of the source and of the output consumed
MOST_UNCHANGED = 2
# Texts with a larger alignment table are cut where they agree.
_LARGEST_TABLE = 100_000
# An edit that accepts any correction doesn't accept a runaway one, this many words longer.
_LONGEST_FREE_CORRECTION = 10
_CLOSED = -1


class Lattice:
    def __init__(self, source: list[str], output: list[str]) -> None:
        self.source, self.output = source, output
        # Per node: its successors, and for each whether the step keeps a word.
        self.steps: dict[Node, dict[Node, bool]] = defaultdict(dict)
        self.end = (len(source), len(output))
        self.columns: dict[int, list[int]] = defaultdict(list)
        if source == output:
            return
        self.steps[self.end] = {}
        large = len(source) * len(output) > _LARGEST_TABLE
        for start, end in pairwise(cuts(source, output) if large else [(0, 0), self.end]):
            self._add(start, end)
        self.nodes = sorted(self.steps)
        for i, j in self.nodes:
            self.columns[i].append(j)

    def _add(self, start: Node, end: Node) -> None:
        # One character per word lets rapidfuzz work on slices of two strings.
        codes: dict[str, str] = {}
        source, output = (
            "".join(codes.setdefault(word, chr(len(codes))) for word in words)
            for words in (self.source[start[0] : end[0]], self.output[start[1] : end[1]])
        )
        self._add_alignments(source, output, start, Levenshtein.distance, substitution=1)
        self._add_alignments(source, output, start, Indel.distance, substitution=2)

    def _add_alignments(
        self,
        source: str,
        output: str,
        offset: Node,
        distance: Callable[..., int],
        substitution: int,
    ) -> None:
        """Walk back from the end, so that only the cells on minimal paths are ever computed."""
        pending = [(len(source), len(output), distance(source, output))]
        seen = set()
        while pending:
            i, j, cost = pending.pop()
            kept = bool(i and j) and source[i - 1] == output[j - 1]
            for a, b, rest in (
                (i - 1, j - 1, cost if kept else cost - substitution),
                (i - 1, j, cost - 1),
                (i, j - 1, cost - 1),
            ):
                keeps = rest == cost
                if a < 0 or b < 0 or rest < abs(a - b):
                    continue
                if keeps or distance(source[:a], output[:b]) == rest:
                    self.steps[offset[0] + a, offset[1] + b][offset[0] + i, offset[1] + j] = keeps
                    if (a, b) not in seen:
                        seen.add((a, b))
                        pending.append((a, b, rest))

    def outcomes(self, gold: Sequence[Span]) -> list[Outcome]:
        """The hits and false alarms on the best path, and the gold edits that it misses."""
        path = self._best_path(gold) if self.steps else []
        hits = {number for _, _, number in path}
        outcomes = [
            edit.outcome("tp" if number in hits else "fn", self.source)
            for number, edit in enumerate(gold)
        ]
        for (i, j), (next_i, next_j), number in path:
            if number is None:
                edit = Span(i, next_i, (" ".join(self.output[j:next_j]),))
                outcomes.append(edit.outcome("fp", self.source))
        return outcomes

    def _gold_edges(self, gold: Sequence[Span]) -> dict[Node, list[tuple[Node, int]]]:
        edges = defaultdict(list)
        for number, edit in enumerate(gold):
            original = self.source[edit.start : edit.end]
            lengths = [len(text.split()) for text in edit.corrections]
            for j in self.columns.get(edit.start, ()):
                for length in lengths or range(len(original) + _LONGEST_FREE_CORRECTION):
                    next_j = j + length
                    words = self.output[j:next_j]
                    start, end = (edit.start, j), (edit.end, next_j)
                    matches = words != original and edit.accepts(" ".join(words))
                    if matches and end in self.steps and self._is_one_edit(start, end):
                        edges[start].append((end, number))
        return edges

    def _is_one_edit(self, start: Node, end: Node) -> bool:
        pending, seen = [(start, 0)], set()
        while pending:
            node, unchanged = pending.pop()
            if node == end:
                return True
            for after, keeps in self.steps[node].items():
                state = (after, unchanged + keeps)
                inside = after[0] <= end[0] and after[1] <= end[1]
                if inside and state[1] <= MOST_UNCHANGED and state not in seen:
                    seen.add(state)
                    pending.append(state)
        return False

    def _best_path(self, gold: Sequence[Span]) -> list[tuple[Node, Node, int | None]]:
        """Each edit's start and end, with the number of the gold edit that it matches."""
        gold_edges = self._gold_edges(gold)
        # In order of weight: a gold edit matched, a step outside gold edits, another edit.
        step = sum(self.end) + 1
        match = -step * step
        # A state is (unchanged words in the open edit, last gold insertion used at this offset).
        # Its value is the cost and the edits so far, as a linked list that starts with the last.
        best: dict[Node, dict[tuple[int, int], tuple[int, Any]]] = defaultdict(dict)
        best[0, 0][_CLOSED, -1] = (0, None)

        def offer(node: Node, state: tuple[int, int], cost: int, edits: Any) -> None:
            states = best[node]
            if state not in states or cost < states[state][0]:
                states[state] = (cost, edits)

        for node in self.nodes[:-1]:
            for (unchanged, used), (cost, edits) in best.pop(node).items():
                for after, number in gold_edges.get(node, ()):
                    inserts = after[0] == node[0]
                    if not inserts or number > used:
                        state = (_CLOSED, number if inserts else -1)
                        offer(after, state, cost + match, ((node, after, number), edits))
                for after, keeps in self.steps[node].items():
                    still_used = used if after[0] == node[0] else -1
                    if keeps:
                        stays_open = _CLOSED < unchanged < MOST_UNCHANGED
                        state = (unchanged + 1 if stays_open else _CLOSED, -1)
                        offer(after, state, cost + step, edits)
                        continue
                    if unchanged != _CLOSED:
                        longer = ((edits[0][0], after, None), edits[1])
                        offer(after, (unchanged, still_used), cost + step, longer)
                    if unchanged != 0:
                        offer(after, (0, still_used), cost + step + 1, ((node, after, None), edits))
        _, edits = min(best[self.end].values(), key=lambda value: value[0])
        path = []
        while edits:
            edit, edits = edits
            path.append(edit)
        return path[::-1]
