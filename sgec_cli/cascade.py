"""The stages by name, and running several of them in one process."""

from collections.abc import Iterable, Iterator, Sequence
from pkgutil import resolve_name

from sgec_cli.records.driver import Stage, drive
from sgec_cli.records.record import Record
from sgec_cli.settings import Settings

STAGES = {
    "transcribe": "sgec_cli.asr.stage:TranscribeStage",
    "disfluency": "sgec_cli.disfluency.stage:DisfluencyStage",
    "correct": "sgec_cli.gec.stage:CorrectStage",
    "filter": "sgec_cli.feedback.stage:FilterStage",
}


def load_stage(name: str, settings: Settings) -> Stage:
    stage: Stage = resolve_name(STAGES[name])(settings)
    return stage


def chain(
    stages: Sequence[Stage], records: Iterable[Record], batch_size: int = 0
) -> Iterator[Record]:
    """Pass records through the stages, which overlap in time as the processes of a pipe do."""
    for stage in stages:
        records = drive(stage, records, batch_size)
    return iter(records)
