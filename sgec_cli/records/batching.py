"""Reading a stream ahead in a thread, and taking whatever has arrived as one batch."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TypeVar

Item = TypeVar("Item")

# Long enough for a burst of records to arrive as one batch, too short for anyone to notice.
_LINGER_SECONDS = 0.002
# While records come in bursts, a pause must be this long to end one: their writer shares the cores.
_BURST_GAP_SECONDS = 0.03
_LONGEST_BURST_GAPS = 8
# About this many characters fill a batch too, so that memory does not depend on its size.
_FULL_WEIGHT = 2_000_000


def ready_batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Group a stream into batches of whatever has arrived, reading at most one batch ahead."""
    with closing(_Batches(items, size)) as batches:
        yield from batches


def read_ahead(items: Iterable[Item], size: int) -> Iterator[Item]:
    """The same items, produced in a thread that starts now."""
    batches = _Batches(items, size)

    def flattened() -> Iterator[Item]:
        with closing(batches):
            for batch in batches:
                yield from batch

    return flattened()


class _Batches(Iterator[list[Item]]):
    """What the stream raises is raised here, after the items that came before it."""

    def __init__(self, items: Iterable[Item], size: int) -> None:
        self._size = size
        self._arrived: list[Item] = []
        self._weight = 0
        self._end: BaseException | None = None
        self._closed = self._in_bursts = False
        self._changed = threading.Condition()
        threading.Thread(target=self._read, args=(items,), daemon=True).start()

    def __next__(self) -> list[Item]:
        with self._changed:
            self._changed.wait_for(lambda: self._arrived or self._end)
            self._linger()
            if not self._arrived and self._end:
                raise self._end
            batch, self._arrived = self._arrived, []
            self._weight = 0
            self._in_bursts = len(batch) > 1
            self._changed.notify_all()
            return batch

    def close(self) -> None:
        """Let the reading thread end."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _linger(self) -> None:
        """Wait for the rest of a burst, but never for long, nor once the input is idle."""
        for _ in range(_LONGEST_BURST_GAPS):
            count = len(self._arrived)
            gap = _BURST_GAP_SECONDS if self._in_bursts or count > 1 else _LINGER_SECONDS
            done = self._changed.wait_for(lambda: self._is_full() or self._end, gap)
            if done or len(self._arrived) == count:
                return

    def _is_full(self) -> bool:
        return len(self._arrived) >= self._size or self._weight >= _FULL_WEIGHT

    def _read(self, items: Iterable[Item]) -> None:
        end: BaseException = StopIteration()
        try:
            for item in items:
                with self._changed:
                    self._arrived.append(item)
                    self._weight += _weight(item)
                    if len(self._arrived) == 1 or self._is_full():
                        self._changed.notify_all()
                    self._changed.wait_for(lambda: self._closed or not self._is_full())
                    if self._closed:
                        break
        except BaseException as failure:
            end = failure
        with self._changed:
            self._end = end
            self._changed.notify_all()


def _weight(item: object) -> int:
    values = item.values() if isinstance(item, dict) else ()
    return sum(len(v) * (1 if type(v) is str else 100) for v in values if type(v) in (str, list))
