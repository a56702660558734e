"""Checks each value of a sweep by itself, and gives it one spelling."""

import os
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

from secnvm.configuration.config import chosen_settings, trace_paths
from secnvm.configuration.definitions import Definition, Machine, Scheme
from secnvm.configuration.model import canonical
from secnvm.configuration.presets import WORKLOAD_SUITES, workload_names
from secnvm.configuration.settings import typed
from secnvm.errors import InputError, known_name, quoted, require_count
from secnvm.graph import FRONTENDS
from secnvm.running.engine import ENGINES
from secnvm.running.plan import RECORD_KEYS

# What a run takes beside its keys. A sweep sets and varies them in the same way.
ARGUMENTS = ("scheme", "machine", "workload", "engine", "ranks", "frontend")


@dataclass(frozen=True)
class Value:
    label: str | int | bool  # For the table, where a file keeps the name that the user gave it.
    text: str  # For the model, where a file has its full path.
    is_trace: bool = False
    definition: Definition | None = None  # Of a scheme or a machine.


def checked_value(name: str, given: object, folder: Path) -> Value:
    if name in ("scheme", "machine"):
        definition = (Scheme if name == "scheme" else Machine).of(given, folder)
        return Value(definition.name, definition.name, definition=definition)
    if not isinstance(given, str | Real | os.PathLike):
        raise InputError(f"{name} = {quoted(str(given))}: expected a number, a flag or text")
    if name == "ranks":
        require_count(name, str(given) if isinstance(given, bool) else given, 1)
        return Value(int(str(given)), str(given))
    if name in ARGUMENTS:
        chosen = known_name(name, given, _choices(name))
        if name == "workload" and chosen in WORKLOAD_SUITES:
            raise InputError(f"'{chosen}' is several workloads: list it under `workloads`")
        return Value(chosen, chosen)
    if name in RECORD_KEYS and given:
        raise InputError(f"{name} is for a single run: each would overwrite the one before")
    if name == "trace.files":
        raise InputError("list trace files under `traces`, in place of trace.files")
    if name == "workload.graph" and given:
        return Value(str(given), _input_file("edge list", str(given), folder))
    text = canonical(chosen_settings({name: given}))[name]
    return Value(typed(name, text), text)


def checked_traces(given: object, folder: Path) -> Value:
    """One file, or a list with a file for each core."""
    files = given if isinstance(given, list | tuple) else [given]
    if not files or not all(isinstance(file, str | os.PathLike) for file in files):
        raise InputError(
            f"traces: expected a file's name, or a list with one for each core, "
            f"not {quoted(str(given))}"
        )
    names = trace_paths(map(str, files))
    paths = [_input_file("trace", name, folder) for name in names]
    return Value(" + ".join(names), "\n".join(paths), is_trace=True)


def _choices(name: str) -> list[str]:
    names = {"engine": ENGINES, "frontend": FRONTENDS}
    return list(names.get(name, workload_names()))


def _input_file(what: str, name: str, folder: Path) -> str:
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown user)
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{what} {name!r} must be a regular file, since many runs read it")
        path.open("rb").close()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{what} {str(path)!r} cannot be read: {reason}") from None
    return str(path)
