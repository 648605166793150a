"""Decoding a CTC model's output, with the search that the transducer uses."""

import numpy as np

from sgec_cli.asr.search.path import greedy_path, softmax
from sgec_cli.asr.search.vocabulary import Indices, Rows, Vocabulary
from sgec_cli.asr.search.words import path_words
from sgec_cli.records.record import Word


class CtcWalker:
    """CTC's frames as a transducer with no state: a repeated token is one step over its frames."""

    def __init__(self, logits: Rows, vocabulary: Vocabulary) -> None:
        self.frames = len(logits)
        self.start = np.zeros(0, np.float32)
        self._tokens = rows = softmax(logits)
        self._skips = np.ones(self.frames, np.int64)
        best = (rows * vocabulary.allowed).argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        for start, end in zip(starts, [*starts[1:], self.frames], strict=True):
            if (token := best[start]) == vocabulary.blank:
                continue
            rows[start] = rows[start + rows[start:end, token].argmax()]
            self._skips[start] = end - start
            # Next to its own frames, a token would only have been repeated, not written again.
            for edge in (start - 1, end):
                if 0 <= edge < self.frames and best[edge] == vocabulary.blank:
                    rows[edge, vocabulary.blank] += rows[edge, token]
                    rows[edge, token] = 0
        self._certain = np.eye(self._skips.max(initial=1) + 1, dtype=np.float32)

    def look(self, frames: Indices, states: Rows) -> tuple[Rows, Rows]:
        return self._tokens[frames], self._certain[self._skips[frames]]

    def after(self, tokens: Indices, states: Rows) -> Rows:
        return states


def ctc_words(logits: Rows, vocabulary: Vocabulary, frame_seconds: float) -> list[Word]:
    """The greedy words of [frames, tokens] logits or log-probabilities."""
    walker = CtcWalker(logits, vocabulary)
    return path_words(walker, vocabulary, greedy_path(walker, vocabulary), frame_seconds)
