"""The numbers that are drawn. Whatever depends on a run that failed, or is absent, is None.

A ratio sets a run against the baseline's with the same workload, seed and varied keys. Over seeds
and workloads, ratios take the geometric mean. Statistics in their own units take the arithmetic
mean, and so do stacked parts, so that they add up. A stack's whisker is its total's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from secnvm.pictures.grid import Grid, Place, Point, Run
from secnvm.pictures.scales import MeanKind, mean_of, present
from secnvm.running.intervals import around, around_ratio, noise_of, noise_of_ratio
from secnvm.running.noise import Noise, across_seeds, from_margin, weighted
from secnvm.running.per_core import for_like_work
from secnvm.running.results import RECOVERY_COSTS

_FINDINGS = ("crash.", "recovery.", "attack.")  # These are not measured over a run's batches.


class Estimate(NamedTuple):
    value: float | None
    interval: tuple[float, float] | None = None  # At 95%.
    unsteady: bool = False
    seeds: int = 0  # The most that differ, on any of its workloads.


@dataclass(frozen=True)
class Measure:
    """A statistic as it is, or divided by the baseline's at the same workload, point and seed."""

    name: str  # For its files.
    title: str
    label: str
    statistic: str
    baseline: str | None = None
    inverse: bool = False  # The baseline's divided by the scheme's, as for a speed-up.
    divisor: str | None = None  # The baseline's statistic, if it is another: a whole of parts.
    count: str | None = None  # For a mean, how many it is of. A mean of none is missing, not 0.
    lack: str = "had no such request"  # What a `count` of 0 says about a run.
    per_unit: float = 1  # How many of the statistic's units make one of the label's.

    @property
    def mean(self) -> MeanKind:
        """Only arithmetic means of parts add up to the mean of their whole."""
        return "geometric" if self.baseline and not self.divisor else "arithmetic"

    @property
    def is_recovery(self) -> bool:
        return self.statistic in RECOVERY_COSTS

    @property
    def reference(self) -> Literal[1] | None:
        return 1 if self.baseline else None

    def of_run(self, grid: Grid, place: Place) -> float | None:
        if self.count and not grid.statistic(place, self.count):
            return None
        own = grid.statistic(place, self.statistic)
        if self.baseline is None:
            return own / self.per_unit if own and self.per_unit != 1 else own
        base = grid.statistic(place._replace(scheme=self.baseline), self.divisor or self.statistic)
        if own and base:
            own *= for_like_work(self.statistic, *(run.stats for run in self._runs(grid, place)))
        above, below = (base, own) if self.inverse else (own, base)
        return above / below if above is not None and below else None

    def estimate(self, grid: Grid, scheme: str, workloads: Sequence[str], point: Point) -> Estimate:
        """The mean over the seeds and the workloads."""
        by_workload = [self._distinct_seeds(grid, scheme, each, point) for each in workloads]
        values = [[self.of_run(grid, place) for place in places] for places in by_workload]
        means = [mean_of(its, self.mean) for its in values]
        if (mean := mean_of(means, self.mean)) is None:
            return Estimate(None)
        runs = [run for places in by_workload for at in places for run in self._runs(grid, at)]
        unsteady = any(run.drift for run in runs)
        return Estimate(
            mean,
            self._interval(grid, by_workload, present([means]), mean),
            unsteady and not self.statistic.startswith(_FINDINGS) and not self._is_one(scheme),
            max(map(len, by_workload)),
        )

    def _is_one(self, scheme: str) -> bool:
        return scheme == self.baseline and self.divisor in (None, self.statistic)

    def _runs(self, grid: Grid, place: Place) -> list[Run]:
        """The run, and its baseline's for a ratio."""
        places = [place, *([place._replace(scheme=self.baseline)] if self.baseline else [])]
        return [grid.runs[each] for each in places if each in grid.runs]

    def _distinct_seeds(self, grid: Grid, scheme: str, workload: str, point: Point) -> list[Place]:
        """A seed that changed no statistic repeats a run, and is no second sample."""
        places, seen = [], []
        for seed in grid.seeds:
            place = Place(scheme, workload, point, seed)
            if (stats := [run.stats for run in self._runs(grid, place)]) not in seen:
                seen.append(stats)
                places.append(place)
        return places

    def _interval(
        self,
        grid: Grid,
        by_workload: Sequence[Sequence[Place]],
        means: Sequence[float],
        mean: float,
    ) -> tuple[float, float] | None:
        if not mean or self._is_one(by_workload[0][0].scheme):
            return None
        is_geometric, parts = self.mean == "geometric", []
        for places, its_mean in zip(by_workload, means, strict=True):
            if not its_mean:
                continue
            shares = [(self.of_run(grid, place) or 0) / its_mean for place in places]
            offsets = [math.log(share) if is_geometric else share - 1 for share in shares]
            noises = [self._noise(grid, place) for place in places]
            if not (noise := across_seeds(list(zip(offsets, noises, strict=True)))):
                return None
            parts.append(((1 if is_geometric else its_mean / mean) / len(means), noise))
        low, high = (around_ratio if self.baseline else around)(mean, weighted(parts))
        return (low, high) if low < high else None

    def _noise(self, grid: Grid, place: Place) -> Noise:
        """Empty if it is unknown. It is paired if the source has the batches, which a sweep's
        table has only for time, writes and energy."""
        name, runs = self.statistic, self._runs(grid, place)
        if self.divisor not in (None, name):
            return []
        runs = runs[::-1] if self.inverse else runs
        if self.baseline:
            noise = noise_of_ratio(runs[0].batches, runs[1].batches, name)
        else:
            noise = noise_of(runs[0].batches, name)
        if noise or not all(name in run.intervals and run.stats[name] for run in runs):
            return noise or []
        return weighted(
            (1, from_margin(run.intervals[name][1] / run.stats[name] - 1)) for run in runs
        )
