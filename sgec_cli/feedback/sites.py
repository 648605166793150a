"""Each edit of a record, with what the earlier stages say about the place where it stands."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise

from sgec_cli.errors import RecordError
from sgec_cli.gec.dependence import edit_kind, groups
from sgec_cli.records.record import Edit, Record, Sentence
from sgec_cli.records.sentences import LONGEST_SENTENCE, sentence_ends
from sgec_cli.records.text import apply_edits, is_speech, source_text
from sgec_cli.records.timing import lowest_confidence, source_words

# What `filter` writes into an edit's `evidence`. Other figures there are the corrector's.
OWN_EVIDENCE = ("transcribe", "disfluency", "correct", "acoustic_margin", "heard", "grammar")


class Source:
    """A record's source text, word by word."""

    def __init__(self, record: Record) -> None:
        self.text = source_text(record)
        self.words = self.text.split()
        self.speech = is_speech(record)
        self.heard = source_words(record)
        self.recognised = any("confidence" in word for word in self.heard)
        self.punctuated = any("punctuation" in word for word in self.heard)
        self.sentences = self._sentences(record.get("sentences", []))
        self._tags, self._sureness = record.get("tags", ""), record.get("tag_confidence", [])
        self._kept = [i for i, tag in enumerate(self._tags) if tag == "O"]
        # A person may have edited `fluent`, and then the tags no longer describe it.
        self._tagged = "fluent" in record and len(self._kept) == len(self.words)

    def removed_before(self, index: int) -> str:
        """The tags of the words that were removed just before this one, or before the end."""
        return self._tags[self._spoken(index, index)] if self._tagged else ""

    def tagger_confidence(self, start: int, end: int) -> float | None:
        """The lowest over these words and the removed ones among and beside them."""
        if not self._tagged or len(self._sureness) != len(self._tags):
            return None
        return min(self._sureness[self._spoken(start, end)], default=None)

    def _spoken(self, start: int, end: int) -> slice:
        first = self._kept[start - 1] + 1 if start else 0
        return slice(first, self._kept[end] if end < len(self._kept) else len(self._tags))

    def _sentences(self, given: list[Sentence]) -> list[Sentence]:
        edges = [0, *(sentence["end"] for sentence in given)]
        fit = [s["start"] for s in given] == edges[:-1] and edges[-1] == len(self.words)
        if given and fit and all(0 < b - a <= LONGEST_SENTENCE for a, b in pairwise(edges)):
            return given
        ends = sentence_ends(self.text) or [0]
        return [{"start": start, "end": end} for start, end in pairwise([0, *ends])]


@dataclass(frozen=True, eq=False)
class Site:
    """An edit as the corrector proposed it, whether or not it has been filtered since."""

    edit: Edit
    source: Source
    sentence: Sentence
    # The first of the edits that it depends on, and the corrector's lowest confidence among them.
    # A corrector writes from left to right, so it is sure of what follows from a doubtful edit.
    group: int
    weakest: float
    # Whether the corrector finds nothing else likely to be wrong with the sentence.
    alone: bool

    @property
    def kind(self) -> str:
        return edit_kind(self.edit)

    def around(self, reach: int) -> tuple[int, int]:
        """The span of the edit and `reach` words on each side, within the sentence."""
        start = max(self.edit["start"] - reach, self.sentence["start"])
        return start, max(min(self.edit["end"] + reach, self.sentence["end"]), self.edit["end"])

    @property
    def touched(self) -> tuple[int, int]:
        """The edit's words; for an insertion, its neighbours."""
        return self.around(int(self.edit["start"] == self.edit["end"]))

    @property
    def removed_beside(self) -> str:
        """The tags of the disfluent words that were removed right before and after the edit."""
        return "".join(map(self.source.removed_before, (self.edit["start"], self.edit["end"])))

    def sentence_confidences(self) -> dict[str, float]:
        """Each module's lowest token probability in the sentence, where there is one."""
        words = self.source.heard[self.sentence["start"] : self.sentence["end"]]
        heard = lowest_confidence(words)
        given = self.sentence.get("confidence", {})
        return given if heard is None else given | {"transcribe": heard}

    def edit_confidences(self) -> dict[str, float]:
        """The same over the edit, but the recogniser's is always the sentence's."""
        known = self.sentence_confidences()
        tagger = self.source.tagger_confidence(*self.touched)
        found = {
            "transcribe": known.get("transcribe"),
            "disfluency": known.get("disfluency") if tagger is None else tagger,
            "correct": self.edit.get("confidence"),
        }
        return {stage: value for stage, value in found.items() if value is not None}


def edit_sites(record: Record) -> list[Site]:
    if "edits" not in record:
        raise RecordError(
            "missing_edits", "the record has no edits field; run `sgec correct` first"
        )
    source_text(record)
    if not record["edits"]:
        return []
    source = Source(record)
    edits = sorted(map(_as_proposed, record["edits"]), key=lambda e: (e["start"], e["end"]))
    _check(edits, source.words)
    starts = [sentence["start"] for sentence in source.sentences]
    sites: list[Site] = []
    for number, together in groupby(edits, lambda edit: bisect_right(starts, edit["start"]) - 1):
        own = list(together)
        found = groups(own, source.words)
        weakest = [min(own[index].get("confidence", 0.5) for index in group) for group in found]
        likely = sum(confidence > 0.5 for confidence in weakest)
        placed: dict[int, Site] = {}
        for group, confidence in zip(found, weakest, strict=True):
            shared = (len(sites) + group[0], confidence, likely - (confidence > 0.5) == 0)
            placed |= {i: Site(own[i], source, source.sentences[number], *shared) for i in group}
        sites += [placed[index] for index in range(len(own))]
    return sites


def dependent_groups(sites: list[Site]) -> list[list[int]]:
    """The indices of a record's sites, in groups that are kept or dropped as one."""
    found: dict[int, list[int]] = {}
    for index, site in enumerate(sites):
        found.setdefault(site.group, []).append(index)
    return list(found.values())


def unfiltered(record: Record) -> Record:
    """The record with its edits as `correct` proposed them."""
    every: Record = {"edits": record.get("edits", []) + record.get("rejected", [])}
    edits = [site.edit for site in edit_sites(record | every if every["edits"] else record)]
    restored = record | {"corrected": apply_edits(source_text(record), edits), "edits": edits}
    restored.pop("rejected", None)
    return restored


def _as_proposed(filtered: Edit) -> Edit:
    edit = filtered.copy()
    edit.pop("reason", None)
    evidence = edit.pop("evidence", {})
    if any(name in evidence for name in OWN_EVIDENCE):
        if "correct" in evidence:
            edit["confidence"] = min(max(evidence["correct"], 0.0), 1.0)
        else:
            edit.pop("confidence", None)
    if theirs := {name: value for name, value in evidence.items() if name not in OWN_EVIDENCE}:
        edit["evidence"] = theirs
    return edit


def _check(edits: list[Edit], words: list[str]) -> None:
    done = 0
    for edit in edits:
        start, end = edit["start"], edit["end"]
        if not done <= start <= end <= len(words) or words[start:end] != edit["original"].split():
            raise RecordError(
                "stale_edits",
                f"the edit of words {start} to {end} does not fit the text, or overlaps another; "
                "run `sgec correct` again",
            )
        done = end
