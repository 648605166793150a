"""The `transcribe` stage: recordings to verbatim words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sgec_cli.asr.audio import Recording
from sgec_cli.asr.chunks import Chunk, Chunking, join_words, split_at_pauses
from sgec_cli.asr.engine import SAMPLE_RATE, Recognition
from sgec_cli.asr.engines import load_recogniser
from sgec_cli.asr.verbatim import verbatim_words
from sgec_cli.errors import RecordError
from sgec_cli.records.batching import ready_batches
from sgec_cli.records.driver import problem
from sgec_cli.records.record import Record, Word
from sgec_cli.settings import Settings

# Enough that the cores seldom wait for a group's last chunk, few enough that records come steadily.
_CHUNKS_PER_CORE = 12


@dataclass
class _Transcript:
    """One record's words, as its chunks come in."""

    start: float
    words: list[Word] = field(default_factory=list)
    english_seconds: float = 0.0
    other_seconds: float = 0.0
    damage: str | None = None
    error: RecordError | None = None

    def add(self, chunk: Chunk, recognition: Recognition) -> None:
        duration = len(chunk.samples) / SAMPLE_RATE
        words = verbatim_words(recognition.words, self.start + chunk.start, duration)
        if recognition.other_language:
            self.other_seconds += duration
            for word in words:
                word["confidence"] = 0.0
        elif words:
            self.english_seconds += duration
        join_words(self.words, words, None if chunk.seam is None else self.start + chunk.seam)

    def result(self) -> Record | RecordError:
        if self.error:
            return self.error
        for word, following in zip(self.words, self.words[1:], strict=False):
            following["start"] = max(following["start"], word["start"])
            following["end"] = max(following["end"], following["start"])
            word["end"] = min(word["end"], following["start"])
        return {
            "transcript": " ".join(word["word"] for word in self.words),
            "words": self.words,
            "warnings": [problem("transcribe", *warning) for warning in self._warnings()],
        }

    def _warnings(self) -> Iterator[tuple[str, str]]:
        if self.damage:
            yield "damaged_audio", self.damage
        if self.other_seconds > self.english_seconds:
            yield "other_language", "the recording does not seem to be in English"
        elif self.other_seconds:
            yield "foreign_passage", f"about {self.other_seconds:.0f} s do not seem to be English"
        elif not self.words:
            yield "silence", "no speech was found in the recording"


class TranscribeStage:
    name = "transcribe"

    def __init__(self, settings: Settings) -> None:
        self.recogniser = load_recogniser(settings)
        self.chunking = Chunking(longest=min(Chunking.longest, self.recogniser.max_seconds))
        self._group_size = _CHUNKS_PER_CORE * max(settings.cores, 2)
        self.batch_size = 8 * self._group_size

    def describe(self) -> dict[str, Any]:
        return self.recogniser.describe()

    def process(self, records: list[Record]) -> Iterator[Record | RecordError]:
        # Another thread decodes the next group of chunks while the model works on this one.
        for group in ready_batches(self._pieces(records), self._group_size):
            chunks = [chunk.samples for _, chunk in group if chunk]
            recognitions = iter(self.recogniser.recognise(chunks) if chunks else [])
            for transcript, chunk in group:
                if chunk:
                    transcript.add(chunk, next(recognitions))
                else:
                    yield transcript.result()

    def _pieces(self, records: list[Record]) -> Iterator[tuple[_Transcript, Chunk | None]]:
        """Each record's chunks, and then None to close it."""
        for record in records:
            transcript = _Transcript(record.get("start", 0.0))
            try:
                if not record.get("audio"):
                    raise RecordError("missing_audio", "the record has no audio field")
                recording = Recording(record["audio"], record.get("start"), record.get("end"))
                for chunk in split_at_pauses(recording.blocks(), self.chunking):
                    yield transcript, chunk
                transcript.damage = recording.damage
            except RecordError as failure:
                transcript.error = failure
            yield transcript, None
