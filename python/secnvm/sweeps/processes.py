"""Sees to it that nothing which a run has started outlives it. Linux alone allows all of this."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from secnvm.interrupts import SECONDS_TO_TIDY, end_children, prctl

_PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """An sst whose run was killed then becomes this process's child, which it can end."""
    prctl(_PR_SET_CHILD_SUBREAPER, 1)


def end_descendants(children: list[int]) -> None:
    """Ends them and the orphans that they leave. A run gets the time to end its own sst first."""
    end_children(children, SECONDS_TO_TIDY + 0.1, _children)


def cause_of_death(status: int, log: Path) -> str:
    """`status` is as subprocess gives it, and `log` holds the process's standard error."""
    if status == -signal.SIGKILL:
        return "its process was killed by SIGKILL, as happens when the host runs out of memory"
    how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
    last_words = []
    with suppress(OSError):
        last_words = log.read_text(errors="replace").strip().splitlines()[-1:]
    return ": ".join([f"its process ended with {how}", *last_words])


def _children() -> set[int]:
    with suppress(OSError):
        return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))
    return set()
