"""The built-in machines. Each has the sizes and latencies of a paper's table."""

from secnvm.configuration.preset import (
    PLP_PAPER,
    RMCC_PAPER,
    SCUE_PAPER,
    SECPM_PAPER,
    THOTH_PAPER,
    Preset,
)


def _cache(name: str, size: str, ways: int) -> dict[str, str]:
    return {f"{name}.size": size, f"{name}.ways": str(ways)}


# NVMain's stock PCM keeps 1,024 neighbouring blocks in a bank, and buffers 32 of them. Its tWR is
# what the two tables give for a write. Its file asks for a row of 4 blocks, but misspells the key,
# so NVMain runs it with the default of 32.
_NVMAIN_PCM = {
    "nvm.bank_run": "64KiB",
    "nvm.row_size": "2KiB",
    "wpq.burst_holds": "channel",
    "nvm.write_mode": "recovery",
    "nvm.read_latency": "48ns",
    "nvm.write_latency": "300ns",
}

_SECPM_MACHINE = {
    "core.frequency": "2GHz",
    "block_bytes": "64",
    **_cache("l1", "64KiB", 8),
    **_cache("l2", "512KiB", 8),
    **_cache("llc", "4MiB", 8),
    "l2.latency": "8cycles",
    "llc.latency": "30cycles",
    "nvm.capacity": "16GiB",
    **_NVMAIN_PCM,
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
    # The table's clock and queues are those of gem5's DDR4_2400_16x4, and so is the row.
    "nvm.row_size": "8KiB",
    "nvm.write_mode": "recovery",
    "nvm.read_latency": "55ns",
    "nvm.write_latency": "150ns",
    "nvm.t_cl": "12.5ns",
}

_SCUE_MACHINE = {
    "cores": "8",
    "core.frequency": "2GHz",
    "block_bytes": "64",
    **_cache("l1", "64KiB", 2),
    **_cache("l2", "512KiB", 8),
    **_cache("llc", "4MiB", 8),
    "nvm.capacity": "16GiB",
    **_NVMAIN_PCM,
    "wpq.metadata_entries": "10",
    "wpq.merge": "false",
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
    "thoth": Preset("The defaults of every key.", f"{THOTH_PAPER}, Table I", {}),
    "secpm": Preset(
        "Four cores at 2 GHz, and a queue that merges nothing.",
        f"{SECPM_PAPER}, Table 3",
        _SECPM_MACHINE,
    ),
    "plp": Preset("One core, and a 9-level tree.", f"{PLP_PAPER}, Table III", _PLP_MACHINE),
    "scue": Preset(
        "Eight cores, one metadata cache, and queue entries of its own for metadata.",
        f"{SCUE_PAPER}, Table II",
        _SCUE_MACHINE,
    ),
    "rmcc": Preset(
        "Four cores over DDR4, with aged counters.", f"{RMCC_PAPER}, Table I", _RMCC_MACHINE
    ),
    "rmcc-quick": Preset(
        "The same at a 256th of the size, so that thousands of epochs take only minutes.",
        f"{RMCC_PAPER}, Table I, scaled down",
        _QUICK_RMCC_MACHINE,
        "this is a quick scale: footprint, caches and epoch are a 256th of the paper's machine, "
        "and so few level-1 nodes are in use that their table's hit rate says little",
    ),
}
