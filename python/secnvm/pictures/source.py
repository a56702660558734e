"""Reads the results of `sweep`, `compare`, `run`, `crash` or SST into a grid, and nothing else."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from secnvm.errors import InputError, quoted
from secnvm.pictures import assignments
from secnvm.pictures.grid import Grid, Place, Run, spelled
from secnvm.pictures.members import list_member, member
from secnvm.pictures.records import of_crashes, of_outcome, of_result, of_row
from secnvm.running.results import CHANGED_POLICIES, Document, document

_EXPECTED = (
    "expected a sweep's folder or results.json, the output of compare, run or crash with --json, "
    "or SST's outcome_file"
)
_TELLING_MEMBERS = {"data", "runs", "config", "slowest_recovery", "status"}
_NAMES = ("scheme", "workload")
_MOST_NAMES = 64  # Of schemes, and of workloads.


def read_grid(source: str | os.PathLike[str] | Document) -> Grid:
    if isinstance(source, Mapping):
        return _grid_of(source, "outcome")
    path = Path(source)
    try:
        path = path / "results.json" if path.is_dir() else path
        return _grid_of(_load(path), path.stem)
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot plot {str(path)!r}: {cause}") from None


def _load(path: Path) -> object:
    with path.open("rb") as file:
        start = file.read(256)
        if not start:
            raise InputError(f"it is empty, as when a run was stopped early; {_EXPECTED}")
        if b"{" not in start:  # So that a trace of gigabytes is not read to its end.
            raise InputError(_EXPECTED)
        try:
            return json.loads(start + file.read())
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
        except (ValueError, RecursionError):
            raise InputError(_EXPECTED) from None


def _grid_of(source: object, name: str) -> Grid:
    """`name` is for a run that has none of its own."""
    if not isinstance(source, Mapping) or not _TELLING_MEMBERS & set(source):
        raise InputError(_EXPECTED)
    if not isinstance(source.get("format"), int | float):
        raise InputError(_EXPECTED)
    if source["format"] != (known := document()["format"]):
        raise InputError(f"its format is {quoted(str(source['format']))}, and secnvm reads {known}")
    if "status" in source and "version" not in source:
        return Grid(None, [], dict([of_outcome(source, name)]), [])
    version = member(source, "version", str)
    if "slowest_recovery" in source:
        grid = Grid(version, [], dict([of_crashes(source)]), [])
    elif "data" in source:
        table = {"set": {}, "caveats": [], **source}
        sweep = _Sweep(table)
        runs = _by_place(map(sweep.run, sweep.rows, sweep.batches))
        grid = Grid(version, sweep.axes, runs, list_member(table, "caveats", str))
    elif "runs" in source:
        runs = _by_place(map(of_result, list_member(source, "runs", dict)))
        grid = Grid(version, [], runs, list_member(source, "warnings", str))
    else:
        grid = Grid(version, [], _by_place([of_result(source)]), [])
    for what, names in (("schemes", grid.schemes), ("workloads", grid.workloads)):
        if len(names) > _MOST_NAMES:
            raise InputError(f"it has {len(names)} {what}, and a picture holds {_MOST_NAMES}")
    return grid


def _by_place(runs: Iterable[tuple[Place, Run]]) -> dict[Place, Run]:
    found: dict[Place, Run] = {}
    try:
        for place, run in runs:
            if found.setdefault(place, run).stats != run.stats:
                raise InputError("an earlier run has its scheme, workload, seed and varied keys")
    except InputError as error:
        raise InputError(f"run {len(found) + 1}: {error}") from None
    if not found:
        raise InputError("it holds no runs")
    return found


class _Sweep:
    """A key that varies together with the scheme, or the workload, is part of that one's name."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self.rows = list_member(table, "data", dict)
        self.batches = member(table, "batches", list) if "batches" in table else []
        if len(self.batches) != len(self.rows):  # Older tables have none, and rows get filtered.
            self.batches = [None] * len(self.rows)
        self._varied = list_member(table, "varied", str)
        self._set = member(table, "set", dict)
        together = list_member(table, "together", list)
        if any(key not in [*_NAMES, *self._varied] for keys in together for key in keys):
            raise InputError("'together' names a key that is not in 'varied'")
        groups = {key: (key,) for key in [*_NAMES, *self._varied]}
        groups |= {key: tuple(keys) for keys in together for key in keys}
        self._tied = {name: [key for key in groups[name] if key not in _NAMES] for name in _NAMES}
        self._free_seed = groups.get("seed", ("seed",)) == ("seed",)
        self.axes = [
            axis
            for axis in dict.fromkeys(groups.values())
            if axis != ("seed",) and not set(axis) & set(_NAMES)
        ]
        # Where a policy varies, the picture says so in any case.
        shown = {key for key in self._varied if key.startswith("policy.")}
        self._changed = {
            member(row, "scheme", str)
            for row in self.rows
            for each in list_member(row, "warnings", str)
            if each.startswith(CHANGED_POLICIES) and set(re.findall(r"([\w.]+)=", each)) - shown
        }

    def run(self, row: Mapping[str, Any], batches: object) -> tuple[Place, Run]:
        varied = {key: spelled(member(row, key, str | int | float)) for key in self._varied}
        names = {name: member(row, name, str) for name in _NAMES}
        names["scheme"] += "*" if names["scheme"] in self._changed else ""
        for name, keys in self._tied.items():
            names[name] += f" ({assignments({key: varied[key] for key in keys})})" if keys else ""
        point = tuple(tuple(varied[key] for key in axis) for axis in self.axes)
        seed = str(member(row, "seed", int)) if self._free_seed else ""
        run = of_row(row, batches, [*_NAMES, "seed", *varied], self._set)
        return Place(names["scheme"], names["workload"], point, seed), run
