"""What a stage command says on standard error: progress, and a summary of what went wrong."""

import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence

import click

from sgec_cli.records.record import Record

_EXAMPLES = 5


def with_progress(
    records: Iterable[Record], label: str, total: Callable[[], int] | None
) -> Generator[Record, None, None]:
    """Show a bar with the time left, after a second. `total` may change; without it, no bar."""
    if total is None:
        yield from records
        return
    from tqdm import tqdm

    tqdm.set_lock(threading.RLock())  # Its own lock would start multiprocessing's helpers.
    done = threading.Event()
    # Records come in bursts, so only the mean speed gives a steady estimate.
    with tqdm(desc=label, unit=" records", delay=1, leave=False, smoothing=0, miniters=0) as bar:

        def tick() -> None:
            while not done.wait(0.5):
                bar.total = total()
                bar.update(0)

        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        try:
            for record in records:
                yield record
                bar.n += 1
        finally:
            done.set()
            ticker.join()


class Summary:
    """Counts results. Problems from earlier commands of a pipe have been listed by those."""

    def __init__(self, label: str, stages: Sequence[str]) -> None:
        self.records = 0
        self.failed = 0
        self._label = label
        self._stages = ["input", *stages]
        self._errors: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}
        self._warnings: Counter[str] = Counter()
        self._uncalibrated = ""
        self._ids: set[str] = set()
        self._repeated: dict[str, None] = {}

    def add(self, record: Record) -> None:
        self.records += 1
        if record["id"] in self._ids:
            self._repeated[record["id"]] = None
        self._ids.add(record["id"])
        if not (error := record.get("error")):
            warnings = record.get("warnings", [])
            self._warnings.update({w["code"] for w in warnings if w["stage"] in self._stages})
            # The one warning that is about the set-up, not the record, and that reports leave out.
            if self._warnings["uncalibrated"] and not self._uncalibrated:
                self._uncalibrated = warnings[-1]["message"]
            return
        self.failed += 1
        if isinstance(error, dict) and error.get("stage") in self._stages:
            code = str(error.get("code"))
            self._errors[code] += 1
            if self._errors[code] <= _EXAMPLES:
                example = f"{record['id']}: {error.get('message')}"
                self._examples.setdefault(code, []).append(example)

    def show(self, kept: int) -> None:
        """`kept` counts the finished records of an earlier run."""
        if kept:
            self._say(f"kept {kept:,} finished records and processed {self.records:,}")
        elif not self.records:
            self._say("the input holds no records")
        if self._repeated:
            names = ", ".join(list(self._repeated)[:_EXAMPLES])
            self._say(f"ids should be unique, but {len(self._repeated):,} are repeated: {names}")
        if self._warnings:
            counts = ", ".join(f"{code} ({n:,})" for code, n in self._warnings.most_common())
            self._say(f"warnings: {counts}")
        if self._uncalibrated:
            self._say(self._uncalibrated)
        if not self.failed:
            return
        earlier = self.failed - self._errors.total()
        note = f" ({earlier:,} came with an `error` and passed through)" if earlier else ""
        self._say(f"{self.failed:,} of {self.records + kept:,} records failed{note}")
        for code, count in self._errors.most_common():
            lines = [f"  {code} ({count:,})", *(f"    {line}" for line in self._examples[code])]
            for line in lines + ["    ..."] * (count > _EXAMPLES):
                click.echo(_printable(line), err=True)

    def _say(self, message: str) -> None:
        click.echo(_printable(f"{self._label}: {message}"), err=True)


def _printable(text: str) -> str:
    """An id must not be able to send commands to the terminal, or to flood it."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:500])
