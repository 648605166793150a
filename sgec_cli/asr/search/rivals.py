"""What else each word might have been.

Wherever the greedy path passed over a sound, a detour takes that sound instead and goes on until it
begins one of the path's later words. The words that it wrote on the way are a rival, with odds of
the detour's probability against that of the stretch it replaces.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from sgec_cli.asr.search.path import Span, Step, Walker
from sgec_cli.asr.search.vocabulary import Rows, Vocabulary
from sgec_cli.records.record import Alternative

SMALLEST_PROBABILITY = 1e-4
# At each place, the likeliest few sounds of any kind are followed, and a few more of _GRAMMAR.
_ANY_SOUNDS, _ANY_SOUND_AT_LEAST = 3, 3e-4
_GRAMMAR_SOUNDS = 4
# Sounds that turn one grammatical form into another. The empty one leaves out a word or an ending.
_GRAMMAR = (
    "| a| an| the| to| is| are| am| was| were| be| has| have| had| do| did| will| in| on| at| of"
    "| for| with| it| i| and|s|es|d|ed|ing|n|'"
)
# A detour also takes its second choice if that is this likely, which bounds their number.
_FORK_AT_LEAST = 0.01
_MOST_WORDS = 3
_LONGEST_SECONDS = 1.0
_REJOIN_SECONDS = 0.4


@dataclass(slots=True)
class _Detour:
    word: int
    """The first word of the path that it replaces."""
    branch: int
    """The step at which it left the path."""
    text: str
    probability: float
    frame: int
    state: Rows
    token: int
    skip: int
    avoid: int | None
    """The path's own next sound, until the detour has written another."""


def find_rivals(
    walker: Walker,
    vocabulary: Vocabulary,
    steps: list[Step],
    spans: list[Span],
    frame_seconds: float,
) -> list[list[Alternative]]:
    """For each word, its rivals in lower case, likeliest first."""
    search = _Search(walker, vocabulary, steps, spans, round(_REJOIN_SECONDS / frame_seconds))
    detours = list(search.branches()) if spans else []
    # All of a clip's detours step together, so that they share each call of the networks.
    for _ in range(round(_LONGEST_SECONDS / frame_seconds)):
        if not (detours := [detour for detour in detours if search.write(detour)]):
            break
        detours += search.choose_next(detours)
    return [_alternatives(odds) for odds in search.odds]


def _alternatives(odds: dict[str, float]) -> list[Alternative]:
    total = 1 + sum(odds.values())
    return [
        {"word": word, "probability": float(f"{value / total:.2g}")}
        for word, value in sorted(odds.items(), key=lambda item: -item[1])
        if value / total >= SMALLEST_PROBABILITY
    ]


def _word_by_word(old: list[str], new: list[str]) -> list[str]:
    """What takes the place of each old word; nothing if that cannot be told."""
    if len(old) == len(new):
        return new
    if len(old) == 1 and len(new) <= 2:
        return [" ".join(new)]
    if len(old) == 2 and len(new) == 1:
        first, second = (Levenshtein.normalized_distance(word, new[0]) for word in old)
        return [*new, ""] if first <= second else ["", *new]
    return []


