"""The commands that read a trace without simulating it."""

import os
from pathlib import Path

from secnvm import _native
from secnvm.configuration.config import Config, Settings, TracePath, chosen_settings, trace_paths
from secnvm.configuration.model import canonical
from secnvm.errors import InputError
from secnvm.running.pipes import file_behind, with_pipes_saved
from secnvm.running.results import Document, document
from secnvm.system.outputs import drafts_beside, writing
from secnvm.system.replacing import put_in_place, require_replaceable, sparing


def trace_info(trace: TracePath, *, settings: Settings | None = None) -> Document:
    """A trace's format, counts and footprint. `settings` may hold trace.format.

    format, compression, addresses, below_caches: what kind of file it is.
    recording, thread: the recording's id in hexadecimal or None, and the thread's number in it.
    cores: how many its column of threads names, or 1.
    last_stamp_ns: the time of the latest stamp, or None. The memory's clock counts as 1.6 GHz.
    instructions, loads, stores, flushes, fences: what a run without warm-up counts.
    branches, dependent_loads, transactions, stores_with_data: what only some formats have.
    footprint_bytes, pages: the 64-byte lines that are touched, in bytes, and their 4 KiB pages.
    persistent_bytes, stack_bytes: the size of the marked ranges.
    warnings: what could mislead.
    """
    config = canonical(chosen_settings(settings))
    return with_pipes_saved(trace, settings, lambda files: _describe(files[0], config))


def trace_convert(
    trace: TracePath, out: TracePath, *, settings: Settings | None = None
) -> Document:
    """Writes a trace in the binary format, and describes the new file.

    `out` appears whole or not at all, and is never the trace itself. It keeps the effect of
    `settings`, and replays as the original does, unless trace.warmup ends inside a record of
    several accesses, which the binary format keeps apart.
    """
    config = canonical(chosen_settings(settings))
    source, target = trace_paths([trace, out])
    _check_output(source, target)
    return with_pipes_saved(source, settings, lambda files: _convert(files[0], target, config))


def _describe(path: str, config: Config) -> Document:
    return document(trace=path, **_native.describe_trace(config, path))


def _check_output(source: str, target: str) -> None:
    what = f"the output '{target}'"
    if target == "-":
        raise InputError(f"{what} must be a regular file")
    with sparing({file_behind(source): "the trace itself"}):
        require_replaceable(target, what)


def _convert(source: str, target: str, config: Config) -> Document:
    place, what = Path(os.path.realpath(target)), f"trace '{target}'"
    with drafts_beside(place, what) as folder, writing(what):
        draft = folder / "draft"
        try:
            warnings = _native.convert_trace(config, source, str(draft))
        except InputError as error:
            raise InputError(str(error).replace(str(draft), target)) from None
        written = _describe(str(draft), {})
        put_in_place({place: draft})
    return written | {"trace": target, "source": source, "warnings": warnings}
