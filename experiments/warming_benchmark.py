"""Measures the functional warm-up against a build of secnvm that warms in detail.

Both do the same work, in processes of their own, one after the other. Times are wall-clock times,
so leave the computer idle. The other build must be from before workload.prefill, such as 653193d.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tabulate import tabulate

Row = tuple[str, str, str, str]

EXAMPLE = Path(__file__).parents[1] / "build" / "examples" / "hashmap"
LATENCIES = [f"{nanoseconds}ns" for nanoseconds in range(100, 1100, 50)]


class Timed(NamedTuple):
    seconds: float
    result: dict[str, Any]


class Build:
    def __init__(self, command: list[str], folder: Path, own: dict[str, object]) -> None:
        self.command, self.folder, self.own = command, folder, own

    def forget(self) -> None:
        shutil.rmtree(self.folder / "cache", ignore_errors=True)

    def timed(self, *words: str) -> Timed:
        environment = os.environ | {"SECNVM_CACHE": str(self.folder / "cache")}
        start = time.perf_counter()
        done = subprocess.run(
            [*self.command, *words, "--json"],
            capture_output=True,
            text=True,
            env=environment,
            check=False,
        )
        if done.returncode != 0:
            sys.exit(f"{shlex.join(done.args)} failed:\n{done.stderr}")
        return Timed(time.perf_counter() - start, json.loads(done.stdout))

    def run(self, scheme: str, settings: dict[str, object], *words: str) -> Timed:
        keys = (f"--set={key}={value}" for key, value in (settings | self.own).items())
        return self.timed("run", f"--scheme={scheme}", *keys, *words)

    def sweep(self, settings: dict[str, object], latencies: list[str]) -> Timed:
        keys = [f'"{key}" = {json.dumps(value)}' for key, value in (settings | self.own).items()]
        lines = ['schemes = ["thoth"]', "[set]", *keys, "[vary]"]
        grid, out = self.folder / "grid.toml", self.folder / "sweep"
        grid.write_text("\n".join([*lines, f'"nvm.write_latency" = {json.dumps(latencies)}']))
        shutil.rmtree(out, ignore_errors=True)
        return self.timed("sweep", str(grid), f"--out={out}")


def row(what: str, target: str, before: float, now: float, unit: str = "s") -> Row:
    return what, target, f"{before / now:.1f}", f"{before:.3g} and {now:.3g} {unit}"


def random_accesses(old: Build, new: Build, scale: float) -> Iterator[Row]:
    def seconds(build: Build) -> float:
        def run(warmup: int) -> float:
            build.forget()
            settings = {"workload": "random", "workload.operations": 1, "workload.warmup": warmup}
            return build.run("thoth", settings).seconds

        return max(run(round(1_000_000 * scale)) - run(0), 1e-3)

    yield row("warm-up rate on random accesses", "≥ 20", seconds(old), seconds(new))


def full_size(old: Build, new: Build, scale: float, points: int) -> Iterator[Row]:
    settings: dict[str, object] = {"workload": "hashmap", "workload.warmup": round(300_000 * scale)}
    settings["workload.operations"] = round(10_000 * scale)
    new.forget()
    before, now = old.run("thoth", settings), new.run("thoth", settings)
    turnovers = now.result["stats"]["pub.turnovers"]
    yield row(f"one Thoth run, with {turnovers:.1f} turnovers", "≥ 8", before.seconds, now.seconds)
    peaks = [run.result["host"]["peak_bytes"] / 1e6 for run in (now, before)]
    yield (
        "its peak memory",
        "≤ 1.2",
        f"{peaks[0] / peaks[1]:.2f}",
        "{1:.0f} and {0:.0f} MB".format(*peaks),
    )

    new.forget()
    # Its points share nothing, so each takes as long as another.
    all_points = old.sweep(settings, LATENCIES[:points]).seconds * len(LATENCIES) / points
    what = f"a sweep of {len(LATENCIES)} latencies ({points} timed in the other build)"
    yield row(what, "≥ 25", all_points, new.sweep(settings, LATENCIES).seconds)


def recorded_program(old: Build, new: Build, scale: float) -> Iterator[Row]:
    trace, pool = new.folder / "map.trace", new.folder / "map.pool"
    program = [str(EXAMPLE), str(pool), "1", str(round(40_000 * scale))]
    record = [*new.command, "record", f"--out={trace}", "--", *program]
    if subprocess.run(record, capture_output=True, check=False).returncode != 0:
        print("SKIPPED the recorded program: see `secnvm doctor`", file=sys.stderr)
        return
    counts = new.timed("trace", "info", str(trace)).result
    warmup = sum(counts[kind] for kind in ("loads", "stores", "flushes", "fences")) - 100

    def seconds(build: Build, scheme: str) -> float:
        run = build.run(scheme, {"trace.warmup": warmup}, f"--trace={trace}")
        return float(run.result["host"]["seconds"])

    new.forget()
    seconds(new, "anubis")
    what = "a further scheme on a recorded program"
    yield row(what, "≥ 100", seconds(old, "thoth"), seconds(new, "thoth"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the command of the other build")
    parser.add_argument("--scale", type=float, default=1, help="of all lengths; default: 1")
    parser.add_argument("--points", type=int, default=len(LATENCIES), help="of the other's sweep")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        old = Build(shlex.split(arguments.other), Path(folder), {})
        # The other build's structures start empty, and its pages lie packed.
        like_old: dict[str, object] = {"workload.prefill": 0, "page_size": "0B"}
        new = Build([str(Path(sys.executable).with_name("secnvm"))], Path(folder), like_old)
        rows = [
            *random_accesses(old, new, arguments.scale),
            *full_size(old, new, arguments.scale, arguments.points),
            *recorded_program(old, new, arguments.scale),
        ]
    print(
        tabulate(
            rows, ["over the other build", "target", "measured", "from"], disable_numparse=True
        )
    )


if __name__ == "__main__":
    main()
