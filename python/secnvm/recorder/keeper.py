"""Keeps a recording in a process of its own, which ends it if secnvm is killed.

A process that gets `kill -9` cannot tidy up, and the kernel would tell only its direct children.
"""

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, TypeVar

from secnvm.system.processes import (
    Child,
    EndedEarlyError,
    adopt_orphans,
    end_descendants,
    end_with_parent,
)

_PASSED_ON = {signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP}
_AWAITED = {*_PASSED_ON, signal.SIGCHLD}
_SENT_BY_KERNEL = 0x80
_POLL_SECONDS = 0.2

_Result = TypeVar("_Result")


class Keeper:
    """What the work in the keeper's process runs its program with."""

    def __init__(self, secnvm: Connection, blocked: set[int | signal.Signals]) -> None:
        self._secnvm, self._blocked = secnvm, blocked

    def run(self, command: Sequence[str | Path], helper: int, **options: Any) -> int:
        """Gives the program's status. `helper` is another child, which the caller waits for."""
        prepare = partial(self._prepare, os.getpid())
        program = subprocess.Popen(command, preexec_fn=prepare, **options)

        def has_ended() -> bool:
            if self._secnvm.poll():  # It sends nothing, so its end has closed.
                end_descendants()
                raise _AbandonedError
            _reap_all_but({program.pid, helper})
            return program.poll() is not None

        _pass_signals(program.pid, until=has_ended)
        return program.wait()

    def _prepare(self, keeper: int) -> None:
        end_with_parent(keeper, signal.SIGKILL)
        signal.pthread_sigmask(signal.SIG_SETMASK, self._blocked)


class _AbandonedError(Exception):
    """secnvm has gone."""


def kept(work: Callable[[Keeper], _Result], drafts: Path) -> _Result:
    """Calls `work` in the keeper. If secnvm ends first, so does all the rest, and `drafts` goes."""
    theirs, ours = Pipe(duplex=False)

    def keep() -> _Result:
        ours.close()
        adopt_orphans()
        with suppress(OSError):  # So that it outlives `killall -9 secnvm`.
            Path("/proc/self/comm").write_text("keeper")
        try:
            return work(Keeper(theirs, blocked))
        finally:
            if theirs.poll():
                end_descendants()
                shutil.rmtree(drafts, ignore_errors=True)

    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    try:
        keeper = Child(keep, if_orphaned=0)
        try:
            with ours, theirs, keeper.connection:
                _pass_signals(keeper.process.pid, until=keeper.connection.poll)
                return keeper.result()
        finally:
            keeper.wait()
    except EndedEarlyError:
        raise RuntimeError("no trace was kept: the recording's process was killed") from None
    finally:
        while signal.sigtimedwait(_PASSED_ON, 0):
            pass
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _reap_all_but(awaited: set[int]) -> None:
    look = os.WEXITED | os.WNOHANG | os.WNOWAIT
    while (ended := os.waitid(os.P_ALL, 0, look)) and ended.si_pid not in awaited:
        os.waitpid(ended.si_pid, 0)


def _pass_signals(child: int, until: Callable[[], bool]) -> None:
    """As a shell does, leaves it to the program whether a signal ends it."""
    while not until():
        received = signal.sigtimedwait(_AWAITED, _POLL_SECONDS)
        # What the terminal sends has reached the program already. A handler is not told who sent.
        if received and received.si_signo in _PASSED_ON and received.si_code != _SENT_BY_KERNEL:
            os.kill(child, received.si_signo)
