"""Which pictures a grid of runs gets, and what each says about itself."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from secnvm.configuration.catalog import BLOCK_KINDS, PROGRAM_WRITES, REENCRYPTED_WRITES, STATISTICS
from secnvm.pictures import assignments
from secnvm.pictures.bars import grouped_bars, stacked_bars
from secnvm.pictures.by_batch import by_batch
from secnvm.pictures.grid import Grid, Place, Point
from secnvm.pictures.likeness import guarantees_note, unlike_lengths
from secnvm.pictures.lines import lines
from secnvm.pictures.measures import Estimate, Measure
from secnvm.pictures.picture import Picture
from secnvm.pictures.scales import Flags, Series, Spread, present, spans_decades
from secnvm.running.batches import Batches, has_enough
from secnvm.running.results import RECOVERY_TIME

_WRITES = "nvm.writes.total"
_RECOVERY = Measure("recovery-time", "Slowest recovery", "ms", RECOVERY_TIME, per_unit=1e6)
_LONGEST_LIST = 80
_MOST_PANELS = 8
_REQUESTS = {"read": "read", "write": "persist"}
# From the bottom of a bar to its top. A part that is not named here goes above these.
_STAGES = (
    "admission",
    "data",
    "metadata",
    "order",
    "pad",
    "crypto",
    "mac_check",
    "tree_wait",
    "tree",
    "room",
    "queue",
)

_Cells = Mapping[str, Sequence[Estimate]]


@dataclass(frozen=True)
class Exhibit:
    section: str
    name: str
    draw: Callable[[], Picture]
    glossary: Sequence[tuple[str, str]] = ()  # What the names in the picture mean.


@dataclass(frozen=True)
class Gallery:
    """Bars are drawn at `point`, and each line goes through it along one axis."""

    grid: Grid
    baseline: str | None
    point: Point
    statistics: Sequence[str]

    @property
    def measures(self) -> list[Measure]:
        base = self.baseline
        if base:
            chosen = [
                Measure("speedup", "Speed-up", f"speed-up over {base}", "time_ns", base, True),
                Measure("writes", "NVM writes", f"writes relative to {base}", _WRITES, base),
            ]
        else:
            chosen = [
                Measure("time", "Simulated time", "ns", "time_ns"),
                Measure("writes", "NVM writes", "blocks", _WRITES),
            ]
        if known := self.grid.statistics:
            chosen = [measure for measure in chosen if measure.statistic in known]
        if "crash.points" in known:
            chosen.append(_RECOVERY)
        for name in self.statistics:
            unit = STATISTICS[name]["unit"] if name in STATISTICS else name
            chosen.append(Measure(name, name, unit, name))
            if base:
                label = f"relative to {base}"
                chosen.append(Measure(f"{name}-relative", f"{name}, relative", label, name, base))
        return chosen

    @cached_property
    def has_unlike_lengths(self) -> bool:
        return bool(unlike_lengths(self.grid))

    def exhibits(self) -> Iterator[Exhibit]:
        for measure in self.measures:
            yield Exhibit("By workload", measure.name, partial(self._bars, measure))
        if kinds := self._parts(r"nvm\.writes\.(?!total)(\w+)", BLOCK_KINDS):
            yield Exhibit("Breakdowns", "writes-by-kind", partial(self._writes_by_kind, kinds))
        for request, word in _REQUESTS.items():
            if parts := self._parts(rf"latency\.{request}\.(\w+)_ns", _STAGES):
                draw = partial(self._latency, request, parts)
                yield Exhibit("Breakdowns", f"{word}-latency", draw, _glossary(parts))
        for axis, keys in enumerate(self.grid.axes):
            for measure in self.measures if len(self.grid.steps(axis)) > 1 else []:
                name = f"{measure.name}-against-{'+'.join(keys)}"
                yield Exhibit("Sensitivity", name, partial(self._sensitivity, measure, axis))
        for measure in self._measures_by_batch():
            if runs := self._batches_with(measure.statistic):
                draw = partial(self._by_batch, measure, runs)
                yield Exhibit("Over time", f"{measure.name}-by-batch", draw)

    def _measures_by_batch(self) -> list[Measure]:
        return [each for each in replace(self, baseline=None).measures if not each.is_recovery]

    def _batches_with(self, statistic: str) -> dict[str, dict[str, Batches]]:
        """By workload and scheme, for the first seed."""
        found: dict[str, dict[str, Batches]] = {}
        for (scheme, workload, *where), run in self.grid.runs.items():
            batches = run.batches if where == [self.point, self.grid.seeds[0]] else None
            if batches and statistic in batches and has_enough(batches):
                found.setdefault(workload, {})[scheme] = batches
        return found

    def _by_batch(self, measure: Measure, runs: Mapping[str, Mapping[str, Batches]]) -> Picture:
        sentences = ["A point is a batch, and a line is one placement."]
        if settings := self.grid.settings(self.point):
            sentences.append(f"At {assignments(settings)}.")
        if len(self.grid.seeds) > 1:
            sentences.append(f"Seed {self.grid.seeds[0]}.")
        if len(runs) > _MOST_PANELS:
            sentences.append(f"The first {_MOST_PANELS} of {len(runs)} workloads.")
        return by_batch(
            dict(list(runs.items())[:_MOST_PANELS]),
            measure.statistic,
            title=f"{measure.title}, batch by batch",
            unit=measure.label,
            note=" ".join(sentences),
        )

    def _bars(self, measure: Measure) -> Picture:
        grid = self.grid
        cells, has_mean = self._by_workload(measure), measure.baseline and len(grid.workloads) > 1
        series = _values(cells)
        if has_mean:
            cells = {
                scheme: [*row, measure.estimate(grid, scheme, grid.workloads, self.point)]
                for scheme, row in cells.items()
            }
        return grouped_bars(
            grid.workloads,
            series,
            ylabel=measure.label,
            title=measure.title,
            note=self._note(measure, cells),
            mean="geometric" if has_mean else None,
            spread=_spread(cells),
            unsteady=_unsteady(cells),
            reference=measure.reference,
            log=_log_scale(measure, series),
        )

    def _sensitivity(self, measure: Measure, axis: int) -> Picture:
        """A line for each scheme, or for each workload if there is only one scheme."""
        grid, steps, points = self.grid, self.grid.steps(axis), self._points_along(axis)
        if len(grid.schemes) == 1:
            chosen = {each: (grid.schemes[0], [each]) for each in grid.workloads}
            about = f"Under {grid.schemes[0]}."
        else:
            chosen = {scheme: (scheme, grid.workloads) for scheme in grid.schemes}
            over = f"{measure.mean.capitalize()} mean of" if len(grid.workloads) > 1 else "On"
            names = ", ".join(grid.workloads)
            many = len(grid.workloads) > 1 and len(names) > _LONGEST_LIST
            about = f"{over} {len(grid.workloads)} workloads." if many else f"{over} {names}."
        cells = {
            name: [measure.estimate(grid, scheme, workloads, point) for point in points]
            for name, (scheme, workloads) in chosen.items()
        }
        series = _values(cells)
        return lines(
            steps,
            series,
            xlabel=", ".join(grid.axes[axis]),
            ylabel=measure.label,
            title=measure.title,
            note=f"{about} {self._note(measure, cells, axis)}",
            spread=_spread(cells),
            unsteady=_unsteady(cells),
            reference=measure.reference,
            log=_log_scale(measure, series),
        )

    def _points_along(self, axis: int) -> list[Point]:
        before, after = self.point[:axis], self.point[axis + 1 :]
        return [(*before, step, *after) for step in self.grid.steps(axis)]

    def _writes_by_kind(self, kinds: Mapping[str, str]) -> Picture:
        """In blocks, if the baseline failed or wrote nothing on some workload."""
        grid, base = self.grid, self.baseline
        whole = Measure("", "NVM writes by kind", "blocks", _WRITES)
        if base and all(
            grid.statistic(Place(base, workload, self.point, seed), _WRITES)
            for workload in grid.workloads
            for seed in grid.seeds
        ):
            label = f"writes relative to {base}"
            whole = replace(whole, label=label, baseline=base, divisor=_WRITES)
        if any(run.stats.get(REENCRYPTED_WRITES) for run in grid.runs.values()):
            kinds = {**kinds, "data": PROGRAM_WRITES, "re-encrypted": REENCRYPTED_WRITES}
        return self._stacked(whole, kinds)

    def _latency(self, request: str, parts: Mapping[str, str]) -> Picture:
        title = f"Where a {_REQUESTS[request]}'s latency goes"
        label = "mean ns at the controller"
        whole = Measure("", title, label, f"latency.{request}_ns", count=f"requests.{request}s")
        return self._stacked(whole, parts)

    def _stacked(self, whole: Measure, parts: Mapping[str, str]) -> Picture:
        by_part = {
            part: _values(self._by_workload(replace(whole, statistic=name)))
            for part, name in parts.items()
        }
        totals = self._by_workload(whole)
        return stacked_bars(
            self.grid.workloads,
            {
                scheme: {part: by_part[part][scheme] for part in parts}
                for scheme in self.grid.schemes
            },
            ylabel=whole.label,
            title=whole.title,
            note=self._note(whole, totals),
            spread=_spread(totals),
            unsteady=_unsteady(totals),
            reference=whole.reference,
        )

    def _by_workload(self, measure: Measure) -> _Cells:
        grid = self.grid
        return {
            scheme: [measure.estimate(grid, scheme, [each], self.point) for each in grid.workloads]
            for scheme in grid.schemes
        }

    def _parts(self, pattern: str, order: Sequence[str]) -> dict[str, str]:
        """Each part's statistic."""
        found = (re.fullmatch(pattern, name) for name in self.grid.statistics)
        names = {match[1]: match[0] for match in found if match}
        return {part: names[part] for part in dict.fromkeys([*order, *names]) if part in names}

    def _note(self, measure: Measure, cells: _Cells, axis: int | None = None) -> str:
        series, sentences = _values(cells), []
        if settings := self.grid.settings(self.point, without=axis):
            sentences.append(f"At {assignments(settings)}.")
        sentences += _certainty_note(measure, cells, len(self.grid.seeds))
        if any(None in values for values in series.values()):
            causes = "a run failed or is absent"
            causes += ", or the divisor is 0" if measure.baseline else ""
            causes += ", or had no such request" if measure.count else ""
            causes += ", or does not recover" if measure.is_recovery else ""
            sentences.append(f"{'n/a' if axis is None else 'A gap'}: {causes}.")
        zeros = [name for name, values in series.items() if 0 in values]
        if zeros and axis is not None and _log_scale(measure, series):
            sentences.append(f"The scale has no place for the 0 of {', '.join(zeros)}.")
        if any("*" in scheme for scheme in self.grid.schemes):
            sentences.append("*With changed policies.")
        if self.has_unlike_lengths:
            sentences.append("The runs are of unlike lengths.")
        points = [self.point] if axis is None else self._points_along(axis)
        parts = [" ".join(sentences), *guarantees_note(self.grid, points)]
        return "\n".join(filter(None, parts))


