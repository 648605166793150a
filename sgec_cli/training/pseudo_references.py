"""Training records from recordings and their manual transcripts (the paper's section 3.1)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple, cast

from rapidfuzz.distance import Levenshtein

from sgec_cli.cascade import load_stage
from sgec_cli.errors import SgecError
from sgec_cli.metrics.alignment import next_aligned
from sgec_cli.records.driver import Stage, problem, run_batch
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.records.record import Record
from sgec_cli.records.text import apply_edits
from sgec_cli.settings import Settings
from sgec_cli.training.transfer import align, carried_edits, carried_tags

_RECORDINGS_AT_ONCE = 64
_CONTEXT_WORDS = 45
_NO_MANUAL_TEXT = "it has no manual `transcript`"
# What transcribers write for things that are not words: [laughter], <unk>, {cough}.
_NOTE = re.compile(r"[\[<{][^\[\]<>{}]{0,40}[\]>}]")


class Recording(NamedTuple):
    """`record` has a `transcript` only if it was recognised already."""

    record: Record
    manual: str


class Labelled(NamedTuple):
    """A recording's record after recognition, its training records, and what was left out."""

    heard: Record
    sentences: list[Record]
    left_out: int = 0


class _Sentence(NamedTuple):
    heard: Record
    manual: Record


def with_manual_text(records: list[Record], references: list[Record] | None) -> list[Recording]:
    """The manual `transcript` is that of `references`, else of `ref`, else the record's own."""
    if references is not None:
        by_id = {reference["id"]: reference for reference in references}
        records = [record | {"ref": dict(by_id.get(record["id"], {}))} for record in records]
    usable = [record for record in records if "error" not in record]
    apart = references is not None or any(map(_has_ref, usable))
    # One transcript that nobody changed may simply be right; all of them were never checked.
    if usable and not apart and all(map(_as_recognised, usable)):
        raise SgecError("the transcripts are the recogniser's own; name the manual ones with --ref")
    recordings = []
    for record in records:
        fields: dict[str, Any] = dict(record)
        manual = None
        if _has_ref(record):
            manual = record["ref"]["transcript"]
            if isinstance(fields.get("transcript"), str):
                fields["transcript"] = speech_normalise(fields["transcript"])
        elif "error" not in record and references is None:
            manual = None if apart and _as_recognised(record) else fields.pop("transcript", None)
        if manual is None:
            fields.setdefault("error", problem("input", "missing_text", _NO_MANUAL_TEXT))
        text = speech_normalise(_NOTE.sub(" ", manual or ""))
        recordings.append(Recording(cast(Record, fields), text))
    if not any(recording.manual for recording in recordings):
        joined = "" if references is None else " under its id in --ref"
        raise SgecError(f"no recording has a manual `transcript`{joined}")
    return recordings


def label(
    recordings: Sequence[Recording], settings: Settings, paper: bool, most_misheard: float
) -> Iterator[Labelled]:
    """Run the cascade on both transcripts of each recording, and pair the results by sentence.

    With `paper`, the target is the corrected manual text (equations 11 and 13). Otherwise it is
    the recognised text with the manual text's edits, so that mishearings stay as they are.
    """
    unheard = {r.record["id"] for r in recordings if not r.record.keys() & {"transcript", "error"}}
    recogniser = load_stage("transcribe", settings) if unheard else None
    tagger, corrector = (load_stage(name, settings) for name in ("disfluency", "correct"))
    for first in range(0, len(recordings), _RECORDINGS_AT_ONCE):
        batch = recordings[first : first + _RECORDINGS_AT_ONCE]
        records = {each.record["id"]: each.record for each in batch}
        if recogniser:
            waiting = [record for name, record in records.items() if name in unheard]
            records |= {record["id"]: record for record in run_batch(recogniser, waiting)}
        heard = list(run_batch(tagger, list(records.values())))
        manual = run_batch(tagger, [{"id": "", "transcript": each.manual} for each in batch])
        yield from _labelled(list(zip(heard, manual, strict=True)), corrector, paper, most_misheard)


def _has_ref(record: Record) -> bool:
    reference = record.get("ref")
    return isinstance(reference, dict) and isinstance(reference.get("transcript"), str)


