"""Quantities as plain numbers. The model reads them, and refuses a key's bad value."""

from functools import lru_cache

from secnvm.configuration.model import ask, canonical
from secnvm.configuration.settings import Config

_CLOCK = "core.frequency"


def magnitudes(texts: list[str]) -> list[float] | None:
    """The quantities in one unit, or None if they have none in common, as 40cycles and 20ns."""
    found = [ask("quantity", text.encode(errors="replace")) for text in texts]
    shared = [unit for first in found[:1] for unit in first if all(unit in its for its in found)]
    return [its[shared[0]] for its in found] if shared else None


def picoseconds(text: str) -> int:
    return int(ask("quantity", text)["time"])


def size_bytes(config: Config, key: str) -> int:
    return _amounts(key, config[key])["size"]


def whole_number(config: Config, key: str) -> int:
    return _amounts(key, config[key])["count"]


def cycle_ps(config: Config) -> int:
    """A cycle of the cores, to the nearest picosecond."""
    hertz = _amounts(_CLOCK, config[_CLOCK])["frequency"]
    return (10**12 + hertz // 2) // hertz


def cycles(config: Config, key: str) -> int:
    """A duration in cycles of the cores, rounded up."""
    amounts = _amounts(key, config[key], (_CLOCK, config[_CLOCK]))
    return amounts["cycles"] if "cycles" in amounts else -(-amounts["time"] // cycle_ps(config))


@lru_cache(maxsize=4096)  # A sweep asks the same for each of its runs.
def _amounts(key: str, text: str, *others: tuple[str, str]) -> dict[str, int]:
    """The value in each dimension that it can have."""
    return dict(ask("quantity", canonical({key: text, **dict(others)})[key]))
