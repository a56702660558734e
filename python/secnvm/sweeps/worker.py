"""A worker's process. It forks for each task, so that a run's memory, and its death, are its own.

It stops when its connection closes, which happens however the sweep ends.
"""

import os
import shutil
import signal
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import NoReturn

from secnvm.configuration.catalog import load_plugins
from secnvm.errors import InputError
from secnvm.sweeps.identity import Identifier
from secnvm.sweeps.tasks import Reply, Task
from secnvm.system.processes import (
    Child,
    EndedEarlyError,
    adopt_orphans,
    cause_of_death,
    end_descendants,
)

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
    def work() -> Reply:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        sweep.close()
        return _perform(task)

    run = Child(work, if_orphaned=signal.SIGTERM)  # Which lets it end its sst.
    try:
        if sweep in wait([sweep, run.connection]):
            raise EOFError
        return run.result()
    except EndedEarlyError:
        return reply_for_the_dead(task, run.wait(), scratch)
    finally:
        run.connection.close()
        end_descendants()
        _clear(scratch)


def reply_for_the_dead(task: Task, status: int, scratch: Path) -> Reply:
    last_words = []
    with suppress(OSError):
        last_words = (scratch / LOG).read_text(errors="replace").strip().splitlines()[-1:]
    return Reply(task.identity, None, ": ".join([cause_of_death(status), *last_words]))


def _perform(task: Task) -> Reply:
    try:
        return Reply(task.identity, task.job.perform())
    except MemoryError:
        return Reply(task.identity, None, "the computer ran out of memory")
    except (SystemExit, KeyboardInterrupt):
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
