"""What a transaction does in each built-in map, and in the map of PMDK's that it stands in for.

One core runs each with 64-byte blocks, so that a write that reaches the controller is one line.
A line is repeated if it is among the 64 that were written before it: a queue might still hold it.
"""

import argparse
import struct
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

import secnvm

MAPS = ("btree", "ctree", "rbtree", "hashmap")
LINE_BYTES = 64
RECENT_LINES = 64
EVENT = struct.Struct("<4Q")  # elements/base/journal/boundary_log.h has the format.
WRITE = 1


def lines_written(log: Path) -> Iterator[int]:
    """What the fill has left comes first, at time 0."""
    events = log.read_bytes().partition(b"\n")[2]
    at = 0
    while at < len(events):
        kind, time, line, _ = EVENT.unpack_from(events, at)
        at += EVENT.size + (LINE_BYTES if kind == WRITE else 0)
        if kind == WRITE and time:
            yield line


def repeated(lines: Iterator[int]) -> int:
    recent, count = deque(maxlen=RECENT_LINES), 0
    for line in lines:
        count += line in recent
        recent.append(line)
    return count


def row_of(workload: str, settings: dict[str, object]) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        own = {"cores": 1, "block_bytes": LINE_BYTES, "engine.boundary_log": log}
        stats = secnvm.run("insecure", workload=workload, settings=own | settings)["stats"]
        counts = [stats[name] for name in ("core.flushes", "core.fences", "instructions")]
        counts += [stats["requests.writes"], repeated(lines_written(log))]
    return [workload, *(count / stats["transactions.count"] for count in counts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=MAPS, help=", ".join(MAPS))
    parser.add_argument("--operations", type=int, default=3000)
    parser.add_argument("--transaction-size", default="128B")
    parser.add_argument("--prefill", default="auto")
    chosen = vars(parser.parse_args())
    workloads = [name for kind in chosen.pop("maps") for name in (kind, f"pmdk-{kind}")]
    settings = {f"workload.{key}": value for key, value in chosen.items()} | {"workload.warmup": 0}
    headings = ["workload", "flushes", "fences", "instructions", "lines written", "repeated"]
    print(tabulate([row_of(each, settings) for each in workloads], headings, floatfmt=",.1f"))


if __name__ == "__main__":
    main()
