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
from typing import Any, NoReturn, TypeVar

from secnvm.system.interrupts import adopt_orphans, end_descendants, end_with_parent, own_children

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
                end_descendants([program.pid])
                raise _AbandonedError
            for orphan in own_children() - {program.pid, helper}:
                os.waitpid(orphan, os.WNOHANG)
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
    ours, theirs = Pipe()
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, _AWAITED)
    try:
        if (keeper := os.fork()) == 0:
            ours.close()
            _keep(partial(work, Keeper(theirs, blocked)), theirs, drafts)
        theirs.close()
        try:
            _pass_signals(keeper, until=ours.poll)
            result: _Result | Exception = ours.recv()
        except EOFError:
            raise RuntimeError("no trace was kept: the recording's process was killed") from None
        finally:
            ours.close()
            os.waitpid(keeper, 0)
        while signal.sigtimedwait(_PASSED_ON, 0):
            pass
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    if isinstance(result, Exception):
        raise result
    return result


def _keep(work: Callable[[], object], secnvm: Connection, drafts: Path) -> NoReturn:
    try:
        adopt_orphans()
        with suppress(OSError):  # So that it outlives `killall -9 secnvm`.
            Path("/proc/self/comm").write_text("keeper")
        try:
            result = work()
        except Exception as error:
            result = error
        try:
            secnvm.send(result)
        except OSError:
            end_descendants([])
            shutil.rmtree(drafts, ignore_errors=True)
    finally:
        os._exit(0)


def _pass_signals(child: int, until: Callable[[], bool]) -> None:
    """As a shell does, leaves it to the program whether a signal ends it."""
    while not until():
        received = signal.sigtimedwait(_AWAITED, _POLL_SECONDS)
        # What the terminal sends has reached the program already.
        if received and received.si_signo in _PASSED_ON and received.si_code != _SENT_BY_KERNEL:
            os.kill(child, received.si_signo)