class _Search:
    def __init__(
        self,
        walker: Walker,
        vocabulary: Vocabulary,
        steps: list[Step],
        spans: list[Span],
        slack: int,
    ) -> None:
        self._walker, self._vocabulary, self._steps, self._spans = walker, vocabulary, steps, spans
        self._slack = slack
        self._costs = np.cumsum([0.0] + [-np.log(max(step.probability, 1e-9)) for step in steps])
        self._grammar = {vocabulary.by_letters.get(letters) for letters in _GRAMMAR.split("|")}
        self.odds: list[dict[str, float]] = [defaultdict(float) for _ in spans]

    def branches(self) -> Iterator[_Detour]:
        """The detours from each step that wrote letters, and from the pause before it."""
        word, text, previous = 0, "", -1
        for number, span in enumerate(self._spans):
            for index in span.steps:
                sound = self._steps[index].sound
                yield from self._leave(range(previous + 1, index), word, text, sound)
                yield from self._leave(range(index, index + 1), word, text, sound)
                text = (text if number == word else "") + self._vocabulary.letters[sound]
                word, previous = number, index
        yield from self._leave(range(previous + 1, len(self._steps)), word, text, None)

    def _leave(self, stretch: range, word: int, text: str, avoid: int | None) -> Iterator[_Detour]:
        """One detour for each promising sound, from the step at which it was likeliest."""
        steps = self._steps[stretch.start : stretch.stop]
        if not steps:
            return
        totals = sum((step.sounds for step in steps[1:]), steps[0].sounds)
        passed = np.flatnonzero((totals >= SMALLEST_PROBABILITY) & self._vocabulary.allowed)
        ranked = passed[np.argsort(-totals[passed], kind="stable")].tolist()
        ranked = [sound for sound in ranked if sound not in (steps[0].sound, avoid)]
        chosen = [sound for sound in ranked[:_ANY_SOUNDS] if totals[sound] >= _ANY_SOUND_AT_LEAST]
        chosen += [s for s in ranked[len(chosen) :] if s in self._grammar][:_GRAMMAR_SOUNDS]
        for sound in chosen:
            branch = max(stretch, key=lambda index: self._steps[index].sounds[sound])
            step, probability = self._steps[branch], min(float(totals[sound]), 1.0)
            yield _Detour(
                word, branch, text, probability, step.frame, step.state, sound, step.skip, avoid
            )

    def write(self, detour: _Detour) -> bool:
        """Take the detour's chosen token. False once it has ended, in a rival or in nothing."""
        letters = self._vocabulary.letters[detour.token]
        if detour.probability < SMALLEST_PROBABILITY / 2:
            return False
        if letters.startswith(" "):
            sound = self._vocabulary.sounds[detour.token]
            for word in range(detour.word, min(detour.word + _MOST_WORDS + 1, len(self._spans))):
                first = self._spans[word].steps[0]
                step = self._steps[first]
                near = first >= detour.branch and abs(step.frame - detour.frame) <= self._slack
                if near and step.sound == sound:
                    self._finish(detour, word, first + 1)
                    return False
            if len(detour.text.split()) >= _MOST_WORDS:
                return False
        if letters:
            detour.text, detour.avoid = detour.text + letters, None
        detour.frame += max(detour.skip, detour.token == self._vocabulary.blank)
        if detour.frame >= self._walker.frames:
            self._finish(detour, len(self._spans), len(self._steps))
            return False
        return True

    def choose_next(self, detours: list[_Detour]) -> list[_Detour]:
        """Give each detour its next token, and return the forks that take a second choice."""
        vocabulary, forks = self._vocabulary, []
        states = np.stack([detour.state for detour in detours])
        tokens = np.array([detour.token for detour in detours])
        if (wrote := tokens != vocabulary.blank).any():
            states[wrote] = self._walker.after(tokens[wrote], states[wrote])
        rows, skips = self._walker.look(np.array([detour.frame for detour in detours]), states)
        rows *= vocabulary.allowed
        for detour, state, row, skip in zip(detours, states, rows, skips.argmax(1), strict=True):
            so_far, detour.state, detour.skip = detour.probability, state, int(skip)
            detour.token, chance = self._take_best(row, detour.avoid)
            detour.probability *= chance
            if so_far * (1 - chance) >= _FORK_AT_LEAST:
                token, chance = self._take_best(row, detour.avoid)
                if so_far * chance >= _FORK_AT_LEAST:
                    forks.append(replace(detour, token=token, probability=so_far * chance))
        return forks

    def _take_best(self, row: Rows, avoid: int | None) -> tuple[int, float]:
        while True:
            token = int(row.argmax())
            chance, row[token] = float(row[token]), 0
            if self._vocabulary.sounds[token] != avoid or not chance:
                return token, chance

    def _finish(self, detour: _Detour, word: int, step: int) -> None:
        """Note a detour that rejoined the path at `word`, in place of the steps before `step`."""
        first, new = detour.word, detour.text.split()
        old = [span.letters for span in self._spans[first:word]]
        while old and new and old[0] == new[0]:
            first, old, new = first + 1, old[1:], new[1:]
        while old and new and old[-1] == new[-1]:
            old, new = old[:-1], new[:-1]
        if new and not old:  # a missed word goes with the word after it, if there is one
            at_end = first == len(self._spans)
            first -= at_end
            old = [self._spans[first].letters]
            new = old + new if at_end else new + old
        odds = detour.probability * np.exp(self._costs[step] - self._costs[detour.branch])
        for place, rival in enumerate(_word_by_word(old, new), first):
            if rival != self._spans[place].letters:
                self.odds[place][rival] += float(odds)
