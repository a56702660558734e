"""Makes Ctrl-C and `kill` stop a command in order."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS_TO_TIDY = 0.3  # For a child, between SIGTERM and SIGKILL.


@contextmanager
def termination_unwinds() -> Iterator[None]:
    """Makes `kill` and a closed terminal clean up as Ctrl-C does."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [
        number
        for number in (signal.SIGTERM, signal.SIGHUP)
        if in_main_thread and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
