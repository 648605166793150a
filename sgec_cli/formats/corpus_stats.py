"""The size of a corpus, as in table 2 of Lu, Bannò and Gales (2022)."""

from dataclasses import dataclass, field

from sgec_cli.formats.fields import fault
from sgec_cli.formats.files import Fields
from sgec_cli.records.sentences import typed_sentence_ends


@dataclass
class CorpusStats:
    records: int = 0
    failed: int = 0
    sentences: int = 0
    words: int = 0
    spoken: bool = False
    audio: bool = False
    speakers: set[str] = field(default_factory=set)
    labelled_words: int = 0
    disfluent_words: int = 0
    with_correction: int = 0
    changed: int = 0

    def add(self, record: Fields) -> None:
        self.records += 1
        if record.get("error"):
            self.failed += 1
            return
        self.spoken |= "transcript" in record or "audio" in record
        self.audio |= "audio" in record
        if record.get("speaker") is not None:
            self.speakers.add(str(record["speaker"]))
        said = next((record[f] for f in ("transcript", "text", "fluent") if f in record), "")
        words = said.split()
        self.words += len(words)
        self.sentences += _sentences(record, said)
        if "tags" in record:
            if len(record["tags"]) != len(words):
                raise fault(record, f"it has {len(record['tags'])} tags for {len(words)} words")
            self._label(len(words), len(words) - record["tags"].count("O"))
        elif "fluent" in record:
            self._label(len(words), max(len(words) - len(record["fluent"].split()), 0))
        elif "transcript" not in record:
            self._label(len(words), 0)
        if "corrected" in record:
            corrected = record["corrected"]
            first = corrected if isinstance(corrected, str) else corrected[0]
            self.with_correction += 1
            self.changed += first.split() != record.get("fluent", said).split()

    def _label(self, words: int, disfluent: int) -> None:
        self.labelled_words += words
        self.disfluent_words += disfluent

    def summary(self) -> Fields:
        """A percentage is None where nothing is labelled."""
        return {
            "spoken": self.spoken,
            "audio": self.audio,
            "records": self.records,
            "failed": self.failed,
            "speakers": len(self.speakers) or None,
            "sentences": self.sentences,
            "words": self.words,
            "disfluent_percent": _percent(self.disfluent_words, self.labelled_words),
            "corrected_percent": _percent(self.changed, self.with_correction),
        }


def _sentences(record: Fields, said: str) -> int:
    if "sentences" in record:
        return len(record["sentences"])
    # A line of a corpus is its makers' sentence; only a document needs splitting.
    return len(typed_sentence_ends(said)) if "\n" in said.strip() else int(bool(said.strip()))


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None
