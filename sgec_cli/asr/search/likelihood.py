"""How well a given text fits a clip."""

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from sgec_cli.asr.search.path import Walker
from sgec_cli.asr.search.vocabulary import Rows, Vocabulary

# At each frame, this many paths go on, if they are within this many nats of the best.
_BEAM, _WIDTH = 12, 25
_LONGEST_PIECE = 20
_FLOOR = 1e-12


@dataclass
class _Paths:
    """All paths that stand at one frame and one character; the likeliest lends its state."""

    total: float
    best: float
    state: Rows
    token: int
    """Written, but not yet in `state`."""


def text_likelihood(walker: Walker, vocabulary: Vocabulary, text: str) -> float:
    """ln P(text | clip), summed over timings, splits into tokens, capitals and punctuation."""
    known = (c for c in text.lower() if c.isspace() or c in vocabulary.by_letters)
    target = "".join(f" {word}" for word in "".join(known).split())
    blank, last = vocabulary.blank, walker.frames - 1
    waiting: list[dict[int, _Paths]] = [{} for _ in range(walker.frames)]
    waiting[0][0] = _Paths(0.0, 0.0, walker.start, blank)
    variants = defaultdict(list)
    for token in np.flatnonzero(vocabulary.allowed):
        variants[vocabulary.letters[token]].append(token)
    result = -math.inf

    def arrive(frame: int, position: int, score: float, state: Rows, token: int) -> None:
        paths = waiting[frame].setdefault(position, _Paths(-math.inf, -math.inf, state, token))
        paths.total = float(np.logaddexp(paths.total, score))
        if score > paths.best:
            paths.best, paths.state, paths.token = score, state, token

    for frame, here in enumerate(waiting):
        best = heapq.nlargest(_BEAM, (paths.total for paths in here.values()))
        cutoff = max(best[-1] if len(best) == _BEAM else -math.inf, best[0] - _WIDTH) if best else 0
        while here:
            # Paths may write without moving on, so each is taken after all that can lead to it.
            position = min(here)
            paths = here.pop(position)
            if paths.total < cutoff and frame < last:
                continue
            state = paths.state[None]
            if paths.token != blank:
                state = walker.after(np.array([paths.token]), state)
            [tokens], [skips] = walker.look(np.array([frame]), state)
            for length in range(min(_LONGEST_PIECE, len(target) - position) + 1):
                if not (group := variants.get(target[position : position + length])):
                    continue
                token = group[tokens[group].argmax()]
                score = paths.total + math.log(tokens[group].sum() + _FLOOR)
                for skip in map(int, np.flatnonzero(skips > 1e-4)):
                    moved, there = (
                        score + math.log(skips[skip]),
                        frame + max(skip, 0 if length else 1),
                    )
                    if there > last and position + length == len(target):
                        result = float(np.logaddexp(result, moved))
                    elif there <= last:
                        arrive(there, position + length, moved, state[0], token)
                    elif length:  # text that the clip has no room for still gets a (poor) score
                        arrive(last, position + length, moved, state[0], token)
    return result
