"""The `correct` stage: sentences go to an engine, and its edits come back into the record."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sgec_cli.errors import RecordError
from sgec_cli.feedback.explain import explain
from sgec_cli.gec.engine import Corrector, Passage, Proposal
from sgec_cli.gec.engines import load_corrector
from sgec_cli.gec.heard_alike import sounds_the_same
from sgec_cli.records.record import Edit, Record, Sentence, Word
from sgec_cli.records.sentences import LONGEST_SENTENCE, sentence_ends
from sgec_cli.records.text import apply_edits, is_speech, source_text, word_spans
from sgec_cli.records.timing import lowest_confidence, realigned_words, source_words, time_span
from sgec_cli.settings import Settings

_CONTEXT_WORDS = 45
_WRITING_ONLY = ("SPELL", "ORTH", "PUNCT")
_PASSAGES_AT_ONCE = 512


class CorrectStage:
    name = "correct"
    batch_size = 256

    def __init__(self, settings: Settings, engine: Corrector | None = None) -> None:
        self._engine = engine or load_corrector(settings)

    def describe(self) -> dict[str, Any]:
        return self._engine.describe()

    def process(self, records: list[Record]) -> Iterator[Record | RecordError]:
        drafts = [_draft(record) for record in records]
        wanted = [p for draft in drafts if isinstance(draft, _Draft) for p in draft.passages if p]
        passages = list(dict.fromkeys(wanted))
        proposals: dict[Passage, Proposal] = {}
        for first in range(0, len(passages), _PASSAGES_AT_ONCE):
            batch = passages[first : first + _PASSAGES_AT_ONCE]
            proposals.update(zip(batch, self._engine.correct(batch), strict=True))
        for draft in drafts:
            yield draft.finish(proposals) if isinstance(draft, _Draft) else draft


def _draft(record: Record) -> "_Draft | RecordError":
    try:
        return _Draft(record)
    except RecordError as failure:
        return failure


class _Draft:
    """One record on its way through the engine."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._text = source_text(record)
        self._words = self._text.split()
        self._spans = word_spans(self._text)
        self._heard = source_words(record)
        self._speech = is_speech(record)
        self._sentences = _sentences(record, self._text, self._heard)
        foreign = any(warning["code"] == "other_language" for warning in record.get("warnings", []))
        self._context = (record.get("context") or "").split()[-_CONTEXT_WORDS:]
        self.passages = [None if foreign else self._passage(s) for s in self._sentences]

    def finish(self, proposals: dict[Passage, Proposal]) -> Record:
        edits: list[Edit] = []
        sentences = []
        for sentence, passage in zip(self._sentences, self.passages, strict=True):
            proposal = proposals[passage] if passage else Proposal()
            if proposal.lowest_probability is not None:
                lowest = {"correct": round(proposal.lowest_probability, 4)}
                sentence = sentence | {"confidence": sentence.get("confidence", {}) | lowest}
            sentences.append(sentence)
            edits += [
                self._placed(e, sentence) for e in proposal.edits if self._applies(e, sentence)
            ]
        return realigned_words(self._record) | {
            "sentences": sentences,
            "corrected": apply_edits(self._text, edits),
            "edits": edits,
        }

    def _passage(self, sentence: Sentence) -> Passage | None:
        start, end = sentence["start"], sentence["end"]
        text = " ".join(self._words[start:end])
        if not any(character.isascii() and character.isalpha() for character in text):
            return None
        earlier = self._context + self._words[max(start - _CONTEXT_WORDS, 0) : start]
        return Passage(text, self._speech, " ".join(earlier[-_CONTEXT_WORDS:]))

    def _applies(self, edit: Edit, sentence: Sentence) -> bool:
        kind = edit.get("type", "")
        if self._speech:
            # How speech is written down is the recogniser's choice, never the speaker's mistake.
            return not (
                kind.endswith(_WRITING_ONLY)
                or sounds_the_same(edit["original"], edit["correction"])
            )
        # An engine takes each passage for a whole sentence, which "Dear Tom," or a part of a very
        # long one is not.
        start, end = sentence["start"], sentence["end"]
        if kind.endswith("PUNCT") and start + edit["end"] == end:
            return not (self._words[end - 1].endswith((",", ";", ":")) or self._runs_on(end))
        return not (kind.endswith("ORTH") and edit["start"] == 0 and self._runs_on(start))

    def _runs_on(self, index: int) -> bool:
        """Whether the word at `index` follows another with no stop or line break between them."""
        if not 0 < index < len(self._words):
            return False
        between = self._text[self._spans[index - 1][0] : self._spans[index][0]]
        return not any(mark in between for mark in ".?!…\n")

    def _placed(self, proposed: Edit, sentence: Sentence) -> Edit:
        first = sentence["start"]
        start, end = first + proposed["start"], first + proposed["end"]
        if start < end:
            chars = self._spans[start][0], self._spans[end - 1][1]
            heard = self._heard[start:end]
        else:
            # A missing word has no moment of its own, so it gets its neighbours'.
            at = self._spans[start][0] if start < len(self._spans) else self._spans[-1][1]
            chars = at, at
            heard = self._heard[max(start - 1, first) : min(start + 1, sentence["end"])]
        edit = proposed | {"start": start, "end": end, "original": self._text[slice(*chars)]}
        edit["char_start"], edit["char_end"] = chars
        if span := time_span(heard):
            edit["audio_start"], edit["audio_end"] = span
        edit["explanation"] = explain(proposed, self._words[first : sentence["end"]])
        return edit


def _sentences(record: Record, text: str, heard: list[Word]) -> list[Sentence]:
    """Those that `disfluency` found, unless the text has changed since; else our own."""
    given = record.get("sentences", [])
    edges = [0, *(sentence["end"] for sentence in given)]
    fit = [s["start"] for s in given] == edges[:-1] and edges[-1] == len(text.split())
    if (
        fit
        and "fluent" in record
        and all(0 < b - a <= LONGEST_SENTENCE for a, b in pairwise(edges))
    ):
        return [sentence | {"confidence": _upstream(sentence)} for sentence in given]
    sentences: list[Sentence] = []
    for start, end in pairwise([0, *sentence_ends(text)]):
        lowest = lowest_confidence(heard[start:end])
        confidence = {} if lowest is None else {"transcribe": lowest}
        sentences.append({"start": start, "end": end, "confidence": confidence})
    return sentences


def _upstream(sentence: Sentence) -> dict[str, float]:
    return {name: p for name, p in sentence.get("confidence", {}).items() if name != "correct"}
