"""Named settings. A scheme chooses policies; a machine chooses sizes and latencies."""

from dataclasses import dataclass

from secnvm.catalog import PARAMETERS


@dataclass(frozen=True)
class Preset:
    summary: str
    source: str
    settings: dict[str, str]  # Where it differs from the declared defaults.
    caveat: str | None = None  # A warning for every result that uses it.


NO_PAPER = "No paper"  # How the source of a scheme that was never published begins.
_THOTH_PAPER = (
    "Thoth: Bridging the Gap Between Persistently Secure Memories and Memory Interfaces of "
    "Emerging NVMs"
)
_SECPM_PAPER = "SecPM"
_PLP_PAPER = (
    "Persist Level Parallelism: Streamlining Integrity Tree Updates for Secure Persistent Memory"
)

_SCUE_PAPER = (
    "Root Crash Consistency of SGX-style Integrity Trees in Secure Non-Volatile Memory Systems"
)
_RMCC_PAPER = "Self-Reinforcing Memoization for Cryptography Calculations in Secure Memory Systems"

_ENCRYPTED = {"policy.counters": "split", "policy.pad": "aes"}
_VERIFIED = _ENCRYPTED | {
    "policy.mac": "separate",
    "policy.tree": "bonsai",
    "policy.schedule": "serial",
}
_WRITTEN_BACK = {"policy.counter_persistence": "write-back", "policy.mac_persistence": "write-back"}
_WRITTEN_THROUGH = dict.fromkeys(_WRITTEN_BACK, "write-through")
_WITH_ECC = {
    "policy.mac": "co-located",
    "policy.check_bits": "co-located",
    "policy.counter_persistence": "stop-loss",
}
_SHADOWED = _VERIFIED | {"policy.reach": "lazy", "policy.recovery_aid": "shadow-table"}
_ANUBIS = _SHADOWED | _WRITTEN_THROUGH
_THOTH = _ANUBIS | {
    "policy.counter_persistence": "partial-updates",
    "policy.mac_persistence": "partial-updates",
}

_SECPM = _ENCRYPTED | {"policy.counter_persistence": "write-reduction", "wpq.merge": "false"}
_SECPM_NO_CWR = _SECPM | {"policy.counter_persistence": "write-through"}
_PLP = _VERIFIED | _WRITTEN_THROUGH | {"policy.reach": "eager", "wpq.two_step": "true"}
_PLP_STRICT = _PLP | {"core.persistency": "strict", "tree.misses_stall": "true"}
_PLP_EPOCHS = _PLP | {"core.persistency": "epoch", "policy.commit": "root-apart"}

# No HMAC of a counter tree needs another, so they overlap as freely as those of the data.
_COUNTER_TREE = {"policy.tree": "sit", "policy.schedule": "out-of-order"}
_SIT = (
    _ENCRYPTED
    | _COUNTER_TREE
    | {"policy.mac": "co-located", "policy.counter_persistence": "write-through"}
)
_SUMMING = _SIT | {"policy.tree": "sit-summing"}
_SCUE = _SUMMING | {"policy.reach": "shortcut"}


def _secure_dram(counters: str, arity: int) -> dict[str, str]:
    """One format at every level of a lazy counter tree, with nothing written through."""
    return _COUNTER_TREE | {
        "policy.counters": counters,
        "policy.pad": "aes",
        "policy.mac": "dot-product",
        "policy.node_counters": counters,
        "tree.arity": str(arity),
    }


