"""Student's t distribution, from the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4."""

import math
from functools import cache

_CONFIDENCE = 0.95
_MOST_DEGREES = 500  # More would lower the 95% value by under 0.3%.


def critical_value(degrees: float) -> float:
    """The t that is exceeded, in either direction, once in twenty times."""
    return _critical_value(max(1, round(min(degrees, _MOST_DEGREES))))


@cache
def _critical_value(degrees: int) -> float:
    low, high = 0.0, math.pi / 2
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, degrees) < _CONFIDENCE else (low, middle)
    return math.sqrt(degrees) * math.tan(low)


def _within(angle: float, degrees: int) -> float:
    """The probability that |t| is below sqrt(degrees) * tan(angle)."""
    odd, cosine = degrees % 2, math.cos(angle)
    term, series = cosine**odd, 0.0
    for power in range(odd, degrees - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series
