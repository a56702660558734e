"""How many of this computer's cores a command may use."""

import os
import sys
from contextlib import suppress

from secnvm.errors import require_count

CRASH_WORKERS = "SECNVM_CRASH_WORKERS"
_MOST_WORKERS = 512  # Each holds a file descriptor, of which 1,024 are usual.


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def crash_workers() -> int:
    """The processes that may share the points of one exploration."""
    text = os.environ.get(CRASH_WORKERS, "").strip()
    if not text:
        return min(usable_cores(), _MOST_WORKERS)
    workers: int | str = text
    with suppress(ValueError):
        workers = int(text)
    require_count(CRASH_WORKERS, workers, 1, _MOST_WORKERS)
    return int(workers)
