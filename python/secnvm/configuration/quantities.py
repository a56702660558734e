"""Quantities as plain numbers, spelled as the model reads them, for stock SST components and for
the axes of pictures. The model itself cannot be asked from inside sst's interpreter."""

import re
from decimal import Decimal
from fractions import Fraction

from secnvm.configuration.catalog import PARAMETERS
from secnvm.configuration.config import Config
from secnvm.errors import InputError, quoted

_BYTES = {"": 1, "b": 1, "bytes": 1} | {
    prefix + ending: 1024**power
    for power, prefix in enumerate("kmgt", 1)
    for ending in ("", "b", "ib")
}
_HERTZ = {"hz": 1, "khz": 10**3, "mhz": 10**6, "ghz": 10**9}
_PICOSECONDS = {"ps": 1, "ns": 10**3, "us": 10**6, "µs": 10**6, "ms": 10**9, "s": 10**12}
_QUANTITY = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)\s*(\D*)")


def magnitudes(texts: list[str]) -> list[float] | None:
    """The quantities in one unit, or None if they have none in common, as 40cycles and 20ns."""
    parts = [found for text in texts if (found := _QUANTITY.fullmatch(text.strip().lower()))]
    if len(parts) < len(texts):
        return None
    for units in (_BYTES, _HERTZ, _PICOSECONDS, {"cycle": 1, "cycles": 1}, {"%": 1}):
        if all(part[2] in units for part in parts):
            return [float(part[1]) * units[part[2]] for part in parts]
    return None


def doubled(text: str) -> str:
    return _QUANTITY.sub(lambda parts: f"{2 * Decimal(parts[1])}{parts[2]}", text)


def size_bytes(config: Config, key: str) -> int:
    return _quantity(config, key, _BYTES)


def count(config: Config, key: str) -> int:
    return _quantity(config, key, {"": 1})


def cycle_ps(config: Config) -> int:
    """A cycle of the cores, to the nearest picosecond."""
    hertz = _quantity(config, "core.frequency", _HERTZ)
    return (_PICOSECONDS["s"] + hertz // 2) // hertz


def cycles(config: Config, key: str) -> int:
    """A duration in cycles of the cores, rounded up."""
    cycle = cycle_ps(config)
    return -(-_quantity(config, key, _PICOSECONDS | {"cycle": cycle, "cycles": cycle}) // cycle)


def _quantity(config: Config, key: str, units: dict[str, int]) -> int:
    parts = _QUANTITY.fullmatch(config[key].strip().lower())
    value = Fraction(parts[1]) * units[parts[2]] if parts and parts[2] in units else None
    if value is None or value.denominator != 1:
        raise InputError(f"{key} = {quoted(config[key])}: expected {PARAMETERS[key]['allowed']}")
    if value == 0:
        raise InputError(f"{key} = {quoted(config[key])}: SST's stock components need more than 0")
    return int(value)
