"""Reads what elements/base/timeline/unit_log.cc writes."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from secnvm.errors import InputError

_TITLE = "secnvm timeline log 2\n"
_BYTES_AT_A_TIME = 1 << 14


class Event(NamedTuple):
    time: int  # In picoseconds.
    unit: str
    verb: str
    words: list[str]


def read_log(unit: str, path: Path) -> Iterator[Event]:
    lines = _lines(path)
    if next(lines, None) != _TITLE:
        raise InputError("the model's library is from another version of secnvm: build it again")
    for line in lines:
        time, verb, *words = line.removesuffix("\n").split("\t")
        yield Event(int(time), unit, verb, words)


def _lines(path: Path) -> Iterator[str]:
    # The logs are read side by side, and there may be more than a process can have open.
    position = 0
    while True:
        with path.open("rb") as log:
            log.seek(position)
            lines = log.readlines(_BYTES_AT_A_TIME)
            position = log.tell()
        if not lines:
            return
        yield from map(bytes.decode, lines)
