"""Whisper, served by CTranslate2."""

import shutil
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from sgec_cli.asr.engine import SAMPLE_RATE, Recognition, Samples
from sgec_cli.asr.engines import converted, refuse_language_model
from sgec_cli.asr.pauses import speech_stretches
from sgec_cli.errors import SgecError
from sgec_cli.imports import import_without_torch
from sgec_cli.records.record import Word
from sgec_cli.settings import Settings

_WINDOW_FRAMES = 3000
_HOP = 160
_SECONDS_PER_POSITION = 0.02
_MOST_TOKENS_PER_SECOND = 10
_SHORTEST_WORD_SECONDS = 0.1
# Whisper's own test for an output that loops: it compresses too well.
_LOOPING_RATIO = 2.4
# Accented English often scores as the speaker's first language. So a low score for English counts
# only if another language is all but certain, or if the English words are mere guesses.
_UNLIKELY_LANGUAGE = 0.05
_CERTAIN_LANGUAGE = 0.9
_GUESSED_WORDS = 0.5
# Whisper continues in the style of what came before; without this it tidies fillers away.
_VERBATIM_PROMPT = " Um, well, I, I think, uh, it was, um, like that."


class WhisperRecogniser:
    max_seconds = 30.0

    def __init__(self, settings: Settings) -> None:
        refuse_language_model(settings, "Whisper")
        self._name = settings.transcribe.model
        folder = Path(self._name)
        if not (folder / "model.bin").is_file():
            folder = converted(self._name, "whisper", f"{__name__}:convert")
        if not (folder / "tokenizer.json").is_file():
            raise SgecError(f"the Whisper model {self._name} has no tokenizer.json")
        library = import_without_torch("faster_whisper")
        whisper = library.WhisperModel(
            str(folder),
            device=settings.device,
            compute_type="int8" if settings.device == "cpu" else "auto",
            cpu_threads=settings.cores,
        )
        self._whisper = whisper
        self._model = whisper.model
        self._tokenizer = library.tokenizer.Tokenizer(
            whisper.hf_tokenizer, self._model.is_multilingual, "transcribe", "en"
        )

    def describe(self) -> dict[str, Any]:
        return {"engine": "whisper", "model": self._name}

    def recognise(self, chunks: list[Samples]) -> list[Recognition]:
        return [self._recognise(chunk) for chunk in chunks]

    def _recognise(self, chunk: Samples) -> Recognition:
        # Given noise, music or a cough, Whisper writes a plausible sentence, and is sure of it.
        speech = speech_stretches(chunk)
        if not speech:
            return Recognition()
        padded = np.pad(chunk, (0, _WINDOW_FRAMES * _HOP - len(chunk)))
        encoded = self._whisper.encode(self._whisper.feature_extractor(padded, padding=0))
        tokens = self._decode(encoded, len(chunk) / SAMPLE_RATE)
        if not tokens:
            return Recognition()
        words = self._words(encoded, tokens, chunk)
        # The alignment gives each pause to the word that follows it.
        for onset, _ in speech:
            for word in words:
                if word["start"] < onset < word["end"] - _SHORTEST_WORD_SECONDS:
                    word["start"] = onset
        return Recognition(words, self._is_other_language(encoded, words))

    def _decode(self, encoded: Any, seconds: float) -> list[int]:
        """Greedily; then by a beam that may not repeat itself, if that ran away."""
        tokenizer = self._tokenizer
        start = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        prompt = [tokenizer.sot_prev, *tokenizer.encode(_VERBATIM_PROMPT), *start]
        most = min(200, 8 + round(_MOST_TOKENS_PER_SECOND * seconds))
        # CTranslate2 lets the output take half of `max_length`.
        limit = max(2 * most, len(prompt) + most)
        result = self._model.generate(encoded, [prompt], beam_size=1, max_length=limit)
        tokens: list[int] = result[0].sequences_ids[0]
        text = tokenizer.decode(tokens).encode()
        if not text or len(tokens) >= most or len(text) > _LOOPING_RATIO * len(zlib.compress(text)):
            result = self._model.generate(
                encoded, [start], beam_size=3, no_repeat_ngram_size=4, max_length=limit
            )
            tokens = result[0].sequences_ids[0]
        return [token for token in tokens if token < tokenizer.eot]

    def _words(self, encoded: Any, tokens: list[int], chunk: Samples) -> list[Word]:
        tokenizer = self._tokenizer
        [aligned] = self._model.align(encoded, tokenizer.sot_sequence, [tokens], len(chunk) // _HOP)
        indices, positions = np.array(aligned.alignments).T
        # When each token begins, and when the last one ends.
        reached = np.searchsorted(indices, np.arange(len(tokens) + 1)).clip(max=len(indices) - 1)
        times = positions[reached] * _SECONDS_PER_POSITION
        words: list[Word] = []
        pieces, piece_tokens = tokenizer.split_tokens_on_unicode(tokens)
        last = 0
        for piece, its_tokens in zip(pieces, piece_tokens, strict=True):
            first, last = last, last + len(its_tokens)
            if piece.startswith(" ") or not words:
                start = float(times[first])
                words.append({"word": "", "start": start, "end": start, "confidence": 1.0})
            word = words[-1]
            word["word"] += piece.strip()
            # Doubt about a comma is no doubt about the word, and its time is the pause's.
            if any(map(str.isalnum, piece)):
                word["end"] = float(times[last])
                word["confidence"] = min(word["confidence"], *aligned.text_token_probs[first:last])
        return words

    def _is_other_language(self, encoded: Any, words: list[Word]) -> bool:
        if not self._model.is_multilingual:
            return False
        languages = dict(self._model.detect_language(encoded)[0])
        is_certain = max(languages.values()) > _CERTAIN_LANGUAGE
        is_guessed = np.mean([word["confidence"] for word in words]) < _GUESSED_WORDS
        return bool(languages["<|en|>"] < _UNLIKELY_LANGUAGE and (is_certain or is_guessed))


def convert(entry: Path, model: str) -> None:
    """Fill a cache entry from a Whisper model in transformers' format, or CTranslate2's."""
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoProcessor

    from sgec_cli.models.hub import fetch

    if "model_type" not in (fetch(model, patterns=["config.json"]) / "config.json").read_text():
        source = fetch(model, patterns=["*.json", "*.txt", "model.bin"])
        shutil.copytree(source, entry, dirs_exist_ok=True)
        return
    source = fetch(model)
    TransformersConverter(str(source)).convert(str(entry), quantization="int8", force=True)
    processor = AutoProcessor.from_pretrained(source)
    processor.tokenizer.backend_tokenizer.save(str(entry / "tokenizer.json"))
    processor.feature_extractor.save_pretrained(entry)
