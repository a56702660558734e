"""A simulator of secure non-volatile memory.

Each command of `secnvm` is a function here, and returns the document that `--json` prints.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from secnvm.errors import InputError

if TYPE_CHECKING:
    from secnvm.api import (
        attack,
        compare,
        crash,
        doctor,
        plot,
        reference,
        run,
        schemes,
        trace_convert,
        trace_info,
    )
    from secnvm.definitions import Machine, Scheme
    from secnvm.recorder.record import record
    from secnvm.reproduction.command import reproduce
    from secnvm.surveys.command import survey
    from secnvm.sweeps.command import sweep

__all__ = [
    "InputError",
    "Machine",
    "Scheme",
    "attack",
    "compare",
    "crash",
    "doctor",
    "plot",
    "record",
    "reference",
    "reproduce",
    "run",
    "schemes",
    "survey",
    "sweep",
    "trace_convert",
    "trace_info",
]


# SST's interpreter imports this package too, and may be unable to load the native module.
def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("secnvm.catalog").VERSION
    if name in ("Machine", "Scheme"):
        return getattr(import_module("secnvm.definitions"), name)
    if name == "record":
        return import_module("secnvm.recorder.record").record
    if name == "reproduce":
        return import_module("secnvm.reproduction.command").reproduce
    if name == "survey":
        return import_module("secnvm.surveys.command").survey
    if name == "sweep":
        return import_module("secnvm.sweeps.command").sweep
    if name in __all__:
        return getattr(import_module("secnvm.api"), name)
    raise AttributeError(f"module 'secnvm' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
