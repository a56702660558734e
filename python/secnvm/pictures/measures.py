"""The numbers that are drawn. Whatever depends on a run that failed, or is absent, is None."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from secnvm.pictures.grid import Grid, Place, Point
from secnvm.pictures.scales import MeanKind, mean_of, present
from secnvm.running.results import RECOVERY_COSTS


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
        above, below = (base, own) if self.inverse else (own, base)
        return above / below if above is not None and below else None

    def over_seeds(
        self, grid: Grid, scheme: str, workloads: Sequence[str], point: Point
    ) -> tuple[float | None, tuple[float, float] | None]:
        """The mean over the workloads and the seeds, and the lowest and highest seed's."""
        by_seed = [
            mean_of(
                [self.of_run(grid, Place(scheme, each, point, seed)) for each in workloads],
                self.mean,
            )
            for seed in grid.seeds
        ]
        mean, found = mean_of(by_seed, self.mean), present([by_seed])
        spread = mean is not None and min(found) < max(found)
        return mean, (min(found), max(found)) if spread else None
