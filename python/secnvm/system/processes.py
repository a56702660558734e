"""Children that answer, and that leave nothing behind. psutil finds, ends and waits for them."""

import ctypes
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from multiprocessing.connection import Pipe, wait
from typing import Generic, TypeVar, cast

import psutil

from secnvm.system.interrupts import SECONDS_TO_TIDY, termination_unwinds
from secnvm.system.progress import use_row

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36

_Result = TypeVar("_Result")


class EndedEarlyError(RuntimeError):
    """A child has ended without an answer."""


class Child(Generic[_Result]):
    """A copy of this process that does `work`.

    It is no multiprocessing.Process, since a worker of the caller's own multiprocessing.Pool may
    not start one. When this process ends, it gets the signal `if_orphaned`, unless that is 0.
    """

    def __init__(self, work: Callable[[], _Result], if_orphaned: int = signal.SIGKILL) -> None:
        self.connection, theirs = Pipe(duplex=False)
        parent = os.getpid()
        if (child := os.fork()) == 0:
            try:
                end_with_parent(parent, if_orphaned)
                self.connection.close()
                try:
                    theirs.send(work())
                except BaseException as error:
                    theirs.send(error)
                os._exit(0)
            finally:
                os._exit(1)
        theirs.close()
        self.process = psutil.Process(child)

    def result(self) -> _Result:
        """Waits for what the work returns or raises."""
        try:
            answer: _Result | BaseException = self.connection.recv()
        except (EOFError, OSError):
            raise EndedEarlyError(f"the model ended early: {cause_of_death(self.wait())}") from None
        self.wait()
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def wait(self) -> int:
        """Gives its status, which is negative for a signal. psutil keeps it for later calls."""
        return cast("int", self.process.wait())

    def close(self) -> None:
        self.connection.close()
        _end([self.process])


def in_a_child(work: Callable[[], _Result]) -> _Result:
    """Python sees a signal only between calls into the model, and one recovery can take very long.

    So such work is done in a copy of this process, which can be killed.
    """
    with closing(Child(work)) as child:
        return child.result()


def side_by_side(works: Sequence[Callable[[], _Result]], at_once: int) -> list[_Result]:
    """Their results, in order. The first to raise an error ends them all."""
    if min(at_once, len(works)) <= 1:
        return [work() for work in works]

    def in_row(row: int, work: Callable[[], _Result]) -> _Result:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # This process tells it when to end.
        use_row(row)
        return work()

    waiting, results = deque(enumerate(works)), {}
    rows: dict[int, tuple[int, Child[_Result]]] = {}
    with termination_unwinds(), ExitStack() as stack:
        stack.callback(lambda: _end([child.process for _, child in rows.values()]))
        while waiting or rows:
            for row in (row for row in range(at_once) if waiting and row not in rows):
                number, work = waiting.popleft()
                rows[row] = number, Child(partial(in_row, row, work), if_orphaned=signal.SIGTERM)
            ready = wait([child.connection for _, child in rows.values()])
            for row, (number, child) in list(rows.items()):
                if child.connection in ready:
                    results[number] = child.result()
                    rows.pop(row)[1].close()
    return [results[number] for number in range(len(works))]


def cause_of_death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "its process was killed by SIGKILL, as happens when the computer runs out of memory"
    how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
    return f"its process ended with {how}"


def end_descendants() -> None:
    """Ends all children, and the orphans that they leave. A run gets the time to end its sst."""
    deadline = time.monotonic() + SECONDS_TO_TIDY + 0.1
    with suppress(ChildProcessError):
        while True:
            # This raises once there is no child, and spares psutil a look at every process.
            os.waitpid(-1, os.WNOHANG)
            _end(psutil.Process().children(), max(deadline - time.monotonic(), 0))


def _end(processes: Sequence[psutil.Process], seconds: float = SECONDS_TO_TIDY) -> None:
    """Gives them so long to tidy up, and then kills them. Returns once all are reaped."""
    for number, patience in ((signal.SIGTERM, seconds), (signal.SIGKILL, None)):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        _, processes = psutil.wait_procs(processes, patience)


def adopt_orphans() -> None:
    """A descendant whose parent has gone then becomes this process's child, which it can end."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def end_with_parent(parent: int, number: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, number)
    if os.getppid() != parent:
        os._exit(1)


def _prctl(option: int, value: int) -> None:
    """Neither the standard library nor psutil has it."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))