SCHEMES = {
    "insecure": Preset(
        "Plain NVM: no encryption and no integrity.",
        f"{NO_PAPER}: the point of reference",
        {},
    ),
    "encrypted": Preset(
        "Counter-mode encryption alone; a counter reaches NVM only when evicted.",
        f"{_THOTH_PAPER}, section II-A",
        _ENCRYPTED | _WRITTEN_BACK,
    ),
    "write-back": Preset(
        "Encryption, MACs and an eager Bonsai tree; metadata reaches NVM only when evicted.",
        f"{_THOTH_PAPER}, section II-A",
        _VERIFIED | _WRITTEN_BACK | {"policy.reach": "eager"},
    ),
    "anubis": Preset(
        "Thoth's baseline: every write also persists its counter block and its MAC block.",
        f"{_THOTH_PAPER}, section V-A",
        _ANUBIS,
    ),
    "anubis-ecc": Preset(
        "Anubis on a memory with spare bits: MACs beside the data, and Osiris's counters.",
        f"{_THOTH_PAPER}, section V-F",
        _SHADOWED | _WITH_ECC,
    ),
    "thoth": Preset(
        "Counter and MAC updates persist packed together in a partial update buffer.",
        f"{_THOTH_PAPER}, section IV",
        _THOTH | {"pub.eviction": "wtsc"},
    ),
    "thoth-wtbc": Preset(
        "Thoth, with a dirty bit per counter and MAC to decide what an eviction writes.",
        f"{_THOTH_PAPER}, section IV-B",
        _THOTH | {"pub.eviction": "wtbc"},
    ),
    "osiris": Preset(
        "Counters persist at every Nth update; recovery finds the rest by the ECC bits.",
        f"Osiris, as described in {_THOTH_PAPER}, section II-B",
        _VERIFIED | _WITH_ECC | {"policy.reach": "eager"},
    ),
    "triad": Preset(
        "Counters, MACs and the tree's lowest levels are written through; the rest is rebuilt.",
        "Triad-NVM, in this project's reading",
        _VERIFIED | _WRITTEN_THROUGH | {"policy.reach": "eager", "policy.tree_write_through": "1"},
    ),
    "secpm": Preset(
        "Counters are written through with their data, and the queue drops superseded ones.",
        f"{_SECPM_PAPER}, section 3",
        _SECPM,
    ),
    "secpm-no-cwr": Preset(
        "SecPM without counter write reduction: two NVM writes for each flush.",
        f"{_SECPM_PAPER}, section 4.1",
        _SECPM_NO_CWR,
    ),
    "secpm-no-register": Preset(
        "SecPM without its register: a counter is durable before its ciphertext. Unsafe.",
        f"{_SECPM_PAPER}, Figure 6",
        _SECPM | {"policy.commit": "data-apart"},
    ),
    "plp-unordered": Preset(
        "Every store is written through, and no later one waits for its root. Unsafe.",
        f"{_PLP_PAPER}, Table IV",
        _PLP_STRICT | {"policy.schedule": "out-of-order", "policy.commit": "root-unordered"},
    ),
    "plp-sp": Preset(
        "Strict persistency, with one tree update at a time.",
        f"{_PLP_PAPER}, section IV-A1",
        _PLP_STRICT,
    ),
    "plp-pipeline": Preset(
        "Strict persistency, with tree updates pipelined level by level.",
        f"{_PLP_PAPER}, section IV-A2",
        _PLP_STRICT | {"policy.schedule": "pipelined"},
    ),
    "plp-o3": Preset(
        "Epoch persistency, with an epoch's tree updates out of order.",
        f"{_PLP_PAPER}, section IV-B1",
        _PLP_EPOCHS | {"policy.schedule": "out-of-order"},
    ),
    "plp-coalescing": Preset(
        "Epoch persistency, with neighbouring tree updates sharing their common path.",
        f"{_PLP_PAPER}, section IV-B2",
        _PLP_EPOCHS | {"policy.schedule": "coalescing"},
    ),
    "sit-lazy": Preset(
        "A counter tree in which a write updates only its leaf's parent. Unsafe.",
        f"{_SCUE_PAPER}, section V-A",
        _SIT,
    ),
    "sit-eager": Preset(
        "A counter tree whose root follows each write a hash later. Unsafe in that window.",
        f"{_SCUE_PAPER}, section III-B",
        _SUMMING | {"policy.reach": "eager", "policy.commit": "root-unordered"},
    ),
    "sit-plp": Preset(
        "A counter tree in which every write persists its whole branch.",
        f"{_SCUE_PAPER}, section V-A",
        _SIT | {"policy.reach": "eager", "policy.tree_write_through": "40"},
    ),
    "bmf-ideal": Preset(
        "Every counter block's parent is a root in on-chip non-volatile storage.",
        f"{_SCUE_PAPER}, section V-A",
        _SIT | {"policy.reach": "forest"},
    ),
    "scue": Preset(
        "A write adds to a recovery root at once; recovery sums the counters from the leaves.",
        f"{_SCUE_PAPER}, section IV",
        _SCUE,
    ),
    "scue-star": Preset(
        "SCUE, with a bitmap of the stale nodes for a fast recovery.",
        f"{_SCUE_PAPER}, section V-D",
        _SCUE | {"policy.recovery_aid": "bitmap"},
    ),
    "scue-agit": Preset(
        "SCUE, with a shadow table of the stale nodes for a fast recovery.",
        f"{_SCUE_PAPER}, section V-D",
        _SCUE | {"policy.recovery_aid": "shadow-table"},
    ),
    "sgx": Preset(
        "Secure DRAM with eight 56-bit counters in a block, and an 8-ary counter tree.",
        f"{_RMCC_PAPER}, section II-A",
        _secure_dram("sgx", 8),
    ),
    "sc64": Preset(
        "Secure DRAM with 64 split counters in a block, at every level.",
        f"{_RMCC_PAPER}, section II-D",
        _secure_dram("sc64", 64),
    ),
    "morphable": Preset(
        "Secure DRAM with 128 Morphable Counters in a block, at every level.",
        f"Morphable Counters, as used in {_RMCC_PAPER}, section V",
        _secure_dram("morphable", 128),
    ),
    "rmcc": Preset(
        "Morphable Counters, steered towards values whose AES result is memoized.",
        f"{_RMCC_PAPER}, section IV",
        _secure_dram("morphable", 128) | {"policy.pad": "memoized"},
    ),
}


