"""Says why a run's process ended without a result."""

import signal
from contextlib import suppress
from pathlib import Path


def cause_of_death(status: int, log: Path) -> str:
    """`status` is as subprocess gives it, and `log` holds the process's standard error."""
    if status == -signal.SIGKILL:
        return "its process was killed by SIGKILL, as happens when the host runs out of memory"
    how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
    last_words = []
    with suppress(OSError):
        last_words = log.read_text(errors="replace").strip().splitlines()[-1:]
    return ": ".join([f"its process ended with {how}", *last_words])