def _log_scale(measure: Measure, series: Series) -> bool | None:
    """Recoveries take from microseconds to hours, and no time at all where nothing is protected."""
    if not measure.is_recovery:
        return None
    return spans_decades([value for value in present(series.values()) if value])


def _certainty_note(measure: Measure, cells: _Cells, seeds: int) -> Iterator[str]:
    estimates = [each for row in cells.values() for each in row if each.value is not None]
    distinct = {each.seeds for each in estimates}
    if seeds > 1 and distinct == {1}:
        yield f"The {seeds} seeds changed nothing, and count as one."
    elif seeds > 1:
        repeats = "; those that changed nothing count once" if distinct - {seeds} else ""
        yield f"{measure.mean.capitalize()} mean of {seeds} seeds{repeats}."
    if any(each.interval for each in estimates):
        between = ", with the spread between seeds" if max(distinct) > 1 else ""
        yield f"Whiskers are 95% intervals{between}."
    if any(each.unsteady for each in estimates):
        yield "~: not steady."


def _values(cells: _Cells) -> Series:
    return {name: [each.value for each in row] for name, row in cells.items()}


def _spread(cells: _Cells) -> Spread:
    return {name: [each.interval for each in row] for name, row in cells.items()}


def _unsteady(cells: _Cells) -> Flags:
    return {name: [each.unsteady for each in row] for name, row in cells.items()}


def _glossary(parts: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(part, STATISTICS[name]["help"]) for part, name in parts.items() if name in STATISTICS]
