"""The lengths at which a warm-up pauses to be judged, four to each doubling.

Every warm-up pauses at all that it passes, so one that goes on from a stored state is the same as
one that never stopped. Each is a multiple of warmup_grain (elements/cpu/workloads/workload.h).
"""

from collections.abc import Iterator
from itertools import count, takewhile

FILL = 0  # A structure is filled before the first operation.
_FIRST = 1024
JUDGED = 2 * _FIRST  # The first that has two spans behind it.


def rungs() -> Iterator[int]:
    yield FILL
    yield from (
        quarters * (_FIRST // 4) << doublings for doublings in count() for quarters in (4, 5, 6, 7)
    )


def stops(length: int) -> list[int]:
    """Where a warm-up of this length pauses, and where it ends."""
    return [*takewhile(lambda rung: rung < length, rungs()), length]
