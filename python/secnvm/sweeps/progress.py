"""A sweep's progress on standard error: a bar on a terminal, and a line a minute in a log."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from secnvm.sweeps.jobs import run_in
from secnvm.sweeps.tasks import Reply
from secnvm.system.progress import on_a_terminal

_LAYOUT = "{n_fmt}/{total_fmt} runs |{bar}| {elapsed} so far, {remaining} left{postfix}"
_SECONDS_BETWEEN_LINES = 60


@contextmanager
def progress_bar(total: int, notes: Sequence[str]) -> Iterator[Callable[[Sequence[Reply]], None]]:
    """Gives a function to call with the replies that have just come in."""
    if not total or not on_a_terminal():
        yield _Log(total).advance
        return

    from tqdm import tqdm

    for note in notes:
        print(note, file=sys.stderr)
    failed = 0
    # Runs differ widely in length, so the estimate is from all of them and not the last few.
    with tqdm(total=total, bar_format=_LAYOUT, leave=False, smoothing=0, miniters=0) as bar:

        def advance(replies: Sequence[Reply]) -> None:
            nonlocal failed
            failed += _failures(replies)
            bar.set_postfix_str(f"{failed} failed" if failed else "", refresh=False)
            bar.update(len(replies))

        yield advance


class _Log:
    def __init__(self, total: int) -> None:
        self._total, self._done, self._failed = total, 0, 0
        self._start = self._last_line = monotonic()

    def advance(self, replies: Sequence[Reply]) -> None:
        self._done += len(replies)
        self._failed += _failures(replies)
        now = monotonic()
        if not replies or now < self._last_line + _SECONDS_BETWEEN_LINES or not sys.stderr:
            return
        self._last_line = now
        left = timedelta(seconds=round((now - self._start) * (self._total / self._done - 1)))
        counts = f"{self._done}/{self._total} runs, {self._failed} failed"
        print(f"secnvm: {counts}, about {left} left", file=sys.stderr, flush=True)


def _failures(replies: Sequence[Reply]) -> int:
    return sum(not each.result or bool(run_in(each.result).get("failure")) for each in replies)
