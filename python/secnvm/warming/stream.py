"""The requests that a front end makes while it warms. All schemes share them.

One process makes them, on a thread beside its walk, and stores them from stop to stop.
"""

import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from secnvm.warming.ladder import stops
from secnvm.warming.stages import Stage, step
from secnvm.warming.store import SECONDS_BETWEEN_LOOKS, Entry, Store

_REQUESTS = "requests"
_REQUEST_BYTES = 8


class Piece(NamedTuple):
    file: Path
    first: int
    requests: int
    operations: int  # Of all cores, by its end.


class Stream:
    def __init__(self, store: Store, stage: Stage) -> None:
        self._store, self._stage = store, stage
        self._thread = ThreadPoolExecutor(1)
        self._turn = ExitStack()
        self._at: int | None = None  # Where this process's own pass stands, if it has one.
        self.counts: dict[str, int] = {}  # By the last stop.

    def close(self) -> None:
        self.release()
        self._thread.shutdown()

    def release(self) -> None:
        """Gives up this process's own pass, and its memory."""
        self._thread.submit(step, "pass.close").result()
        self._turn.close()
        self._at = None

    def pieces(self, stop: int) -> Generator[Piece, None, None]:
        """From the stop before this one."""
        name = self._stage.name("stream", stop)
        with ExitStack() as stack:
            while (entry := self._store.open(name, stack)) is None:
                if self._has_turn() and not self._store.has(name):
                    self._go_to(stops(stop)[:-1])
                    with self._store.draft(name, stack) as draft:
                        yield from self._made(stop, draft)
                    return
                time.sleep(SECONDS_BETWEEN_LOOKS)
            self.counts, file = entry.notes["counts"], entry.folder / _REQUESTS
            yield Piece(file, 0, file.stat().st_size // _REQUEST_BYTES, entry.notes["operations"])

    def state(self, length: int, stack: ExitStack) -> Entry:
        """The cores and their caches after so many operations."""

        def save(draft: Entry) -> None:
            self._go_to(stops(length))
            self._thread.submit(step, "pass.save", draft.folder).result()

        return self._store.obtain(self._stage.name("front-end", length), save, stack)

    def leave_at(self, length: int) -> None:
        """Lets a longer warm-up go on from here."""
        if self._at == length:
            with ExitStack() as stack:
                self.state(length, stack)

    def _has_turn(self) -> bool:
        return self._at is not None or self._store.take_turn(self._stage.name("stream"), self._turn)

    def _made(self, stop: int, draft: Entry) -> Iterator[Piece]:
        file, given = draft.folder / _REQUESTS, 0
        ahead = self._thread.submit(step, "pass.advance", file, operations=stop)
        while True:
            self._store.show_life()
            done = ahead.result()
            made = file.stat().st_size // _REQUEST_BYTES
            if not done["arrived"]:
                ahead = self._thread.submit(step, "pass.advance", file, operations=stop)
            yield Piece(file, given, made - given, done["operations"])
            given = made
            if done["arrived"]:
                break
        self._at, self.counts = stop, self._thread.submit(step, "pass.counts").result()
        draft.notes.update(counts=self.counts, operations=done["operations"])

    def _go_to(self, passed: list[int]) -> None:
        """Brings the pass to the last of these stops, from the latest state that there is."""
        left = list(passed)
        with ExitStack() as stack:
            for at in reversed(range(len(passed))):
                if passed[at] == self._at:
                    left = passed[at + 1 :]
                    break
                if entry := self._store.open(self._stage.name("front-end", passed[at]), stack):
                    self._thread.submit(self._stage.open, "pass", entry.folder).result()
                    left, self._at = passed[at + 1 :], passed[at]
                    break
            else:
                self._thread.submit(self._stage.open, "pass").result()
        for stop in left:
            while not self._thread.submit(step, "pass.advance", operations=stop).result()[
                "arrived"
            ]:
                self._store.show_life()
            self._at = stop
