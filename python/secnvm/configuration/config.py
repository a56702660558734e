"""Turns a scheme, a machine and the user's settings into a value for every key."""

import os
from collections.abc import Iterable

from secnvm.configuration.catalog import PARAMETERS
from secnvm.configuration.definitions import Machine, Named, Scheme
from secnvm.configuration.presets import DEFAULT_MACHINE, WORKLOAD_SUITES
from secnvm.configuration.quantities import whole_number
from secnvm.configuration.settings import Config as Config
from secnvm.configuration.settings import Settings as Settings
from secnvm.configuration.settings import chosen_settings as chosen_settings
from secnvm.errors import InputError, known_name, quoted

TracePath = str | os.PathLike[str]
Traces = TracePath | Iterable[TracePath]


def configure(
    scheme: Named,
    machine: Named = DEFAULT_MACHINE,
    workload: str | None = None,
    traces: Traces = (),
    settings: Settings | None = None,
) -> Config:
    """Each of the defaults, the machine, the scheme and `settings` overrides those before it."""
    # First, since a file may name plug-ins, which bring keys.
    presets = Machine.of(machine).preset.settings | Scheme.of(scheme).preset.settings
    config = {key: parameter["default"] for key, parameter in PARAMETERS.items()} | presets

    chosen = chosen_settings(settings)
    if paths := trace_paths(traces):
        _choose(chosen, "trace.files", "\n".join(paths))
    if workload is not None:
        _choose(chosen, "workload", _known_workload(workload))
    if files := trace_files(chosen):
        if workload is not None:
            raise InputError("give a workload or trace files, not both")
        if whole_number({"cores": str(len(files))} | chosen, "cores") != len(files):
            raise InputError(
                f"cores = {quoted(chosen['cores'])}: each core replays one trace file, "
                f"and the number of files is {len(files)}"
            )
        chosen["cores"] = str(len(files))
    return config | chosen


def trace_paths(traces: Traces) -> list[str]:
    """One path or several, as text."""
    given = [traces] if isinstance(traces, str | os.PathLike) else traces
    paths = [os.fspath(path) for path in given]
    for path in paths:
        if not path or "\n" in path or "\0" in path:
            raise InputError(f"{quoted(path)} cannot be the name of a trace file")
    return paths


def trace_files(config: Config) -> list[str]:
    """The file that each core replays. Empty if the cores run a workload."""
    files = config.get("trace.files")
    return files.split("\n") if files else []


def _known_workload(name: str) -> str:
    if name in WORKLOAD_SUITES:
        raise InputError(f"'{name}' is several workloads: use it with compare, or choose one")
    return known_name("workload", name, PARAMETERS["workload"]["options"])


def _choose(chosen: Config, key: str, value: str) -> None:
    if chosen.setdefault(key, value) != value:
        raise InputError(f"{key} is given as both {quoted(value)} and {quoted(chosen[key])}")
