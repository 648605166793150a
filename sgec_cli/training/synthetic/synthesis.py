"""Turning correct sentences into training pairs, spoken and typed."""

import random
import re
from collections.abc import Iterable, Iterator

from sgec_cli.records.normalise import speech_normalise
from sgec_cli.training.pairs import Pair
from sgec_cli.training.synthetic.confusions import Confusions
from sgec_cli.training.synthetic.grammar import grammar_slips
from sgec_cli.training.synthetic.slips import bare_words, make_slips
from sgec_cli.training.synthetic.typing_errors import mistype

# How error-prone each sentence's speaker is. At 0, the model learns to leave good text alone.
_LEVELS = [0, 0.4, 0.7, 1, 1, 1.5, 2.2]
_CASUAL = {
    re.compile(r"\bgoing to (?=(be|do|get|go|have|make|take|see|need|try|tell|buy)\b)"): "gonna ",
    re.compile(r"\bwant to "): "wanna ",
    re.compile(r"\bgot to (?=(be|do|get|go|have|make|take|see)\b)"): "gotta ",
    re.compile(r"^(Do you|do you) (?=(want|need|wanna)\b)"): "",
}
_TOKEN_EDGE = re.compile(
    r"(?<=\S)(?=[,.;:!?)\"]+(\s|$)|(n't|'s|'m|'re|'ve|'ll|'d)\b)|(?<=[(\"])(?=\w)"
)


def synthesise(
    sentences: Iterable[Pair],
    real: Iterable[Pair],
    misspellings: dict[str, list[str]],
    spoken_share: float,
    seed: int,
) -> Iterator[Pair]:
    """Errors go into each pair's `corrected`, learnt from the `real` pairs and made by rule."""
    rng = random.Random(seed)
    confusions = Confusions(real)
    for _, right, context in sentences:
        if rng.random() < 0.08:
            right = _casual(right)
        spoken = right.islower() or rng.random() < spoken_share
        if spoken:
            right, context = speech_normalise(right), speech_normalise(context)
        if not (words := right.split()):
            continue
        bare = bare_words(words)
        slips = [*grammar_slips(bare), *confusions.slips(bare)]
        # Long sentences come from abler speakers.
        level = rng.choice(_LEVELS) * min(1, (12 / len(words)) ** 0.5)
        said = make_slips(words, slips, level * 0.75, rng) or right
        if level and rng.random() < (0.04 if spoken else 0.6):
            said = mistype(said, misspellings, level, rng)
        pair = Pair(said, right, context)
        yield pair if spoken else restyled(pair, rng)


def restyled(pair: Pair, rng: random.Random) -> Pair:
    """Habits that are no errors, on both sides: no final stop, or spaces around punctuation."""
    draw = rng.random()
    if draw < 0.08:
        return Pair(pair.source.removesuffix("."), pair.corrected.removesuffix("."), pair.context)
    if draw < 0.25:
        return Pair(*(_TOKEN_EDGE.sub(" ", text) for text in pair))
    return pair


def _casual(sentence: str) -> str:
    casual = sentence
    for pattern, replacement in _CASUAL.items():
        casual = pattern.sub(replacement, casual)
    return casual[:1].upper() + casual[1:] if sentence[:1].isupper() else casual
