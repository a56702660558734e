"""Measures sweeps: two workers against one, and how soon a large grid's first run is stored.

The first part needs two idle cores. Times are those of the whole command, start-up included.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

POLL_SECONDS = 0.005


def sweep_command(folder: str, operations: int, vary: dict[str, list], jobs: int) -> list[str]:
    lines = ['schemes = ["thoth"]', 'workloads = ["hashmap"]', "[set]"]
    lines += [f"workload.{length} = {operations}" for length in ("warmup", "operations")]
    lines += ["workload.prefill = 0", 'workload.footprint = "1MiB"', "[vary]"]
    lines += [f"{key} = {json.dumps(values)}" for key, values in vary.items()]
    grid = Path(folder, "grid.toml")
    grid.write_text("\n".join(lines))
    return [sys.executable, "-m", "secnvm", "sweep", str(grid), f"--out={folder}", f"--jobs={jobs}"]


def seconds_to_finish(runs: int, operations: int, jobs: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = sweep_command(folder, operations, {"seed": list(range(runs))}, jobs)
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start


def seconds_to_first_result(vary: dict[str, list]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = sweep_command(folder, 1, vary, jobs=1)
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as sweep:
            while (ended := sweep.poll()) is None and not any(Path(folder).glob("runs/*.json")):
                time.sleep(POLL_SECONDS)
            seconds = time.perf_counter() - start
            sweep.terminate()
            if ended:
                raise SystemExit(sweep.stderr.read().decode())
        return seconds


def large_grids(runs: int) -> dict[str, dict[str, list]]:
    """From the least to check to the most: in the last, every run has another controller."""
    steps = range(math.isqrt(runs))
    queues = {"wpq.entries": [16 + step for step in steps]}
    return {
        "one run": {"seed": [1]},
        "seeds": {"seed": list(range(len(steps) ** 2))},
        "queue sizes x seeds": queues | {"seed": list(steps)},
        "queue sizes x latencies": queues | {"aes.latency": [f"{step}ns" for step in steps]},
        "queue sizes x PUB sizes": queues | {"pub.size": [f"{step + 1}MiB" for step in steps]},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"runs": 24, "operations": 5000, "repeats": 3, "grid": 10_000}.items():
        parser.add_argument(f"--{name}", type=int, default=default, help="default: %(default)s")
    options = parser.parse_args()

    pairs = [
        [seconds_to_finish(options.runs, options.operations, jobs) for jobs in (1, 2)]
        for _ in range(options.repeats)
    ]
    best = [min(times) for times in zip(*pairs, strict=True)]
    rows = [[jobs, seconds, best[0] / seconds] for jobs, seconds in enumerate(best, 1)]
    print(
        tabulate(rows, ["workers", f"seconds for {options.runs} runs", "speed-up"], floatfmt=".2f")
    )

    starts = [
        (name, math.prod(map(len, vary.values())), seconds_to_first_result(vary))
        for name, vary in large_grids(options.grid).items()
    ]
    rows = [[*start, start[2] / starts[0][2]] for start in starts]
    headers = ["grid", "runs", "seconds to the first result", "relative to one run"]
    print(f"\n{tabulate(rows, headers, floatfmt='.2f')}")


if __name__ == "__main__":
    main()
