"""Workers on this computer's cores. They start when there is work for them.

The standard pools will not do. When a worker is killed, ProcessPoolExecutor fails every task and
multiprocessing.Pool waits for ever, and a new interpreter of theirs runs the caller's script again.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Pipe, wait
from pathlib import Path

from secnvm.configuration import plugins
from secnvm.sweeps.launcher import environment_of_a_run
from secnvm.sweeps.tasks import Reply, Task
from secnvm.sweeps.worker import LOG, reply_for_the_dead
from secnvm.system.cores import CRASH_WORKERS, usable_cores

_SECONDS_TO_STOP = 0.8
# A new interpreter, since a fork would carry along the caller's threads, memory and MPI.
_PROGRAM = """\
import sys; sys.path[:] = sys.argv[3:]
from secnvm.sweeps.worker import serve; serve(int(sys.argv[1]), sys.argv[2])"""


class Pool:
    def __init__(self, size: int | None) -> None:
        """Without a size, it runs as many tasks as give each of their ranks a core."""
        self._size = size
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Task] = {}

    def has_room(self, task: Task) -> bool:
        if self._size is not None:
            return len(self._busy) < self._size
        ranks = sum(each.job.engine.ranks for each in (task, *self._busy.values()))
        return not self._busy or ranks <= usable_cores()

    def start(self, task: Task) -> None:
        for dead in [worker for worker in self._idle if worker.process.poll() is not None]:
            self._idle.remove(dead)
            dead.dismiss()
        worker = self._idle.pop() if self._idle else _Worker()
        self._busy[worker] = task
        with suppress(ConnectionError):  # collect() finds it dead.
            worker.connection.send(task)

    def collect(self, seconds: float) -> list[Reply]:
        ready = wait([worker.connection for worker in self._busy], seconds)
        return [self._reply(worker) for worker in list(self._busy) if worker.connection in ready]

    def close(self) -> None:
        workers = [*self._idle, *self._busy]
        for worker in workers:
            worker.connection.close()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for worker in workers:
            worker.dismiss(deadline - time.monotonic())

    def _reply(self, worker: "_Worker") -> Reply:
        try:
            reply: Reply = worker.connection.recv()
            self._idle.append(worker)
        except (EOFError, OSError):
            reply = reply_for_the_dead(self._busy[worker], worker.process.wait(), worker.scratch)
            worker.dismiss()
        del self._busy[worker]
        return reply


class _Worker:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        self.scratch = Path(tempfile.mkdtemp(prefix="secnvm-"))
        arguments = [str(theirs.fileno()), str(self.scratch), *map(str, sys.path)]
        own = {"TMPDIR": str(self.scratch), plugins.VARIABLE: ""}  # A task names its plug-ins.
        own[CRASH_WORKERS] = "1"  # The other cores have tasks of their own.
        try:
            with theirs, (self.scratch / LOG).open("ab") as log:
                # In its own session it outlives a signal to the group, and can clean up.
                self.process = subprocess.Popen(
                    [sys.executable, "-c", _PROGRAM, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=log,
                    pass_fds=[theirs.fileno()],
                    env=environment_of_a_run() | own,
                    start_new_session=True,
                )
        except BaseException:
            shutil.rmtree(self.scratch, ignore_errors=True)
            raise

    def dismiss(self, seconds: float = 0) -> None:
        self.connection.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)
