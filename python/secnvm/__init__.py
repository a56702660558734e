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

if TYPE_CHECKING:
    from secnvm.api import compare as compare
    from secnvm.api import doctor as doctor
    from secnvm.api import plot as plot
    from secnvm.api import reference as reference
    from secnvm.api import run as run
    from secnvm.api import schemes as schemes
    from secnvm.api import trace_convert as trace_convert
    from secnvm.api import trace_info as trace_info
    from secnvm.checks.checking import check as check
    from secnvm.checks.examining import attack as attack
    from secnvm.checks.examining import crash as crash
    from secnvm.checks.soaking import soak as soak
    from secnvm.configuration.catalog import load_plugins as load_plugins
    from secnvm.configuration.definitions import Machine as Machine
    from secnvm.configuration.definitions import Scheme as Scheme
    from secnvm.configuration.plugins import cmake_dir as cmake_dir
    from secnvm.errors import InputError as InputError
    from secnvm.recorder.record import record as record
    from secnvm.reproduction.command import reproduce as reproduce
    from secnvm.surveys.command import survey as survey
    from secnvm.sweeps.command import sweep as sweep

_NAMES_BY_MODULE = {
    "api": "compare doctor plot reference run schemes trace_convert trace_info",
    "checks.checking": "check",
    "checks.examining": "attack crash",
    "checks.soaking": "soak",
    "configuration.catalog": "load_plugins",
    "configuration.definitions": "Machine Scheme",
    "configuration.plugins": "cmake_dir",
    "errors": "InputError",
    "recorder.record": "record",
    "reproduction.command": "reproduce",
    "surveys.command": "survey",
    "sweeps.command": "sweep",
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}


# SST's interpreter imports this package too, and may be unable to load the native module.
def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("secnvm.configuration.catalog").VERSION
    if name == "__all__":
        return sorted(_HOMES)
    if name in _HOMES:
        return getattr(import_module(f"secnvm.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'secnvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
