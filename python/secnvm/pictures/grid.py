"""The runs to be drawn, each found by its scheme, its workload, its point and its seed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from secnvm.configuration.guarantees import Guarantees
from secnvm.configuration.quantities import magnitudes
from secnvm.errors import InputError, known_name, quoted
from secnvm.pictures import plain_name
from secnvm.running.batches import Batches
from secnvm.running.intervals import Interval

Step = tuple[str, ...]  # A value for each key of an axis.
Point = tuple[Step, ...]  # A step on each axis.


class Place(NamedTuple):
    scheme: str
    workload: str
    point: Point
    seed: str  # Empty if the seed is on an axis, because it varies together with a key.


@dataclass(frozen=True)
class Run:
    failure: str | None
    warnings: Sequence[str]
    stats: Mapping[str, float]  # Empty if it failed, so that none can be drawn by mistake.
    config: Mapping[str, object]
    guarantees: Guarantees | None  # None if the source does not tell.
    batches: Batches | None = None
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    drift: Sequence[str] = ()  # Why it is not steady.


@dataclass
class Grid:
    """An axis is one varied key, or several that vary together. Lists keep the source's order."""

    version: str | None  # SST's outcome_file has none.
    axes: Sequence[tuple[str, ...]]
    runs: Mapping[Place, Run]
    warnings: Sequence[str]  # About the runs as a whole.
    schemes: list[str] = field(init=False)
    workloads: list[str] = field(init=False)
    points: list[Point] = field(init=False)
    seeds: list[str] = field(init=False)

    def __post_init__(self) -> None:
        columns = (list(dict.fromkeys(column)) for column in zip(*self.runs, strict=True))
        self.schemes, self.workloads, self.points, self.seeds = columns

    @cached_property
    def statistics(self) -> list[str]:
        """Those of any run: one that does not recover lacks the cost of recovery."""
        return list(dict.fromkeys(chain.from_iterable(run.stats for run in self.runs.values())))

    @property
    def failed(self) -> int:
        return sum(bool(run.failure) for run in self.runs.values())

    @property
    def absent(self) -> int:
        """How many combinations have no run."""
        count = len(self.schemes) * len(self.workloads) * len(self.seeds)
        for axis in range(len(self.axes)):
            count *= len(self.steps(axis))
        return count - len(self.runs)

    def steps(self, axis: int) -> list[Step]:
        return list(dict.fromkeys(point[axis] for point in self.points))

    def statistic(self, place: Place, name: str) -> float | None:
        """None if the run failed, or is absent."""
        return self.runs[place].stats.get(name) if place in self.runs else None

    def settings(self, point: Point, without: int | None = None) -> dict[str, str]:
        """The value of each varied key at this point, leaving out one axis if asked."""
        return {
            key: value
            for axis, (keys, step) in enumerate(zip(self.axes, point, strict=True))
            if axis != without
            for key, value in zip(keys, step, strict=True)
        }

    def scheme_called(self, name: str) -> str:
        """A name without its star, or without its keys, is the first scheme that it fits."""
        choices = {plain_name(scheme).lower(): scheme for scheme in reversed(self.schemes)}
        choices |= {scheme.lower(): scheme for scheme in self.schemes}
        return choices[known_name("baseline", name, choices)]

    def point_at(self, wanted: Mapping[str, object]) -> Point:
        """The first point at which the keys have these values."""
        keys = [key for axis in self.axes for key in axis]
        points = self.points
        for name, value in wanted.items():
            if not keys:
                raise InputError(f"cannot draw at a value of {quoted(name)}: no key is varied")
            if name == "seed" and name not in keys:
                raise InputError("cannot draw at one seed: each picture is the mean of them all")
            key = known_name("varied key", name, keys)
            offered = {point: self.settings(point)[key] for point in points}
            points = [point for point in points if _same(offered[point], spelled(value))]
            if not points:
                choices = ", ".join(dict.fromkeys(offered.values()))
                raise InputError(f"no run is at {key} = {quoted(str(value))}; there is {choices}")
        return points[0]


def spelled(value: object) -> str:
    """A key's value as `--set` takes it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _same(one: str, other: str) -> bool:
    sizes = magnitudes([one, other])
    return sizes[0] == sizes[1] if sizes else one.lower() == other.strip().lower()