def _cache(name: str, size: str, ways: int) -> dict[str, str]:
    return {f"{name}.size": size, f"{name}.ways": str(ways)}


_SECPM_MACHINE = {
    "core.frequency": "2GHz",
    "block_bytes": "64",
    **_cache("l1", "64KiB", 8),
    **_cache("l2", "512KiB", 8),
    **_cache("llc", "4MiB", 8),
    "l2.latency": "8cycles",
    "llc.latency": "30cycles",
    "nvm.capacity": "16GiB",
    "nvm.read_latency": "48ns",
    "nvm.write_latency": "300ns",
    "aes.latency": "40ns",
    "wpq.entries": "32",
    "wpq.merge": "false",
    **_cache("counter_cache", "1MiB", 8),
    "metadata_cache.latency": "12cycles",
}
_PLP_MACHINE = {
    "cores": "1",
    "block_bytes": "64",
    **_cache("l1", "64KiB", 8),
    **_cache("l2", "512KiB", 16),
    **_cache("llc", "4MiB", 32),
    "llc.latency": "30cycles",
    # Not in the table. With so many, the controller is the limit, and not the core.
    "core.flush_queue": "64",
    "wpq.entries": "32",
    "wpq.two_step": "true",
    **_cache("counter_cache", "128KiB", 8),
    **_cache("mac_cache", "128KiB", 8),
    **_cache("tree_cache", "128KiB", 8),
    "tree.min_levels": "9",
    "tree.misses_stall": "true",
    "engine.use_before_verify": "true",
    "nvm.capacity": "8GiB",
    "nvm.read_latency": "55ns",
    "nvm.write_latency": "150ns",
    "nvm.t_cl": "12.5ns",
}

