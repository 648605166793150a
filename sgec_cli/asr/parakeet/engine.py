"""The Parakeet engine."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from sgec_cli.asr.ctc_decode import CtcWalker
from sgec_cli.asr.engine import SAMPLE_RATE, Recognition, Samples
from sgec_cli.asr.parakeet.description import MAX_FRAMES
from sgec_cli.asr.parakeet.features import HOP, log_mel
from sgec_cli.asr.parakeet.gaps import match_speech
from sgec_cli.asr.parakeet.language import is_other_language
from sgec_cli.asr.parakeet.networks import Networks, OnnxNetworks
from sgec_cli.asr.parakeet.transducer import TransducerWalker, first_state
from sgec_cli.asr.search.fusion import load_fusion
from sgec_cli.asr.search.likelihood import text_likelihood
from sgec_cli.asr.search.path import Walker, greedy_path, word_spans
from sgec_cli.asr.search.vocabulary import Vocabulary
from sgec_cli.asr.search.words import path_words
from sgec_cli.asr.settings import DEFAULT_RECOGNISER
from sgec_cli.errors import RecordError, SgecError
from sgec_cli.models.cache import cached, entry_name, folder_identity
from sgec_cli.records.record import Word
from sgec_cli.settings import Settings

REVISIONS = {
    DEFAULT_RECOGNISER: "541d1f99c6b0c3cd0b11a95167540bb8edefd82b",
    "nvidia/parakeet-ctc-0.6b": "ad09ba1cc62743fbc9814de5d2016fca9096485a",
}
FRAME_SECONDS = 8 * HOP / SAMPLE_RATE
_GRAPH_VERSION = 1


def converted_folder(model: str) -> Path:
    """The cache entry with the model in int8 ONNX, built on first use."""
    revision = REVISIONS.get(model, "")
    files = folder_identity(Path(model)) if Path(model).is_dir() else []
    name = entry_name(model, _GRAPH_VERSION, model, revision, files)
    return cached(name, "sgec_cli.asr.parakeet.convert:build", model, revision)


def load_networks(settings: Settings) -> Networks:
    model = settings.transcribe.model
    if settings.device == "cpu":
        folder = converted_folder(model)
        try:
            return OnnxNetworks(folder, settings.cores)
        except Exception as failure:  # ONNX Runtime's errors share no narrower class
            raise SgecError(
                f"cannot load {folder}: {failure}. If it is damaged, `sgec models fetch` mends it."
            ) from None
    from sgec_cli.asr.parakeet.torch_networks import TorchNetworks

    return TorchNetworks(model, REVISIONS.get(model), settings.device)


class ParakeetRecogniser:
    max_seconds = MAX_FRAMES * FRAME_SECONDS

    def __init__(self, settings: Settings, networks: Networks | None = None) -> None:
        self._model = settings.transcribe.model
        self._fusion = load_fusion(settings.transcribe)
        self._networks = networks or load_networks(settings)
        description = self._networks.description
        self._vocabulary = Vocabulary(description.pieces, description.blank)
        self._start = first_state(self._networks) if description.durations else None
        self._pool = ThreadPoolExecutor(settings.cores)

    def describe(self) -> dict[str, Any]:
        return {
            "engine": "parakeet",
            "model": self._model,
            **({"revision": REVISIONS[self._model]} if self._model in REVISIONS else {}),
            "precision": self._networks.precision,
            **(self._fusion.describe() if self._fusion else {}),
        }

    def recognise(self, chunks: list[Samples]) -> list[Recognition]:
        # One chunk a call, since int8 scales are shared within a call. The longest start first, so
        # that the cores finish together.
        order = sorted(range(len(chunks)), key=lambda index: -len(chunks[index]))
        jobs = {index: self._pool.submit(self._recognise, chunks[index]) for index in order}
        try:
            return [jobs[index].result() for index in range(len(chunks))]
        finally:
            for job in jobs.values():
                job.cancel()

    def score_texts(self, samples: Samples, texts: list[str]) -> list[float]:
        """ln P(text | audio) for each text, whatever the capitals and punctuation."""
        walker = self._walker(samples)
        return [text_likelihood(walker, self._vocabulary, text) for text in texts]

    def _walker(self, samples: Samples) -> Walker:
        if len(samples) > self.max_seconds * SAMPLE_RATE:
            raise RecordError("too_long", f"Parakeet takes {self.max_seconds:.0f} s at a time")
        encoded = self._networks.encode(log_mel(samples, self._networks.description.mel_bins))
        if self._start is None:
            return CtcWalker(encoded, self._vocabulary)
        return TransducerWalker(self._networks, encoded, self._start)

    def _recognise(self, samples: Samples) -> Recognition:
        walker, vocabulary = self._walker(samples), self._vocabulary
        steps = free = greedy_path(walker, vocabulary, any_script=True)
        if not all(vocabulary.allowed[step.token] for step in free):
            steps = greedy_path(walker, vocabulary)
        words = path_words(walker, vocabulary, steps, FRAME_SECONDS)
        words = match_speech(samples, words, self)
        foreign = bool(words) and is_other_language(free, word_spans(free, vocabulary), words)
        return Recognition(self._fusion.redecode(words) if self._fusion else words, foreign)

    def listen(self, samples: Samples) -> list[Word]:
        walker, vocabulary = self._walker(samples), self._vocabulary
        return path_words(walker, vocabulary, greedy_path(walker, vocabulary), FRAME_SECONDS)

    def insist(self, samples: Samples, onset: float) -> list[Word]:
        """Words for speech that got none. Hearing it twice over usually persuades the model."""
        seconds = len(samples) / SAMPLE_RATE
        walker, vocabulary = self._walker(np.tile(samples, 2)), self._vocabulary
        walker.frames = min(walker.frames, math.ceil(seconds / FRAME_SECONDS))
        steps = greedy_path(walker, vocabulary)
        if not word_spans(steps, vocabulary):
            steps = greedy_path(walker, vocabulary, insist_at=int(onset / FRAME_SECONDS))
        return path_words(walker, vocabulary, steps, FRAME_SECONDS)
