"""A simulator of secure non-volatile memory.

Each command of `secnvm` is a function here, and returns the document that `--json` prints.

To find your way in the source:

- a run goes from api through configuration/ to a plan, whose graph an engine of running/ runs;
- checks/ crashes and attacks a recording of a run;
- topologies/ builds a graph inside SST's own interpreter. It and all that it imports need only the
  standard library;
- cli/ is the command line, system/ is the computer, and each other folder is one command or option.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from secnvm.errors import InputError

if TYPE_CHECKING:
    from secnvm.api import (
        compare,
        doctor,
        plot,
        reference,
        run,
        schemes,
        trace_convert,
        trace_info,
    )
    from secnvm.checks.checking import check
    from secnvm.checks.examining import attack, crash
    from secnvm.checks.soaking import soak
    from secnvm.configuration.catalog import load_plugins
    from secnvm.configuration.definitions import Machine, Scheme
    from secnvm.configuration.plugins import cmake_dir
    from secnvm.recorder.record import record
    from secnvm.reproduction.command import reproduce
    from secnvm.surveys.command import survey
    from secnvm.sweeps.command import sweep

__all__ = [
    "InputError",
    "Machine",
    "Scheme",
    "attack",
    "check",
    "cmake_dir",
    "compare",
    "crash",
    "doctor",
    "load_plugins",
    "plot",
    "record",
    "reference",
    "reproduce",
    "run",
    "schemes",
    "soak",
    "survey",
    "sweep",
    "trace_convert",
    "trace_info",
]

# The modules of those that are not in secnvm.api.
_HOMES = {
    "Machine": "configuration.definitions",
    "Scheme": "configuration.definitions",
    "attack": "checks.examining",
    "check": "checks.checking",
    "cmake_dir": "configuration.plugins",
    "crash": "checks.examining",
    "load_plugins": "configuration.catalog",
    "record": "recorder.record",
    "reproduce": "reproduction.command",
    "soak": "checks.soaking",
    "survey": "surveys.command",
    "sweep": "sweeps.command",
}


# SST's interpreter imports this package too, and may be unable to load the native module.
def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("secnvm.configuration.catalog").VERSION
    if name in __all__:
        return getattr(import_module(f"secnvm.{_HOMES.get(name, 'api')}"), name)
    raise AttributeError(f"module 'secnvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
