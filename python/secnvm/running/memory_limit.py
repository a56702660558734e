"""Refuses a machine whose empty tables alone would not fit in the computer's memory.

Without this the kernel would kill the run, or some other program, with no message. The rest of
a machine, the NVM and the PUB included, grows only with the lines that a run touches.
The limit is the least of memory and swap, a cgroup's, `ulimit -v` and `ulimit -d`. A topology
file's machine is not checked.
"""

import os
import re
import resource
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from secnvm.configuration.channels import for_channel
from secnvm.configuration.config import Config
from secnvm.configuration.quantities import size_bytes, whole_number
from secnvm.errors import InputError
from secnvm.graph import nvm_timing

# What the model takes for each. A test holds the estimate to the memory that it really takes.
_TAG_BYTES = 4  # CacheTags
_WAY_BYTES = 24  # CacheWay
_BANK_BYTES = 1300  # The two empty queues that the write-pending queue's scheduler has for a bank.

_SPLIT_CACHES = ("counter_cache", "mac_cache", "tree_cache")
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def require_memory(config: Config) -> None:
    needs = bytes_needed(config)
    limit, whose = min(_limits())
    if sum(needs.values()) > limit:
        largest = max(needs, key=needs.__getitem__)
        raise InputError(
            f"this machine needs at least {_spelled(sum(needs.values()))} of memory to simulate, "
            f"and {whose} {_spelled(limit)}; the largest part is {largest}"
        )


def bytes_needed(config: Config) -> dict[str, int]:
    """For each table that is allocated whole at the start, by the keys that size it."""
    cores, channels = whole_number(config, "cores"), whole_number(config, "nvm.channels")

    def blocks(cache_name: str) -> int:
        return size_bytes(config, f"{cache_name}.size") // whole_number(config, "block_bytes")

    needs = {f"{name}.size x cores": blocks(name) * cores * _TAG_BYTES for name in ("l1", "l2")}
    needs["llc.size"] = blocks("llc") * _TAG_BYTES
    for name in ["metadata_cache"] if config["metadata_cache.unified"] == "true" else _SPLIT_CACHES:
        needs[f"{name}.size x nvm.channels"] = blocks(name) * channels * _WAY_BYTES
    pcms = [for_channel(config, n) for n in range(channels) if nvm_timing(config, n) == "builtin"]
    if banks := sum(
        whole_number(its, "nvm.banks") * whole_number(its, "nvm.ranks") for its in pcms
    ):
        needs["nvm.banks x nvm.ranks x nvm.channels"] = banks * _BANK_BYTES
    return needs


def _limits() -> Iterator[tuple[int, str]]:
    yield _installed_bytes(), "this computer has"
    for limit in _group_limits():
        yield limit, "this process's cgroup allows"
    for kind, option in ((resource.RLIMIT_AS, "-v"), (resource.RLIMIT_DATA, "-d")):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            yield limit, f"`ulimit {option}` allows"


@cache
def _installed_bytes() -> int:
    swap = re.search(r"SwapTotal:\s*(\d+) kB", _text(Path("/proc/meminfo")))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return memory + (int(swap[1]) * 1024 if swap else 0)


@cache
def _group_limits() -> list[int]:
    """Those of this process's cgroup and of the groups above it, in version 1 or 2."""
    texts = []
    for controller, group in re.findall(r"^\d+:(memory|):/(.*)$", _text(_OWN_GROUPS), re.MULTILINE):
        name = "memory.limit_in_bytes" if controller else "memory.max"
        for level in (Path(group), *Path(group).parents):
            texts.append(_text(_GROUPS / controller / level / name).strip())
    return [int(text) for text in texts if text.isdigit()]


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace")
    return ""


def _spelled(size: int) -> str:
    return f"{size / 2**30:,.1f} GiB" if size >= 2**30 else f"{size >> 20} MiB"
