"""Measures `secnvm record`: accesses a second, and peak memory at ten times the length.

Each row is the whole command, start-up included. CPU time is the sum over Python, Valgrind and the
collector, and each of those has its own peak of resident memory.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

HASHMAP = Path(__file__).parents[1] / "build" / "examples" / "hashmap"
PROCESSES = {"secnvm-amd64-li": "Valgrind", "secnvm-collecto": "collector"}
SAMPLE_SECONDS = 0.02


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def children_of(process: int | str) -> list[str]:
    return Path(f"/proc/{process}/task/{process}/children").read_text().split()


def sample_peaks(parent: int, peaks: dict[str, float]) -> None:
    """In MiB. The kernel keeps the peak, but only for as long as the process lives."""
    try:
        children = [child for keeper in children_of(parent) for child in children_of(keeper)]
        for process in (str(parent), *children):
            lines = Path(f"/proc/{process}/status").read_text().splitlines()
            status = dict(line.split(":\t", 1) for line in lines if ":\t" in line)
            name = "Python" if process == str(parent) else PROCESSES.get(status["Name"])
            if name and "VmHWM" in status:
                peaks[name] = int(status["VmHWM"].split()[0]) / 1024
    except OSError:
        pass  # One has just ended.


def measure(name: str, program: list[str], folder: Path) -> list[object]:
    command = [sys.executable, "-m", "secnvm", "record", "--json", "--out", f"{folder}/trace"]
    peaks: dict[str, float] = {}
    started, seconds_before = time.perf_counter(), children_seconds()
    with subprocess.Popen([*command, "--", *program], stdout=subprocess.PIPE) as recorder:
        while recorder.poll() is None:
            sample_peaks(recorder.pid, peaks)
            time.sleep(SAMPLE_SECONDS)
        printed = recorder.communicate()[0]
    if recorder.returncode != 0:
        raise SystemExit(f"recording {name} failed")
    wall, cpu = time.perf_counter() - started, children_seconds() - seconds_before
    recorded = json.loads(printed)
    accesses = recorded["loads"] + recorded["stores"]
    file_bytes = sum(Path(trace).stat().st_size for trace in recorded["traces"])
    millions = accesses / 1e6
    memory = [peaks.get(process) for process in ("Python", *PROCESSES.values())]
    return [name, millions, millions / wall, millions / cpu, file_bytes / accesses, *memory]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=20_000, help="default: %(default)s")
    shortest = parser.parse_args().length
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for length in (shortest, 10 * shortest):
            chance = random.Random(1)
            lines = folder / "lines"
            lines.write_text("".join(f"{chance.getrandbits(64):x}\n" for _ in range(length)))
            # With a fixed buffer, sort's own memory does not grow with its input.
            sort = [
                "sort",
                "--buffer-size=1M",
                "--parallel=1",
                "-o",
                f"{folder}/sorted",
                str(lines),
            ]
            rows.append(measure(f"sort, {length:,} lines", sort, folder))
        for length in (shortest // 2, 5 * shortest) if HASHMAP.exists() else ():
            hashmap = [str(HASHMAP), f"{folder}/{length}.pool", "4", str(length // 4)]
            rows.append(measure(f"hashmap, {length:,} transactions", hashmap, folder))
    rates = ["M accesses", "M/s", "M/CPU s", "bytes each"]
    memory = [f"{process} MiB" for process in ("Python", *PROCESSES.values())]
    print(tabulate(rows, ["program", *rates, *memory], floatfmt=".1f"))


if __name__ == "__main__":
    main()
