"""Sees to it that nothing which a run has started outlives it. Linux alone allows all of this."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

from secnvm.interrupts import prctl

_PR_SET_CHILD_SUBREAPER = 36
_SECONDS_TO_TIDY = 0.4
_POLL_SECONDS = 0.005


def adopt_orphans() -> None:
    """An sst whose run was killed then becomes this process's child, which it can end."""
    prctl(_PR_SET_CHILD_SUBREAPER, 1)


def end_children(known: list[int]) -> None:
    """Gives them a moment to tidy up, and then kills them and all that they have started."""
    deadline = time.monotonic() + _SECONDS_TO_TIDY
    asked: set[int] = set()
    living = set(known)
    while living := living | _children():
        late = time.monotonic() > deadline
        for child in living if late else living - asked:
            os.kill(child, signal.SIGKILL if late else signal.SIGTERM)
        asked |= living
        time.sleep(_POLL_SECONDS)
        living = {child for child in living if os.waitpid(child, os.WNOHANG)[0] == 0}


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
