"""A line on standard error that shows a run is alive, if that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

_QUIET_SECONDS = 0.5

_Item = TypeVar("_Item")


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the simulated time, in picoseconds."""
    if not on_a_terminal():
        yield lambda _now_ps: None
        return

    from tqdm import tqdm

    layout = "{desc}: {n:.3f} ms simulated in {elapsed}"
    with tqdm(desc=label, bar_format=layout, leave=False, delay=_QUIET_SECONDS) as line:

        def show(now_ps: int) -> None:
            line.update(now_ps / 1e9 - line.n)

        yield show


def counted(items: Sequence[_Item], label: str) -> Iterable[_Item]:
    """The items, with a bar that shows how many are done."""
    if not on_a_terminal():
        return items

    from tqdm import tqdm

    return tqdm(items, desc=label, unit="", leave=False, delay=_QUIET_SECONDS)


def on_a_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()
