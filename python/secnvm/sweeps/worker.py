"""A worker's process. It forks for each task, so that a run's memory, and its death, are its own.

It stops when its connection closes, which happens however the sweep ends.
"""

import os
import shutil
import signal
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import NoReturn

from secnvm.configuration.catalog import load_plugins
from secnvm.errors import InputError
from secnvm.sweeps.identity import Identifier
from secnvm.sweeps.processes import cause_of_death
from secnvm.sweeps.tasks import Reply, Task
from secnvm.system.interrupts import adopt_orphans, end_descendants, end_with_parent

LOG = "stderr"


def serve(descriptor: int, scratch: str) -> None:
    """`scratch` is this worker's TMPDIR."""
    os.set_inheritable(descriptor, False)
    sweep = Connection(descriptor)
    signal.signal(signal.SIGTERM, _leave)
    adopt_orphans()
    try:
        with suppress(EOFError, ConnectionError):
            while True:
                task = sweep.recv()
                reply = _if_changed(task) or _supervise(task, sweep, Path(scratch))
                sweep.send(_if_changed(task) or reply)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _leave(number: int, _frame: object) -> NoReturn:
    signal.signal(number, signal.SIG_IGN)
    raise SystemExit(128 + number)


def _if_changed(task: Task) -> Reply | None:
    """A result must not be stored under the digest of files that it did not come from."""
    try:
        load_plugins(task.plugins)
        identity = Identifier()(task.job)
    except InputError as error:
        return Reply(task.identity, None, str(error))
    if identity == task.identity:
        return None
    what = "an input file" if identity.inputs != task.identity.inputs else "the model"
    reason = f"{what} has changed since the sweep started, or is different on this computer"
    return Reply(task.identity, None, reason)


def _supervise(task: Task, sweep: Connection, scratch: Path) -> Reply:
    answer, writer = Pipe(duplex=False)
    worker = os.getpid()
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            end_with_parent(worker)
            sweep.close()
            writer.send(_perform(task))
        finally:
            os._exit(0)
    running = [child]
    try:
        writer.close()
        if sweep in wait([sweep, answer]):
            raise EOFError
        reply: Reply | None = None
        with suppress(EOFError, OSError):
            reply = answer.recv()
        status = os.waitstatus_to_exitcode(os.waitpid(running.pop(), 0)[1])
        return reply or Reply(task.identity, None, cause_of_death(status, scratch / LOG))
    finally:
        answer.close()
        end_descendants(running)
        _clear(scratch)


def _perform(task: Task) -> Reply:
    try:
        return Reply(task.identity, task.job.perform())
    except MemoryError:
        return Reply(task.identity, None, "the computer ran out of memory")
    except SystemExit:
        return Reply(task.identity, None, "its process was told to end")
    except (InputError, RuntimeError, OSError) as error:
        return Reply(task.identity, None, str(error))
    except Exception as error:
        return Reply(task.identity, None, f"{type(error).__name__}: {error}")


def _clear(scratch: Path) -> None:
    """A run that was killed has left its journals behind, and they can be large."""
    with suppress(OSError):
        for folder in scratch.glob("*/"):
            shutil.rmtree(folder, ignore_errors=True)
        os.truncate(scratch / LOG, 0)
