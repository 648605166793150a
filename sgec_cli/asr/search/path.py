"""The greedy path through a clip, for transducers and CTC alike."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sgec_cli.asr.search.vocabulary import Indices, Rows, Vocabulary

_MOST_TOKENS_PER_FRAME = 10


class Walker(Protocol):
    """One encoded clip. A path through it stands at a frame, with a state that its tokens made."""

    frames: int
    start: Rows

    def look(self, frames: Indices, states: Rows) -> tuple[Rows, Rows]:
        """For each path, the probabilities of the tokens and of moving on by 0, 1, ... frames."""

    def after(self, tokens: Indices, states: Rows) -> Rows:
        """The states after writing a token each, none of them the blank."""


@dataclass
class Step:
    """One decision. `sounds` holds the probability of each allowed sound."""

    frame: int
    state: Rows
    token: int
    sound: int
    skip: int
    sounds: NDArray[np.float64]

    @property
    def probability(self) -> float:
        return float(self.sounds[self.sound])


def softmax(logits: Rows) -> Rows:
    rows = logits - logits.max(axis=-1, keepdims=True)
    np.exp(np.maximum(rows, -60, out=rows), out=rows)  # smaller results would be slow denormals
    rows /= rows.sum(axis=-1, keepdims=True)
    return rows


def greedy_path(
    walker: Walker, vocabulary: Vocabulary, any_script: bool = False, insist_at: int | None = None
) -> list[Step]:
    """With `insist_at`, the path begins at that frame, and with letters however unlikely."""
    allowed = vocabulary.written if any_script else vocabulary.allowed
    steps: list[Step] = []
    frame, state, stuck = insist_at or 0, walker.start, 0
    while frame < walker.frames:
        [tokens], [skips] = walker.look(np.array([frame]), state[None])
        tokens = tokens * allowed
        sounds = vocabulary.by_sound(tokens)
        if insist_at is not None and not steps:
            tokens *= [letters.strip().isalpha() for letters in vocabulary.letters]
        token, skip = int(tokens.argmax()), int(skips.argmax())
        stuck += 1
        if skip or token == vocabulary.blank or stuck == _MOST_TOKENS_PER_FRAME:
            skip, stuck = max(skip, 1), 0
        steps.append(Step(frame, state, token, int(vocabulary.sounds[token]), skip, sounds))
        if token != vocabulary.blank:
            [state] = walker.after(np.array([token]), state[None])
        frame += skip
    return steps


@dataclass
class Span:
    """A word on a path: its text with punctuation, and the steps that wrote its letters."""

    text: str
    letters: str
    steps: list[int]


def word_spans(steps: list[Step], vocabulary: Vocabulary) -> list[Span]:
    spans: list[Span] = []
    for index, step in enumerate(steps):
        piece, letters = vocabulary.pieces[step.token], vocabulary.letters[step.token]
        if letters and (not spans or piece.startswith(" ")):
            spans.append(Span("", "", []))
        if spans:
            spans[-1].text += piece.strip()
            spans[-1].letters += letters.strip()
            spans[-1].steps += [index] if letters else []
    return [span for span in spans if any(map(str.isalnum, span.letters))]
