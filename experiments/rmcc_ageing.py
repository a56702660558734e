"""Sets RMCC's free epochs against the long warm-up under the real budget that they stand in for.

Free epochs leave a graph program's counters less time to drift apart, and so flatter its hit rate.
"""

import argparse

from tabulate import tabulate

import secnvm
from secnvm.configuration.config import configure
from secnvm.configuration.quantities import size_bytes, whole_number

SIZES = ("workload.footprint", "l2.size", "llc.size", "metadata_cache.size", "page_size")
COUNTS = ("memo.epoch", "memo.new_group_reads")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["anneal", "pagerank"])
    parser.add_argument("--shrink", type=int, default=1, help="divides heaps, caches and the epoch")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    full = configure("rmcc", "rmcc")
    settings: dict[str, object] = {"placements": 1, "warmup.max_operations": 10**12}
    settings |= {key: f"{size_bytes(full, key) // arguments.shrink}B" for key in SIZES}
    settings |= {key: whole_number(full, key) // arguments.shrink for key in COUNTS}
    settings |= dict(each.split("=", 1) for each in arguments.set)
    rows = []
    for workload in arguments.workloads:
        for free in (16, 0):
            own = settings | {"memo.free_epochs": free}
            result = secnvm.run("rmcc", machine="rmcc", workload=workload, settings=own)
            stats, length = result["stats"], f"{result['warmup']['operations']:,}"
            accesses = stats["nvm.reads.total"] + stats["nvm.writes.total"]
            per_request = accesses / (stats["requests.reads"] + stats["requests.writes"])
            numbers = (
                f"{stats['memo.hit_rate']:.1%}",
                f"{per_request:.3f}",
                f"{stats['latency.read_ns']:.1f}",
            )
            rows.append([workload, free, length, *numbers])
    headers = ["workload", "free epochs", "warm-up", "hits", "accesses a request", "read, ns"]
    print(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
