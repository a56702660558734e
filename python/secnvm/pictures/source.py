"""Reads the results of `sweep`, `compare` or `run` into a grid, and refuses anything else."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from secnvm.errors import InputError, quoted
from secnvm.pictures import assignments
from secnvm.pictures.grid import Grid, Place, Run, spelled
from secnvm.results import CHANGED_POLICIES, Document, document

_EXPECTED = "expected a sweep's folder or results.json, or the output of compare or run with --json"
_NAMES = ("scheme", "workload")
_NEEDED = ("time_ns", "nvm.writes.total")
_MOST_NAMES = 64  # Of schemes, and of workloads.
_LARGEST_STATISTIC = 2**64
_ABOUT_A_RUN = ("machine", "engine", "frontend", "ranks")


def read_grid(source: str | os.PathLike[str] | Document) -> Grid:
    if isinstance(source, Mapping):
        return _grid_of(source)
    path = Path(source)
    try:
        path = path / "results.json" if path.is_dir() else path
        return _grid_of(_load(path))
    except (InputError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot plot {str(path)!r}: {cause}") from None


def _load(path: Path) -> object:
    with path.open("rb") as file:
        start = file.read(256)
        if b"{" not in start:  # So that a trace of gigabytes is not read to its end.
            raise InputError(_EXPECTED)
        try:
            return json.loads(start + file.read())
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
        except (ValueError, RecursionError):
            raise InputError(_EXPECTED) from None


def _grid_of(source: object) -> Grid:
    if not isinstance(source, Mapping) or not {"data", "runs", "config"} & set(source):
        raise InputError(_EXPECTED)
    if not isinstance(source.get("format"), int | float):
        raise InputError(_EXPECTED)
    if source["format"] != (known := document()["format"]):
        raise InputError(f"its format is {quoted(str(source['format']))}, and secnvm reads {known}")
    version = _member(source, "version", str)
    if "data" in source:
        table = {"set": {}, "caveats": [], **source}
        sweep = _Sweep(table)
        runs = _by_place(map(sweep.run, sweep.rows))
        grid = Grid(version, sweep.axes, runs, _list(table, "caveats", str))
    elif "runs" in source:
        runs = _by_place(map(_of_result, _list(source, "runs", dict)))
        grid = Grid(version, [], runs, _list(source, "warnings", str))
    else:
        grid = Grid(version, [], _by_place([_of_result(source)]), [])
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
        self.rows = _list(table, "data", dict)
        self._varied = _list(table, "varied", str)
        self._set = _member(table, "set", dict)
        together = _list(table, "together", list)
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
            _member(row, "scheme", str)
            for row in self.rows
            for each in _list(row, "warnings", str)
            if each.startswith(CHANGED_POLICIES) and set(re.findall(r"([\w.]+)=", each)) - shown
        }

    def run(self, row: Mapping[str, Any]) -> tuple[Place, Run]:
        varied = {key: spelled(_member(row, key, str | int | float)) for key in self._varied}
        names = {name: _member(row, name, str) for name in _NAMES}
        names["scheme"] += "*" if names["scheme"] in self._changed else ""
        for name, keys in self._tied.items():
            names[name] += f" ({assignments({key: varied[key] for key in keys})})" if keys else ""
        point = tuple(tuple(varied[key] for key in axis) for axis in self.axes)
        seed = str(_member(row, "seed", int)) if self._free_seed else ""
        about = {*_NAMES, "seed", "failure", "warnings", *varied}
        stats = {name: value for name, value in row.items() if name not in about}
        return Place(names["scheme"], names["workload"], point, seed), _run(row, stats, self._set)


def _of_result(result: Mapping[str, Any]) -> tuple[Place, Run]:
    config = _member(result, "config", dict)
    place = Place(
        _member(result, "scheme", str) + ("*" if result.get("changed_policies") else ""),
        _member(result, "workload", str | None) or "trace",
        (),
        str(_member(config, "seed", int)),
    )
    about = {name: result[name] for name in _ABOUT_A_RUN if name in result}
    return place, _run(result, _member(result, "stats", dict), about | config)


def _run(record: Mapping[str, Any], stats: Document, config: Mapping[str, object]) -> Run:
    warnings = _list(record, "warnings", str)
    if failure := _member(record, "failure", str | None):
        return Run(failure, warnings, {}, config)
    for name in _NEEDED:
        _member(stats, name, int | float)
    for name, value in stats.items():
        if type(value) not in (int, float) or not 0 <= value <= _LARGEST_STATISTIC:
            raise InputError(f"{quoted(name)} is {quoted(str(value))}, which no statistic can be")
    return Run(None, warnings, stats, config)


def _member(record: Mapping[str, Any], name: str, kind: Any) -> Any:
    if name not in record:
        raise InputError(f"{quoted(name)} is missing")
    if not isinstance(record[name], kind):
        raise InputError(f"{quoted(name)} cannot be {quoted(str(record[name]))}")
    return record[name]


def _list(record: Mapping[str, Any], name: str, kind: type) -> list[Any]:
    return [_member({name: each}, name, kind) for each in _member(record, name, list)]
