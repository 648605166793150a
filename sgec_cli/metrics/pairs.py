"""Joining outputs to references by id, and refusing files that don't line up."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sgec_cli.errors import SgecError

Fields = Mapping[str, Any]
SOURCE_FIELDS = ("fluent", "transcript", "text")
_WRITTEN_BY = {"fluent": "disfluency", "transcript": "transcribe"}
_LISTED_IDS = 10


class NotApplicable(SgecError):
    """The metric doesn't fit this data. An error if it was asked for; otherwise it is left out."""

    def __init__(self, reason: str, ids: Iterable[str], advice: str = "") -> None:
        super().__init__(f"{reason} in {listed(ids)}{advice}")
        self.reason = reason


@dataclass(slots=True)
class Pair:
    id: str
    output: Fields
    reference: Fields
    # The reference's own record: `reference` itself, or the one that holds it as `ref`.
    holder: Fields

    @property
    def given(self) -> Fields:
        """The texts that came with the input, for a reference that has none of its own."""
        record = self.output if self.holder is self.reference else self.holder
        stages = stages_of(record)
        names = [name for name in SOURCE_FIELDS if _WRITTEN_BY.get(name) not in stages]
        return {name: record[name] for name in names if name in record}

    @property
    def failed(self) -> bool:
        return bool(self.output.get("error"))


def listed(ids: Iterable[str]) -> str:
    ids = list(ids)
    shown = ", ".join(map(repr, ids[:_LISTED_IDS]))
    more = f" and {len(ids) - _LISTED_IDS:,} more" if len(ids) > _LISTED_IDS else ""
    return f"{'id' if len(ids) == 1 else 'ids'} {shown}{more}"


def stages_of(record: Fields) -> set[str]:
    stages = record.get("stages")
    return set(map(str, stages)) if isinstance(stages, dict | list) else set()


def source_field(record: Fields) -> str | None:
    """Which field `correct` would read."""
    return next((name for name in SOURCE_FIELDS if record.get(name) is not None), None)


def join(records: Iterable[Fields], references: Iterable[Fields] | None) -> list[Pair]:
    """Pair each output with its reference, in the references' order: a score never depends on
    the order of the output. Without `references`, each record carries its own as `ref`."""
    outputs = _by_id(records, "output")
    if not outputs:
        raise SgecError("there is no output to score")
    if references is None:
        if lacking := [key for key, record in outputs.items() if record.get("ref") is None]:
            _refuse_unreadable((outputs[key] for key in lacking), "output")
            raise SgecError(
                f"no `ref` in the output's {listed(lacking)}; name a reference file with --ref"
            )
        holders = outputs
    else:
        holders = _by_id(references, "reference")
        _refuse_unreadable(holders.values(), "reference")
        _refuse_unmatched(outputs, holders)
    return [Pair(key, outputs[key], _reference(key, held), held) for key, held in holders.items()]


def _by_id(records: Iterable[Fields], side: str) -> dict[str, Fields]:
    keyed = [(str(record.get("id", number)), record) for number, record in enumerate(records, 1)]
    found = dict(keyed)
    if len(found) < len(keyed):
        _refuse_unreadable((record for _, record in keyed), side)
        repeated = [key for key, times in Counter(key for key, _ in keyed).items() if times > 1]
        raise SgecError(f"repeated in the {side}: {listed(repeated)}")
    return found


def _refuse_unreadable(records: Iterable[Fields], side: str) -> None:
    for record in records:
        error = record.get("error")
        if isinstance(error, dict) and error.get("stage") == "input":
            raise SgecError(f"the {side} cannot be read: {error.get('message')}")


def _refuse_unmatched(outputs: dict[str, Fields], references: dict[str, Fields]) -> None:
    missing = [key for key in references if key not in outputs]
    extra = [key for key in outputs if key not in references]
    if not missing and not extra:
        return
    problems = [f"missing from the output: {listed(missing)}"] if missing else []
    problems += [f"extra in the output: {listed(extra)}"] if extra else []
    try:
        _refuse_unreadable((outputs[key] for key in extra), "output")
    except SgecError as unreadable:
        problems.append(str(unreadable))
    raise SgecError(
        f"the output ({len(outputs):,} records) and the reference ({len(references):,}) "
        f"don't line up; {'; '.join(problems)}"
    )


def _reference(key: str, holder: Fields) -> Fields:
    reference = holder.get("ref")
    if reference is None:
        return holder
    if not isinstance(reference, dict):
        raise SgecError(f'`ref` must be an object such as {{"corrected": ...}}: {listed([key])}')
    return reference


def require(pairs: Sequence[Pair], present: Sequence[bool], side: str, field: str) -> None:
    """Refuse records that lack a field, naming them."""
    if lacking := [pair.id for pair, has in zip(pairs, present, strict=True) if not has]:
        reason = f"the {side} has no {field}"
        if side == "reference" and len(lacking) == len(pairs):
            raise NotApplicable(reason, lacking)
        raise SgecError(f"{reason} in {listed(lacking)}")
