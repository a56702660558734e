"""Whether a run's batches show it still drifting, or are too few or too small to tell."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import fmean

from secnvm.running.batches import FEWEST_BATCHES, Batches, has_enough, placement_rows
from secnvm.running.drift import Drift

_WATCHED = {"time_ns": "time per operation", "nvm.writes.total": "NVM writes per operation"}
_FEWEST_OPERATIONS = 1000
_LEAST_CHANGE = 0.03
# Strict, since neighbours that are alike understate the noise, and a comparison has dozens of runs.
_STANDARD_ERRORS = 6

_Points = Sequence[tuple[float, float]]


def drift_in(batches: Batches) -> list[Drift]:
    if not has_enough(batches) or sum(batches["operations"]) < _FEWEST_OPERATIONS:
        text = f"the run is too short to judge, which takes {_FEWEST_OPERATIONS:,} operations"
        return [Drift("length", None, f"{text} in {FEWEST_BATCHES} batches")]
    changes = {what: _change(batches, name) for name, what in _WATCHED.items()}
    return [_trend(what, change) for what, change in changes.items() if abs(change) > _LEAST_CHANGE]


def _trend(what: str, change: float) -> Drift:
    verb = "rose" if change > 0 else "fell"
    return Drift(what, change, f"{what} {verb} by {abs(change):.0%} of its mean during the run")


def _change(batches: Batches, name: str) -> float:
    """A fitted line's rise from start to end, over its mean; 0 unless it is beyond the noise."""
    placements = list(
        dict.fromkeys(tuple(_rates(batches, name, rows)) for rows in placement_rows(batches))
    )
    rates = [rate for points in placements for _, rate in points]
    centred = [_centred(points) for points in placements]
    spread = sum(x * x for points in centred for x, _ in points)
    slope = sum(x * y for points in centred for x, y in points) / spread
    # The noise is taken from neighbours, since a curve or a step lies far from any line.
    steps = [
        (y - last_y) - slope * (x - last_x)
        for points in centred
        for (last_x, last_y), (x, y) in pairwise(points)
    ]
    error = math.sqrt(fmean(step**2 for step in steps) / 2 / spread)
    return slope / fmean(rates) if abs(slope) > _STANDARD_ERRORS * error else 0


def _rates(batches: Batches, name: str, rows: Sequence[int]) -> _Points:
    """Each batch's middle, from 0 to 1, and its rate. The last is left out: it has the drain, and
    cores that have finished."""
    sizes = [batches["operations"][row] for row in rows]
    return [
        ((end - size / 2) / sum(sizes), batches[name][row] / size)
        for row, size, end in zip(rows[:-1], sizes, accumulate(sizes), strict=False)
    ]


def _centred(points: _Points) -> _Points:
    mean_x, mean_y = (sum(values) / len(points) for values in zip(*points, strict=True))
    return [(x - mean_x, y - mean_y) for x, y in points]
