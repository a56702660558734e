"""Workers on every rank of an MPI job. The first rank deals out the tasks, and works too.

MPI spins while it waits, on a core that a worker needs, so every rank polls instead.

A run on several ranks of SST is an MPI job of its own, on its worker's node. So each rank of the
sweep needs that many cores, or `--bind-to none`.
"""

import traceback
from typing import Any

from secnvm.errors import InputError
from secnvm.sweeps.pool import Pool
from secnvm.sweeps.tasks import Reply, Task

_POLL_SECONDS = 0.005
_OWN_FAULT = 3


def join(size: int) -> Any:
    """A communicator of the sweep's own, over the `size` ranks that were launched."""
    try:
        from mpi4py import MPI
    except (ImportError, RuntimeError) as error:
        raise InputError(
            f"a sweep on {size} MPI ranks needs mpi4py (pip install mpi4py), which cannot be "
            f"loaded: {str(error).splitlines()[0]}. Without mpirun, a sweep uses all local cores"
        ) from None
    if MPI.COMM_WORLD.Get_size() != size:
        raise InputError(
            f"{size} ranks were started, but mpi4py sees {MPI.COMM_WORLD.Get_size()}: "
            "use the mpirun of the MPI that mpi4py is built for"
        )
    return MPI.COMM_WORLD.Dup()


class Cluster:
    """The first rank's view. None, in either direction, is the last message."""

    def __init__(self, ranks: Any, workers_per_rank: int) -> None:
        self._ranks = ranks
        self._local = Pool(workers_per_rank)
        self._others = range(1, ranks.Get_size())
        self._free = list(self._others) * workers_per_rank
        self._sending: list[Any] = []

    def has_room(self, task: Task) -> bool:
        return bool(self._free) or self._local.has_room(task)

    def start(self, task: Task) -> None:
        if self._local.has_room(task):
            self._local.start(task)
        else:
            # Two ranks that both blocked in a send would wait for each other.
            self._sending.append(self._ranks.isend(task, self._free.pop(0)))

    def collect(self, seconds: float) -> list[Reply]:
        replies = self._local.collect(min(seconds, _POLL_SECONDS))
        self._sending = [request for request in self._sending if not request.Test()]
        while self._ranks.iprobe():
            rank, reply = self._ranks.recv()
            self._free.append(rank)
            replies.append(reply)
        return replies

    def close(self) -> None:
        self._sending += [self._ranks.isend(None, rank) for rank in self._others]
        self._local.close()
        for rank in self._others:
            while self._ranks.recv(source=rank) is not None:
                pass
        for request in self._sending:
            request.Wait()
        self._ranks.Free()


def follow(ranks: Any, workers: int) -> None:
    """What each of the other ranks does, until the first one has finished."""
    pool = Pool(workers)
    try:
        while True:
            for reply in pool.collect(_POLL_SECONDS):
                ranks.send((ranks.Get_rank(), reply), 0)
            if ranks.iprobe(source=0):
                if (task := ranks.recv(source=0)) is None:
                    break
                pool.start(task)
    except BaseException:
        # The first rank would wait for this one's replies for ever.
        traceback.print_exc(limit=0)
        pool.close()
        ranks.Abort(_OWN_FAULT)
    pool.close()
    ranks.send(None, 0)
    ranks.Free()
