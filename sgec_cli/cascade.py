"""The stages by name, and running several of them in one process."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from pkgutil import resolve_name
from typing import Any

from sgec_cli.records.batching import read_ahead
from sgec_cli.records.driver import Stage, as_json, drive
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


class Cascade:
    """Stages that load side by side, in the background."""

    def __init__(self, names: Sequence[str], settings: Settings, batch_size: int = 0) -> None:
        self._batch_size = batch_size
        for name in names:
            resolve_name(STAGES[name])  # Threads that import the same modules can deadlock.
        self._loading: list[Future[Stage]] = []
        for name in names:
            loading: Future[Stage] = Future()
            self._loading.append(loading)
            # Not an executor: that would make Ctrl-C wait for the models.
            threading.Thread(target=_load, args=(loading, name, settings), daemon=True).start()
            if settings.device != "cpu":
                loading.result()  # One stage needs torch while another hides it.

    @property
    def stages(self) -> list[Stage]:
        return [loading.result() for loading in self._loading]

    def describe(self) -> dict[str, dict[str, Any]]:
        """What a record's `stages` will say."""
        return {stage.name: as_json(stage.describe()) for stage in self.stages}

    def run(self, records: Iterable[Record]) -> Iterator[Record]:
        """Return when every stage is loaded. The first one starts work as soon as it can.

        All work is done in other threads, so that the caller's hears Ctrl-C at once.
        """
        first, *later = self._loading
        records = read_ahead(drive(first.result(), records, self._batch_size), 64)
        if later:
            records = read_ahead(chain(self.stages[1:], records, self._batch_size), 64)
        return records


def _load(loading: Future[Stage], name: str, settings: Settings) -> None:
    try:
        loading.set_result(load_stage(name, settings))
    except BaseException as failure:
        loading.set_exception(failure)
