"""For a change that must move no result: every scheme's statistics and journal, on small machines.

    .venv/bin/python tests/python/fingerprints.py before.json

The first call writes the file. Later ones name what differs from it, and then exit with status 1.
"""

import hashlib
import io
import json
import sys
import tempfile
from pathlib import Path

import secnvm

SMALL = {
    "cores": 2,
    "page_size": "4KiB",
    "workload.operations": 150,
    "workload.warmup": 150,
    "workload.prefill": "16KiB",
    "pub.size": "512B",
    "memo.epoch": 100,
    "memo.budget": "100%",
    "memo.new_group_reads": 4,
    "bitmap.adr_lines": 1,
    "l1.size": "1KiB",
    "l2.size": "2KiB",
    "llc.size": "4KiB",
    "counter_cache.size": "512B",
    "mac_cache.size": "2KiB",
    "tree_cache.size": "1KiB",
}
AGED = {
    "block_bytes": 64,
    "counters.age": 1000,
    "counters.age_spread": 0,
    "workload.footprint": "256KiB",
}
RUNS = {
    "hashmap": ("hashmap", {}),
    "aged": ("random", AGED | {"workload.operations": 1500, "engine.use_before_verify": True}),
    "overflows": ("queue", {"counters.minor_bits": 3, "engine.window_covers_queue": True}),
    "hot nodes": (
        "random",
        AGED
        | {"workload.operations": 6000, "counter_cache.size": "64B", "tree_cache.size": "128B"}
        | {"engine.overflow_stalls_all": True, "metadata_cache.flush_at_end": True},
    ),
    "short tree": (
        "btree",
        {"metadata_cache.unified": True, "metadata_cache.size": "1KiB", "tree.min_levels": 1}
        | {"metadata_cache.prefetch": "next-block", "metadata_cache.max_misses": 2},
    ),
}


def commits_in(journal):
    """All that follows the header, whose list of keys may grow."""
    rest = io.BytesIO(journal.partition(b"\n")[2])
    for _ in range(2 * int.from_bytes(rest.read(8), "little")):
        rest.read(int.from_bytes(rest.read(8), "little"))
    return rest.read()


def fingerprint(scheme, workload, settings, folder):
    journal = folder / "journal"
    journal.unlink(missing_ok=True)
    run = secnvm.run(scheme, workload=workload, settings=settings | {"wpq.journal": str(journal)})
    crash = secnvm.crash(
        scheme, workload=workload, settings=settings, at="last", as_configured=True
    )
    return run["stats"] | {
        "journal": hashlib.sha256(commits_in(journal.read_bytes())).hexdigest(),
        "mechanisms": run["mechanisms"],
        "crash": [crash[name] for name in ("contract", "failures", "slowest_recovery")],
    }


def main(file):
    schemes = [scheme["name"] for scheme in secnvm.schemes()["schemes"]]
    before = json.loads(file.read_text()) if file.exists() else None
    with tempfile.TemporaryDirectory() as folder:
        now = {
            f"{scheme}, {name}": fingerprint(scheme, workload, SMALL | keys, Path(folder))
            for scheme in schemes
            for name, (workload, keys) in RUNS.items()
            if before is None or f"{scheme}, {name}" in before
        }
    if before is None:
        file.write_text(json.dumps(now))
        return 0
    moved = [
        f"{run}: {name} was {value}, and is {now[run].get(name)}"
        for run, values in before.items()
        for name, value in values.items()
        if now[run].get(name) != value
    ]
    print(*moved, f"{len(moved)} values moved in {len(before)} runs.", sep="\n")
    return 1 if moved else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
