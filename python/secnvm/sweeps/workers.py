"""Chooses between this computer's cores and the ranks of an MPI job."""

from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from secnvm.errors import InputError, require_count
from secnvm.sweeps.cluster import Cluster, follow, join
from secnvm.sweeps.launcher import launched_as
from secnvm.sweeps.pool import Pool
from secnvm.sweeps.tasks import Workers
from secnvm.system.interrupts import termination_unwinds

_MOST_JOBS = 1024

_Result = TypeVar("_Result")


def with_workers(lead: Callable[[Workers], _Result], jobs: int | None = None) -> _Result | None:
    """Calls `lead` once, with `jobs` workers on each rank, and stops them however it ends.

    Under mpirun the first rank calls it. The others work for that one, and then give None.
    """
    rank, size = launched_as() or (0, 1)
    try:
        if jobs is not None:
            require_count("jobs", jobs, 1, _MOST_JOBS)
        ranks = join(size) if size > 1 else None
    except InputError:
        if rank == 0:
            raise
        return None
    if ranks is None:
        with termination_unwinds(), closing(Pool(jobs)) as pool:
            return lead(pool)
    if ranks.Get_rank() == 0:
        with closing(Cluster(ranks, jobs or 1)) as cluster:
            return lead(cluster)
    follow(ranks, jobs or 1)
    return None
