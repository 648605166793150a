"""The `disfluency` stage: tags, the fluent text and its sentences."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from sgec_cli.disfluency.fillers import is_filler
from sgec_cli.disfluency.tagger import Prediction, Tagger
from sgec_cli.errors import RecordError
from sgec_cli.models.text_models import description
from sgec_cli.records.record import Edit, Record, Sentence, Word
from sgec_cli.records.sentences import sentence_ends, split_long, typed_sentence_ends
from sgec_cli.records.text import apply_edits, spoken_text, word_parts
from sgec_cli.records.timing import lowest_confidence, realigned_words
from sgec_cli.settings import Settings

# Added to the tagger's logit for a sentence end, by whether the recogniser wrote one there. With
# no recogniser it is raised too: most training texts are single sentences, with no end inside.
_RECOGNISER_STOP, _NO_RECOGNISER_STOP, _NO_RECOGNISER = 3.5, -1.0, 1.2


class DisfluencyStage:
    name = "disfluency"
    batch_size = 512

    def __init__(self, settings: Settings, tagger: Tagger | None = None) -> None:
        self._settings = settings.disfluency
        self._tagger = tagger or Tagger(settings)

    def describe(self) -> dict[str, Any]:
        model = description(self._settings.model, self._tagger.card)
        return model | {"threshold": self._settings.threshold}

    def process(self, records: list[Record]) -> Iterator[Record | RecordError]:
        texts = [spoken_text(record) for record in records]
        shown = [(text.lower() if text.isupper() else text).split() for text in texts]
        for record, words, prediction in zip(
            records, shown, self._tagger.predict(shown), strict=True
        ):
            yield self._result(record, words, prediction)

    def _result(self, record: Record, words: list[str], prediction: Prediction) -> Record:
        text = spoken_text(record)
        decisions = [self._decide(words, i, row) for i, row in enumerate(prediction.tags)]
        tags = "".join(tag for tag, _ in decisions)
        confidences = [round(confidence, 4) for _, confidence in decisions]
        kept = [i for i, tag in enumerate(tags) if tag == "O"]
        removals: list[Edit] = [
            {"start": i, "end": i + 1, "original": word, "correction": ""}
            for i, word in enumerate(words)
            if tags[i] != "O"
        ]
        fluent = apply_edits(text, removals) if kept else ""
        result = realigned_words(record)
        heard = result.get("words", [])
        sentences: list[Sentence] = []
        for start, end in pairwise([0, *_ends(text, fluent, kept, heard, prediction)]):
            first = kept[start - 1] + 1 if start else 0
            confidence = {"disfluency": min(confidences[first : kept[end - 1] + 1])}
            if (
                lowest := lowest_confidence([heard[i] for i in kept[start:end] if heard])
            ) is not None:
                confidence = {"transcribe": lowest} | confidence
            sentences.append({"start": start, "end": end, "confidence": confidence})
        return result | {
            "tags": tags,
            "tag_confidence": confidences,
            "fluent": fluent,
            "sentences": sentences,
        }

    def _decide(self, words: list[str], index: int, probabilities: Any) -> tuple[str, float]:
        """A word's tag, and the probability of that side of the decision to keep or remove it."""
        filler = is_filler(words[index])
        if not filler and _starts_doubled_name(*words[index : index + 2]):
            return "O", 1.0
        disfluent = 1.0 if filler else min(max(1 - float(probabilities[0]), 0), 1)
        if disfluent <= self._settings.threshold:
            return "O", 1 - disfluent
        return "F" if filler else self._tagger.card.tags[1 + probabilities[1:].argmax()], disfluent


def _starts_doubled_name(word: str, following: str = "") -> bool:
    """Both halves of "Bora Bora" have a capital, where a typed stumble is "The the"."""
    return len(word) > 2 and word.isalpha() and word.istitle() and word == word_parts(following)[1]


def _ends(
    text: str, fluent: str, kept: list[int], heard: list[Word], prediction: Prediction
) -> list[int]:
    """The number of fluent words before each sentence's end."""
    if not kept:
        return []
    if prediction.ends is None:
        return sentence_ends(fluent)
    scores = prediction.ends[kept]
    if any("punctuation" in word for word in heard):
        stops = [word.get("punctuation", "").endswith((".", "?", "!")) for word in heard]
        # A stop after a removed word belongs to the fluent word before it.
        stopped = np.logical_or.reduceat(stops, kept)
        scores = scores + np.where(stopped, _RECOGNISER_STOP, _NO_RECOGNISER_STOP)
    else:
        scores = scores + _NO_RECOGNISER
    ends = {bisect_left(kept, end) for end in typed_sentence_ends(text)}
    if not any(mark in text for mark in ".?!"):
        ends.update((np.flatnonzero(scores > 0) + 1).tolist())
    return split_long(sorted(ends - {0}), scores.tolist())
