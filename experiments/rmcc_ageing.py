"""Sets RMCC's usual start, with the counters in its table, against the long way there.

In the long run they start apart from the table, which brings them in under its real budget.
"""

import argparse

from tabulate import tabulate

import secnvm

STARTS = {"in the table": "auto", "apart": "0"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["anneal", "pagerank", "bfs", "btree"])
    parser.add_argument("--machine", default="rmcc-quick")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    settings = {"placements": "1"} | dict(each.split("=", 1) for each in arguments.set)
    rows = []
    for workload in arguments.workloads:
        for start, spread in STARTS.items():
            own = settings | {"counters.age_spread": spread}
            result = secnvm.run("rmcc", machine=arguments.machine, workload=workload, settings=own)
            stats, length = result["stats"], f"{result['warmup']['operations']:,}"
            accesses = stats["nvm.reads.total"] + stats["nvm.writes.total"]
            requests = stats["requests.reads"] + stats["requests.writes"]
            numbers = (
                f"{stats['memo.hit_rate']:.1%}",
                f"{accesses / requests:.3f}",
                f"{stats['nvm.writes.total'] / requests:.3f}",
                f"{stats['time_ns'] / requests:.2f}",
            )
            rows.append([workload, start, length, *numbers])
    headers = ["workload", "counters start", "warm-up", "hits", "accesses", "writes", "ns"]
    print("The last three columns are for each request.")
    print(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
