"""Running the same stages in several processes, with the records kept in order."""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import IO, Any, cast

import msgspec

from sgec_cli.cascade import STAGES, Cascade
from sgec_cli.errors import SgecError
from sgec_cli.records.record import Record
from sgec_cli.settings import Settings

# How far the other workers may run ahead of one that is stuck on a long recording, in windows.
_LEAD = 8


class Workers:
    """Like `Cascade`, but each of `jobs` processes has its own models and share of the cores."""

    def __init__(
        self, names: Sequence[str], settings: Settings, batch_size: int, jobs: int
    ) -> None:
        settings = settings.changed({"threads": settings.threads or max(1, settings.cores // jobs)})
        order = ({name: STAGES[name] for name in names}, msgspec.to_builtins(settings), batch_size)
        self._answered = threading.Condition()
        self._workers = [_Worker(self._answered) for _ in range(jobs)]
        for worker in self._workers:
            worker.send(order)
        self._greetings: list[dict[str, Any]] = []

    def describe(self) -> dict[str, dict[str, Any]]:
        self._greetings = self._greetings or [worker.receive() for worker in self._workers]
        return dict(self._greetings[0]["stages"])

    def run(self, records: Iterable[Record]) -> Iterator[Record]:
        self.describe()
        window = 2 * self._greetings[0]["batch_size"]
        turns: queue.Queue[_Worker | BaseException | None]
        turns = queue.Queue(_LEAD * window * len(self._workers))

        def deal() -> None:
            try:
                for record in records:
                    worker = self._least_busy(window)
                    worker.send(record)
                    turns.put(worker)
                turns.put(None)
            except BaseException as failure:
                turns.put(failure)

        def collect() -> Iterator[Record]:
            while turn := turns.get():
                if isinstance(turn, BaseException):
                    raise turn
                yield cast(Record, turn.receive())

        threading.Thread(target=deal, daemon=True).start()
        return collect()

    def _least_busy(self, window: int) -> "_Worker":
        with self._answered:
            self._answered.wait_for(lambda: any(w.unanswered < window for w in self._workers))
            return min(self._workers, key=lambda worker: worker.unanswered)


class _Worker:
    """A process that answers each message with one of its own: a string means that it failed."""

    def __init__(self, answered: threading.Condition) -> None:
        self.unanswered = 0
        self._answered = answered
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # In a session of its own it never sees Ctrl-C. It ends when this process does.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, message: object) -> None:
        with self._answered:
            self.unanswered += 1
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `receive` tells why
            _write(self._process.stdin, message)

    def receive(self) -> dict[str, Any]:
        line = self._answers.get()
        if not line.endswith(b"\n"):
            raise SgecError("a worker process was stopped; if memory is short, use fewer --jobs")
        answer: dict[str, Any] | str = json.loads(line)
        if isinstance(answer, str):
            raise SgecError(answer)
        return answer

    def _listen(self) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            self._answers.put(line)
            with self._answered:
                self.unanswered -= 1
                self._answered.notify()
        self._answers.put(b"")


def _write(pipe: IO[bytes], message: object) -> None:
    # Not msgspec: a file name that is not UTF-8 has to arrive as it is.
    pipe.write(json.dumps(message).encode() + b"\n")
    pipe.flush()


def _work() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not pass for an answer.
    messages: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for line in sys.stdin.buffer:
            if line.endswith(b"\n"):
                messages.put(line)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    stages, settings, batch_size = json.loads(messages.get())
    STAGES.update(stages)
    with suppress(BrokenPipeError):
        try:
            cascade = Cascade(list(stages), msgspec.convert(settings, Settings), batch_size)
            size = batch_size or cascade.stages[0].batch_size
            _write(answers, {"stages": cascade.describe(), "batch_size": size})
            for record in cascade.run(map(json.loads, iter(messages.get, None))):
                _write(answers, record)
        except (SgecError, OSError) as failure:
            _write(answers, str(failure))
    os._exit(2)


if __name__ == "__main__":
    _work()
