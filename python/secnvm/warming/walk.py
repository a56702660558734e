"""One scheme's controllers, taken from stop to stop over a stream."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from secnvm.configuration.config import Config
from secnvm.configuration.quantities import whole_number
from secnvm.warming.ladder import stops
from secnvm.warming.marks import PUB_FILLED, TURNOVERS, Mark
from secnvm.warming.stages import front_end_stage, step, walk_stage
from secnvm.warming.store import Entry, Store, files_of
from secnvm.warming.stream import Stream

# It is told the operations of each core that are done, and those that are expected.
Progress = Callable[[int, int], None]

_REQUESTS_AT_A_TIME = 1 << 16  # Python sees Ctrl-C only between steps.
_MOST_ROUNDS = 1000  # A PUB that would need more is left as it is, and the result says so.


def unseen(_done: int, _expected: int) -> None:
    """Progress that nobody watches."""


class Walk:
    def __init__(self, store: Store, config: Config, stream: Stream, progress: Progress) -> None:
        self._store, self._config, self._stream, self._progress = store, config, stream, progress
        self._stage = walk_stage(config)
        self.marks: list[Mark] = []

    def resume(self, length: int) -> None:
        """From the latest stored state on the way to this length, or else from the start."""
        with ExitStack() as stack:
            names = (self._stage.name("walk", stop) for stop in reversed(stops(length)))
            stored = next(filter(None, (self._store.open(name, stack) for name in names)), None)
            self._stage.open("walk", stored.folder if stored else "")
            self.marks = marks_in(stored) if stored else []

    def go_to(self, length: int) -> None:
        self.resume(length)
        for stop in stops(length)[len(self.marks) :]:
            self.go_on(stop, length)

    def go_on(self, stop: int, expected: int) -> None:
        """To the next stop."""
        self._take(stop, expected)
        self.marks.append(Mark(stop, self._stream.counts | step("walk.rest")))

    def fill_pub(self) -> None:
        """Takes the requests again, in whole rounds so that the caches end as they were."""
        filled, last = self.marks[0], self.marks[-1]
        before, turnovers = filled.counts[TURNOVERS], last.counts[TURNOVERS]
        rounds_left = _MOST_ROUNDS
        while turnovers < 1 <= turnovers + rounds_left * (turnovers - before):
            for mark in self.marks[1:]:
                self._take(mark.operations, last.operations)
            before, turnovers = turnovers, step("walk.rest")[TURNOVERS]
            rounds_left -= 1
        last.counts.update({TURNOVERS: turnovers, PUB_FILLED: turnovers >= 1})

    def _take(self, stop: int, expected: int) -> None:
        cores = whole_number(self._config, "cores")
        done = self.marks[-1].operations if self.marks else 0
        with closing(self._stream.pieces(stop)) as pieces:
            for piece in pieces:
                before, done = done, piece.operations // cores
                for first in range(0, piece.requests, _REQUESTS_AT_A_TIME):
                    count = min(_REQUESTS_AT_A_TIME, piece.requests - first)
                    self._store.show_life()
                    step("walk.take", piece.file, first=piece.first + first, count=count)
                    self._progress(before + (done - before) * first // piece.requests, expected)
                self._progress(done, expected)

    def save(self) -> None:
        def make(draft: Entry) -> None:
            step("walk.save", draft.folder)
            draft.notes["marks"] = self.marks

        length = self.marks[-1].operations
        self._stream.leave_at(length)
        with ExitStack() as stack:
            self._store.obtain(self._stage.name("walk", length), make, stack)

    def hand_over(self, draft: Entry, to_empty_caches: bool, keeps_plaintext: bool) -> None:
        """Leaves a file for each unit to load. This ends the walk."""
        with ExitStack() as stack:
            for file in files_of(self._stream.state(self.marks[-1].operations, stack).folder):
                shutil.copyfile(file, draft.folder / file.name)
        self._stream.release()
        step(
            "walk.hand_over",
            draft.folder,
            core_groups=whole_number(self._config, "core_groups"),
            to_empty_caches=to_empty_caches,
            keeps_plaintext=keeps_plaintext,
        )
        draft.notes["marks"] = self.marks


@contextmanager
def walking(store: Store, config: Config, progress: Progress) -> Iterator[Walk]:
    with closing(Stream(store, front_end_stage(config))) as stream:
        try:
            yield Walk(store, config, stream, progress)
        finally:
            step("walk.close")


def marks_in(entry: Entry) -> list[Mark]:
    return [Mark(*mark) for mark in entry.notes["marks"]]


def marks_of(store: Store, config: Config, length: int, progress: Progress) -> list[Mark]:
    """What a warm-up of this length counts."""

    def make(draft: Entry) -> None:
        with walking(store, config, progress) as walk:
            walk.go_to(length)
            walk.save()
        draft.notes["marks"] = walk.marks

    with ExitStack() as stack:
        return marks_in(store.obtain(walk_stage(config).name("marks", length), make, stack))