_SCUE_MACHINE = {
    "cores": "8",
    "core.frequency": "2GHz",
    "block_bytes": "64",
    # Eight heaps that lay a power of two apart would have all their hot nodes in a few cache sets.
    "workload.footprint": "65000KiB",
    **_cache("l1", "64KiB", 2),
    **_cache("l2", "512KiB", 8),
    **_cache("llc", "4MiB", 8),
    "nvm.capacity": "16GiB",
    "nvm.read_latency": "48ns",
    "nvm.write_latency": "300ns",
    "wpq.metadata_entries": "10",
    "wpq.merge": "false",
    "wpq.drain_threshold": "0%",
    "metadata_cache.unified": "true",
    **_cache("metadata_cache", "256KiB", 8),
    "tree.min_levels": "9",
}
_RMCC_MACHINE = {
    "core.frequency": "3.2GHz",
    "block_bytes": "64",
    "page_size": "2MiB",
    "workload.footprint": "128MiB",
    **_cache("l1", "64KiB", 8),
    **_cache("l2", "1MiB", 8),
    **_cache("llc", "8MiB", 16),
    "l1.latency": "2ns",
    "l2.latency": "4ns",
    "llc.latency": "17ns",
    "l1.prefetch_degree": "1",
    "l2.prefetch_degree": "2",
    "metadata_cache.unified": "true",
    **_cache("metadata_cache", "128KiB", 32),
    "tree.min_levels": "1",
    "aes.latency": "15ns",
    "counters.age": "100000",
    "engine.pad_before_verify": "true",
    "engine.max_overflows": "2",
    "engine.reencryption_window": "4",
    "engine.window_covers_queue": "true",
    "engine.overflow_stalls_all": "true",
    "nvm.timing": "ddr4",
    "nvm.capacity": "128GiB",
    # DRAM has no ADR queue to wait in, so the limits are those of the device's own queues.
    "wpq.drain_threshold": "0%",
    **dict.fromkeys(
        ("wpq.entries", "engine.max_reads", "engine.max_writes", "metadata_cache.max_misses"), "256"
    ),
}
_QUICK_RMCC_MACHINE = _RMCC_MACHINE | {
    "workload.footprint": "512KiB",
    # A tree's arity does not shrink, so only heaps that lie together have as few nodes for each
    # block of the cache as the paper's have.
    "nvm.capacity": "128MiB",
    "page_size": "0B",
    "l1.size": "1KiB",  # Any less would not hold the lines that one vertex works on.
    "l2.size": "4KiB",
    "llc.size": "32KiB",
    "metadata_cache.size": "512B",
    "ddr4.row_size": "256B",  # With whole rows, so small a footprint would mostly find them open.
    "memo.epoch": "4000",
    "memo.new_group_reads": "8",
}

DEFAULT_MACHINE = "thoth"
MACHINES = {
    "thoth": Preset("The defaults of every key.", f"{_THOTH_PAPER}, Table I", {}),
    "secpm": Preset(
        "Four cores at 2 GHz, and a queue that merges nothing.",
        f"{_SECPM_PAPER}, Table 3",
        _SECPM_MACHINE,
    ),
    "plp": Preset("One core, and a 9-level tree.", f"{_PLP_PAPER}, Table III", _PLP_MACHINE),
    "scue": Preset(
        "Eight cores, one metadata cache, and queue entries of its own for metadata.",
        f"{_SCUE_PAPER}, Table II",
        _SCUE_MACHINE,
    ),
    "rmcc": Preset(
        "Four cores over DDR4, with aged counters.", f"{_RMCC_PAPER}, Table I", _RMCC_MACHINE
    ),
    "rmcc-quick": Preset(
        "The same at a 256th of the size, so that the memoization tables settle within minutes.",
        f"{_RMCC_PAPER}, Table I, scaled down",
        _QUICK_RMCC_MACHINE,
        "this is a quick scale: footprint, caches and epoch are a 256th of the paper's machine, "
        "and so few level-1 nodes are in use that their table's hit rate says little",
    ),
}

# `compare` takes one of these names for all of its workloads.
WORKLOAD_SUITES = {
    "transactions": ("array", "queue", "btree", "hashmap", "rbtree", "ctree"),
    "irregular": ("pagerank", "bfs", "components", "anneal"),
    "standins": tuple(
        name for name in PARAMETERS["workload"]["options"] if name.startswith("standin-")
    ),
}
