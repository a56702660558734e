"""The recorded programs of a survey: the user's traces, or else the two examples."""

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from secnvm.errors import InputError
from secnvm.recorder.checks import installed_valgrind
from secnvm.recorder.record import record
from secnvm.running.traces import trace_info
from secnvm.sweeps.values import checked_traces

# Only a source tree that `make` has built has these.
EXAMPLES = Path(__file__).parents[3] / "build" / "examples"

_NAMES = ("hashmap", "ctree")
_THREADS = 4
_OPERATIONS = ("loads", "stores", "flushes", "fences")
_INSTEAD = "give the files of a recording of your own with --trace"


@dataclass(frozen=True)
class Program:
    name: str
    traces: tuple[str, ...]
    warmup: int  # Operations of each trace.


def users_program(files: Sequence[str]) -> Program:
    return _program("your trace", checked_traces(list(files), Path.cwd()).text.split("\n"))


def example_programs(folder: Path, operations: int) -> tuple[list[Program], list[str]]:
    """With warnings. Threads meet differently each time, so a recording is made once and kept."""
    places = {name: folder / "recordings" / f"{name}-{operations}" for name in _NAMES}
    missing = [name for name in _NAMES if not places[name].exists()]
    if not all((EXAMPLES / name).exists() for name in missing):
        where = "which only a source tree has, once `make` has found Valgrind and libpmemobj"
        return [], [f"no recorded program was run: they are the examples, {where}; {_INSTEAD}"]
    try:
        for name in missing:
            installed_valgrind()
            _record(name, operations, places[name])
    except InputError as error:
        return [], [f"no recorded program was run: {error}; or {_INSTEAD}"]
    return [
        _program(f"recorded {name}", sorted(str(path) for path in place.absolute().glob("trace*")))
        for name, place in places.items()
    ], []


def _record(name: str, operations: int, place: Path) -> None:
    place.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=place.parent) as scratch:
        draft = Path(scratch, "traces")
        draft.mkdir()
        command = [str(word) for word in (EXAMPLES / name, f"{scratch}/pool", _THREADS, operations)]
        ending = record(command, out=draft / "trace", region=True, stdout=subprocess.DEVNULL)
        if ending["exit_status"]:
            raise InputError(f"the example {name} ended with status {ending['exit_status']}")
        draft.rename(place)


def _program(name: str, traces: Sequence[str]) -> Program:
    """Half of the shortest trace is the warm-up."""
    lengths = (sum(info[kind] for kind in _OPERATIONS) for info in map(trace_info, traces))
    return Program(name, tuple(traces), min(lengths) // 2)
