"""Runs a short simulation on the embedded host and on SST, and compares every statistic."""

import sys

import secnvm
from secnvm.running.sst_engine import unavailable

SHORT = {
    "workload.operations": 200,
    "workload.warmup": 200,
    "workload.prefill": 0,
    "workload.footprint": "1MiB",
}


def main() -> int:
    if reason := unavailable():
        print(f"Not repeated on SST: {reason}")
        return 0
    embedded, sst = (
        secnvm.run("thoth", workload="btree", settings=SHORT, engine=engine)["stats"]
        for engine in ("embedded", "sst")
    )
    different = [name for name in embedded if embedded[name] != sst[name]]
    for name in different:
        print(f"{name}: {embedded[name]} on the embedded host, but {sst[name]} on SST")
    equal = len(embedded) - len(different)
    print(f"A short run on both engines: {equal} of {len(embedded)} statistics are identical.")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
