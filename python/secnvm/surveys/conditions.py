"""The one machine, what is held equal on it, and the sizes of the runs."""

from dataclasses import dataclass

from secnvm.configuration.config import Config

MACHINE = "thoth"
BASELINE = "insecure"

# These override the schemes, some of which bring their paper's machine along.
HELD_EQUAL = {
    "block_bytes": "128",
    "nvm.channels": "1",
    "metadata_cache.unified": "false",
    "wpq.merge": "true",
    "wpq.two_step": "false",
    "core.persistency": "explicit",
    "tree.misses_stall": "false",
    # The machine's ten levels would pad an eager path, and undo a high arity.
    "tree.min_levels": "1",
}
# They fill in any warm-up. Caches that never evict would hide every write under eADR.
_CPU_CACHES = {"l1.size": "2KiB", "l2.size": "8KiB", "llc.size": "64KiB"}


def _sizes(*sizes: str) -> Config:
    keys = ("counter_cache.size", "mac_cache.size", "tree_cache.size", "pub.size")
    return _CPU_CACHES | dict(zip(keys, sizes, strict=True))


def _length(warmup: int, operations: int) -> Config:
    """Runs this short have no steady state to find, and their structures start empty."""
    lengths = {"workload.warmup": str(warmup), "workload.operations": str(operations)}
    return lengths | {"workload.prefill": "0", "warmup.mode": "detailed"}


@dataclass(frozen=True)
class Stage:
    settings: Config
    workloads: tuple[str, ...]
    seeds: tuple[int, ...]


@dataclass(frozen=True)
class Scale:
    label: str
    screening: Stage  # Every mix. No other stage has its seed.
    screened_points: int  # Crash points in each of those runs.
    leaders: int  # Mixes that go on, for each way of leading.
    measuring: Stage  # The named schemes and the leading mixes.
    recorded_operations: int  # Transactions of each thread of an example program.
    stress: Stage  # The same entrants, crashed at every point and attacked.
    tries: int


# So cramped that a few transactions evict all kinds of metadata, and overflow their counters.
_CRAMPED = _sizes("512B", "512B", "1KiB", "512B") | {
    "cores": "2",
    "counters.minor_bits": "4",
    "pcb.share": "0%",
}
# A scheme that merges most of its updates would not turn its PUB over in so short a warm-up.
_FULL_PUB = {"warmup.mode": "functional", "warmup.fill_pub": "true"}
_EIGHTH = ("8KiB", "16KiB", "32KiB")
_WHOLE = ("64KiB", "128KiB", "256KiB")

SCALES = {
    "quick": Scale(
        "quick scale: short runs, a 64 KiB last-level cache, an eighth of the metadata caches, and "
        "32 KiB for Thoth's 64 MiB buffer",
        Stage(_sizes(*_EIGHTH, "4KiB") | _length(64, 128), ("hashmap",), (0,)),
        screened_points=3,
        leaders=1,
        measuring=Stage(
            _sizes(*_EIGHTH, "32KiB") | _length(400, 600) | _FULL_PUB,
            ("array", "queue", "btree", "hashmap"),
            (1, 2, 3),
        ),
        recorded_operations=200,
        stress=Stage(_CRAMPED | _length(0, 17), ("hashmap",), (1,)),
        tries=2,
    ),
    "full": Scale(
        "full scale: a 64 KiB last-level cache, the whole metadata caches, and a 1 MiB PUB",
        Stage(_sizes(*_EIGHTH, "64KiB") | _length(700, 800), ("btree", "hashmap"), (0,)),
        screened_points=16,
        leaders=3,
        measuring=Stage(
            _sizes(*_WHOLE, "1MiB") | _length(12000, 12000) | _FULL_PUB,
            ("array", "queue", "btree", "hashmap", "rbtree", "ctree"),
            (1, 2, 3, 4, 5),
        ),
        recorded_operations=7000,
        stress=Stage(_CRAMPED | _length(0, 40), ("array", "btree", "hashmap"), (1,)),
        tries=8,
    ),
}
