"""A corrector's training pairs, from records and back."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from sgec_cli.errors import RecordError, SgecError
from sgec_cli.records.record import Record
from sgec_cli.records.text import source_text


class Pair(NamedTuple):
    source: str
    corrected: str
    context: str = ""


def read_pairs(records: Iterable[Record]) -> list[Pair]:
    """One pair per reference. Records without `corrected` are passed over."""
    pairs = []
    for record, source, context in _in_context(records):
        fields: dict[str, Any] = dict(record)
        corrected = record.get("ref", {}).get("corrected", fields.get("corrected", []))
        references = [corrected] if isinstance(corrected, str) else corrected
        pairs += [Pair(source, " ".join(text.split()), context) for text in references]
    return pairs


def read_sources(records: Iterable[Record]) -> list[Pair]:
    """Every record's source text, as a pair that needs no correction."""
    return [Pair(source, source, context) for _, source, context in _in_context(records)]


def pair_record(pair: Pair, number: int) -> Record:
    record: Record = {"id": str(number), "text": pair.source, "corrected": pair.corrected}
    if pair.context:
        record["context"] = pair.context
    return record


def same_turn(before: Record, record: Record) -> bool:
    """Whether two neighbouring records were said in one breath, as `speaker` and `turn` tell."""
    return "turn" in record and all(before.get(k) == record.get(k) for k in ("speaker", "turn"))


def _in_context(records: Iterable[Record]) -> Iterator[tuple[Record, str, str]]:
    """Without a `context`, the earlier sentences of the same turn serve."""
    earlier = ""
    for before, record in pairwise([Record(), *records]):
        try:
            source = " ".join(source_text(record).split())
        except RecordError as failure:
            raise SgecError(f"record {record['id']}: {failure}") from None
        earlier = earlier if same_turn(before, record) else ""
        if source:
            yield record, source, record.get("context") or earlier
        earlier = f"{earlier} {source}".strip()
