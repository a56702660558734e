"""Reads the TOML file that names a mix, or the weighted windows of a program.

docs/workloads.md has its members. `format`, if given, is 1. Weights are scaled to add up to 1.
"""

import math
from collections.abc import Mapping
from pathlib import Path

from secnvm.configuration.definitions import as_argument, own_name, own_settings
from secnvm.configuration.presets import workload_names
from secnvm.configuration.toml_source import Source, read_source
from secnvm.errors import InputError, known_name, quoted, require_count
from secnvm.programs.simpoints import read_simpoints
from secnvm.programs.traced import Traced, Window
from secnvm.running.run_files import listed_traces, readable_file

_FORMAT = 1
_KIND = "workload"
_SIMPOINT = ("simpoints", "weights", "interval")
_MEMBERS = ("name", "traces", "windows", *_SIMPOINT, "set", "format")
_LIGHTEST, _HEAVIEST = 1e-15, 1e15
_OF_A_WINDOW = ("weight", "traces", "skip", "limit")
_MOST_INSTRUCTIONS = 10**15


def read_workload(file: Path) -> Traced:
    source = read_source(file, _KIND)
    members = source.known_members(_MEMBERS, _FORMAT)
    with source.blaming("name"):
        name = own_name(_KIND, members.get("name", file.stem), workload_names())
    settings = own_settings(_KIND, source, members.get("set", {}), _MEMBERS, _why_foreign)
    with source.blaming("traces"):
        traces = _traces(members["traces"], source) if "traces" in members else ()
    files = {str(file): f"the file of the workload '{name}'"}

    if not traces and "windows" not in members:
        raise source.mistake('name its trace files, as in traces = ["a.trace", "b.trace"]')
    if members.keys() & _SIMPOINT:
        windows = _by_simpoint(source, members, traces, files)
    elif "windows" in members:
        windows = _listed(source, members["windows"], traces)
    else:
        windows = [Window(traces)]
    if not (windows := [window for window in windows if window.weight]):
        raise source.mistake("no window has a weight above 0")
    if not all(_LIGHTEST <= window.weight <= _HEAVIEST for window in windows):
        raise source.mistake(f"a weight is 0, or from {_LIGHTEST:g} to {_HEAVIEST:g}")
    files |= {path: "a trace" for window in windows for path in window.traces}
    return Traced(name, as_argument(file), files, tuple(windows), settings)


def _why_foreign(key: str) -> str | None:
    if key == "trace.files":
        return "is the member `traces` here"
    return None if key.startswith("trace.") else "is not about how to read a trace"


def _traces(given: object, source: Source) -> tuple[str, ...]:
    return tuple(readable_file("trace", name, source.folder) for name in listed_traces(given))


def _by_simpoint(
    source: Source, members: Mapping[str, object], traces: tuple[str, ...], files: dict[str, str]
) -> list[Window]:
    """It adds SimPoint's two files to `files`."""
    if "windows" in members:
        raise source.mistake("give SimPoint's files or [[windows]], not both", "windows")
    if missing := [member for member in _SIMPOINT if member not in members]:
        raise source.mistake(
            f"simpoints, weights and interval go together; {missing[0]} is missing"
        )
    with source.blaming("interval"):
        interval = _instructions("interval", members["interval"], 1)
    paths = []
    for member in ("simpoints", "weights"):
        with source.blaming(member):
            if not isinstance(given := members[member], str):
                raise InputError(f"{member} = {quoted(str(given))}: expected a file's name")
            paths.append(readable_file(f"the {member} file", given, source.folder))
        files[paths[-1]] = f"the {member} file"
    points = read_simpoints(*paths)
    with source.blaming("interval"):
        return [
            Window(
                traces, weight, _instructions("a window's start", number * interval, 0), interval
            )
            for number, weight in points
        ]


def _listed(source: Source, given: object, traces: tuple[str, ...]) -> list[Window]:
    tables = given if isinstance(given, list) else [given]
    windows = []
    for number, table in enumerate(tables, 1):
        try:
            windows.append(_window(source, table, traces))
        except InputError as error:
            raise source.mistake(f"in window {number}, {error}") from None
    return windows


def _window(source: Source, table: object, traces: tuple[str, ...]) -> Window:
    if not isinstance(table, Mapping):
        raise InputError("expected a table, as in [[windows]]")
    members = {known_name("name", key, _OF_A_WINDOW): value for key, value in table.items()}
    if "traces" in members:
        traces = _traces(members["traces"], source)
    if "weight" not in members or not traces:
        raise InputError(f"{'weight' if traces else 'traces'} is missing")
    weight = members["weight"]
    if type(weight) not in (int, float) or not 0 <= weight < math.inf:
        raise InputError(f"weight = {quoted(str(weight))}: expected a number, 0 or more")
    skip, limit = (
        _instructions(member, members[member], least) if member in members else None
        for member, least in (("skip", 0), ("limit", 1))
    )
    return Window(traces, float(weight), skip, limit)


def _instructions(what: str, given: object, least: int) -> int:
    if isinstance(given, float) and given.is_integer():  # As TOML reads 1e8.
        given = int(given)
    require_count(what, str(given) if isinstance(given, bool) else given, least, _MOST_INSTRUCTIONS)
    return int(str(given))
