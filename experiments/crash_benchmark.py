"""Measures the crash explorer: how a point's cost grows with capacity, and with the blocks written.

The traces persist contiguous blocks, one at a time, and the PUB is small.
"""

import argparse
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from tabulate import tabulate

import secnvm
from secnvm.checks.recording import Recording, record
from secnvm.configuration.presets import DEFAULT_MACHINE
from secnvm.running.engine import choose_engine
from secnvm.running.plan import make_plan

CAPACITIES = ("16MiB", "1GiB", "32GiB", "1TiB", "64TiB")
SMALL_PUB = {"pub.size": "2KiB"}
BLOCK_BYTES = 128
PASSES = 3
GROWTH = (1, 10, 100)
# Reading everything is slow, so it is timed at fewer points.
POINTS_PER_FULL_READ = 100


def write_trace(trace: Path, blocks: Iterable[int]) -> None:
    addresses = (block * BLOCK_BYTES for block in blocks)
    trace.write_text("".join(f"W {at:#x}\nF {at:#x}\nS\n" for at in addresses))


def require_recovery(failure: dict[str, object] | None) -> None:
    if failure:
        raise SystemExit(f"a point failed: {failure['reason']}")


def at_capacity(scheme: str, trace: Path, capacity: str) -> tuple[int, int, float]:
    """The tree's levels, the points tried, and the host seconds for each, on all cores."""
    settings = SMALL_PUB | {"nvm.capacity": capacity, "tree.min_levels": 1}
    found = secnvm.crash(scheme, traces=trace, settings=settings, second_crash="none", carry_on=0)
    require_recovery(found["first_failure"])
    levels = found["run"]["stats"]["tree.levels"]
    return levels, found["points"], found["host"]["seconds"] / found["points"]


def capacity_table(scheme: str, trace: Path, blocks: int) -> str:
    write_trace(trace, [*range(blocks)] * PASSES)
    results = {capacity: at_capacity(scheme, trace, capacity) for capacity in CAPACITIES}
    smallest = results[CAPACITIES[0]][2]
    rows = [
        [capacity, levels, points, f"{1 / seconds:,.0f}", f"{seconds / smallest:.2f}x"]
        for capacity, (levels, points, seconds) in results.items()
    ]
    return tabulate(rows, ["capacity", "tree levels", "points", "per host second", "cost of one"])


def rates(recording: Recording, points: int) -> tuple[float, float]:
    """Points per CPU second at the run's end: as explored, and then reading everything at each."""
    explorer = recording.explorer()

    def rate(first: int, end: int) -> float:
        start = time.process_time()
        for point in range(first, end):
            explorer.advance_to(point)
            require_recovery(explorer.crash(0).failure)
        return (end - first) / (time.process_time() - start)

    switch = explorer.commits - max(1, points // POINTS_PER_FULL_READ)
    first = switch - points
    rate(first, first + 1)  # This one winds through the run, and decrypts every block.
    as_explored = rate(first + 1, switch)
    explorer.cross_check_always()
    return as_explored, rate(switch, explorer.commits)


def growth_table(scheme: str, trace: Path, blocks: int) -> str:
    rows = []
    rewritten = [*range(blocks)] * (PASSES + 1)
    for written in (blocks * factor for factor in GROWTH):
        write_trace(trace, [*range(written), *rewritten])
        plan = make_plan(scheme, DEFAULT_MACHINE, None, [str(trace)], SMALL_PUB)
        with record(plan, choose_engine("embedded", 1, "builtin")) as recording:
            changes, everything = rates(recording, len(rewritten))
        ratio = f"{changes / everything:.1f}x"
        rows.append([f"{written:,}", f"{everything:,.0f}", f"{changes:,.0f}", ratio])
    return tabulate(rows, ["blocks written", "reading everything", "reading the changes", "ratio"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheme", default="thoth", help="default: %(default)s")
    parser.add_argument(
        "--blocks", type=int, default=1000, help="the fewest (default: %(default)s)"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "trace")
        print(capacity_table(options.scheme, trace, options.blocks), end="\n\n")
        print(growth_table(options.scheme, trace, options.blocks))


if __name__ == "__main__":
    main()
