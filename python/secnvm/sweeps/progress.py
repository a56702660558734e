"""A bar on standard error with the time left, if that is a terminal."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from secnvm.sweeps.jobs import run_in
from secnvm.sweeps.tasks import Reply
from secnvm.system.progress import on_a_terminal

_LAYOUT = "{n_fmt}/{total_fmt} runs |{bar}| {elapsed} so far, {remaining} left{postfix}"


@contextmanager
def progress_bar(total: int, notes: Sequence[str]) -> Iterator[Callable[[Sequence[Reply]], None]]:
    """Gives a function to call with the replies that have just come in."""
    if not total or not on_a_terminal():
        yield lambda _replies: None
        return

    from tqdm import tqdm

    for note in notes:
        print(note, file=sys.stderr)
    failed = 0
    # Runs differ widely in length, so the estimate is from all of them and not the last few.
    with tqdm(total=total, bar_format=_LAYOUT, leave=False, smoothing=0, miniters=0) as bar:

        def advance(replies: Sequence[Reply]) -> None:
            nonlocal failed
            failed += sum(
                not each.result or bool(run_in(each.result).get("failure")) for each in replies
            )
            bar.set_postfix_str(f"{failed} failed" if failed else "", refresh=False)
            bar.update(len(replies))

        yield advance
