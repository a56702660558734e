"""The files that a run reads and writes. sst's own interpreter imports this too."""

import stat
from contextlib import suppress
from pathlib import Path

from secnvm.configuration.config import Config, trace_files
from secnvm.configuration.definitions import Definition
from secnvm.configuration.quantities import whole_number
from secnvm.configuration.settings import RECORD_KEYS
from secnvm.errors import quoted
from secnvm.system.replacing import Roles, require_no_input, require_replaceable, sparing


def input_files(config: Config, *definitions: Definition) -> Roles:
    files = dict.fromkeys(trace_files(config), "a trace")
    if edges := config.get("workload.graph"):
        files[edges] = "the edge list"
    for definition in definitions:
        files |= definition.files
    return files


def record_files(config: Config, key: str) -> list[str]:
    """The journal or the boundary log of each channel."""
    if not (name := config.get(key)):
        return []
    channels = whole_number(config, "nvm.channels")
    return [f"{name}.{channel}" for channel in range(channels)] if channels > 1 else [name]


def is_a_stream(files: list[str]) -> bool:
    """Whether they are one device or pipe, which is written to, and not replaced."""
    with suppress(OSError):
        kinds = [stat.S_IFMT(Path(file).stat().st_mode) for file in files]
        return len(kinds) == 1 and kinds[0] not in (stat.S_IFREG, stat.S_IFDIR)
    return False


def require_writable_records(config: Config) -> Roles:
    """Gives the files, each with its key. None may replace another."""
    records: dict[str, str] = {}
    for key in RECORD_KEYS:
        paths = record_files(config, key)
        require = require_no_input if is_a_stream(paths) else require_replaceable
        with sparing(records):
            for path in paths:
                require(path, f"{key} = {quoted(path)}")
        records |= dict.fromkeys(paths, key)
    return records