def _as_recognised(record: Mapping[str, Any]) -> bool:
    """Whether `sgec transcribe` wrote the transcript, and nobody has changed it."""
    if "words" not in record or "transcribe" not in record.get("stages", {}):
        return False
    return [word["word"] for word in record["words"]] == record.get("transcript", "").split()


def _labelled(
    tagged: list[tuple[Record, Record]], corrector: Stage, paper: bool, most_misheard: float
) -> Iterator[Labelled]:
    """Correct the manual side of each (recognised, manual) pair of recordings."""
    cut = [[] if any("error" in r for r in pair) else list(_sentences(*pair)) for pair in tagged]
    usable = [[each for each in sentences if _misheard(each) <= most_misheard] for sentences in cut]
    corrected = run_batch(corrector, [each.manual for sentences in usable for each in sentences])
    for (heard, manual), sentences, chosen in zip(tagged, cut, usable, strict=True):
        results = list(islice(corrected, len(chosen)))
        if failed := next((r for r in (heard, manual, *results) if "error" in r), None):
            yield Labelled(heard | {"error": failed["error"]}, [])
            continue
        pairs = zip(chosen, results, strict=True)
        records = [_training_record(each.heard, result, paper) for each, result in pairs]
        yield Labelled(heard, records, len(sentences) - len(chosen))


def _sentences(heard: Record, manual: Record) -> Iterator[_Sentence]:
    """The recognised sentences, which the corrector will meet, and the manual words of each."""
    words, fluent, said = (
        t.split() for t in (heard["transcript"], heard["fluent"], manual["fluent"])
    )
    tags = carried_tags(words, manual["transcript"].split(), manual["tags"])
    kept = [i for i, tag in enumerate(heard["tags"]) if tag == "O"]
    aligned = align(fluent, said)
    anchors = next_aligned(aligned, len(said))
    manual_ends = {sentence["end"] for sentence in manual["sentences"]}
    # Each cut counts the fluent, the recognised and the manual words before it.
    cuts = [(0, 0, 0)]
    for end in (sentence["end"] for sentence in heard["sentences"][:-1]):
        # Words that were missed between two sentences go where the manual text has them.
        last = max(
            (j + 1 for j in aligned[cuts[-1][0] : end] if j is not None), default=cuts[-1][2]
        )
        cut = next((j for j in range(last, anchors[end]) if j in manual_ends), anchors[end])
        cuts.append((end, kept[end - 1] + 1, cut))
    if fluent:
        cuts.append((len(fluent), len(words), len(said)))
    given = (heard.get("context") or "").split()[-_CONTEXT_WORDS:]

    def context(text: list[str], start: int) -> str:
        return " ".join((given + text[max(start - _CONTEXT_WORDS, 0) : start])[-_CONTEXT_WORDS:])

    for number, ((f, w, m), (f_end, w_end, m_end)) in enumerate(pairwise(cuts), 1):
        fields = {
            "id": f"{heard['id']}#{number}",
            "speaker": heard.get("speaker"),
            "turn": heard["id"],  # the trainers join a turn's sentences again
            "context": context(fluent, f),
            "transcript": " ".join(words[w:w_end]),
            "tags": tags[w:w_end],
            "fluent": " ".join(fluent[f:f_end]),
        }
        yield _Sentence(
            cast(
                Record, {name: value for name, value in fields.items() if value not in (None, "")}
            ),
            {"id": "", "fluent": " ".join(said[m:m_end]), "context": context(said, m)},
        )


def _misheard(sentence: _Sentence) -> float:
    """The share of words that differ. With no manual words, there is nothing to learn from."""
    heard, manual = (side["fluent"].split() for side in sentence)
    return Levenshtein.normalized_distance(heard, manual) if manual else float("inf")


def _training_record(heard: Record, manual: Record, paper: bool) -> Record:
    """Without `corrected`, it only serves the tagger."""
    record = heard | {"ref": {"fluent": manual["fluent"]}}
    if paper:
        return record | {"corrected": manual["corrected"]}
    edits = carried_edits(heard["fluent"].split(), manual["fluent"].split(), manual["edits"])
    return record if edits is None else record | {"corrected": apply_edits(heard["fluent"], edits)}
