"""Measures the simulator itself against its targets, beside a stock SST stack with no security.

Each measurement is a process of its own. Its time is CPU time, less that of the same command with
one access, so that start-up counts only in its own row. Speeds are ratios within this one run.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tabulate import tabulate

from secnvm.configuration.presets import SCHEMES
from secnvm.running.sst_engine import sst_command, unavailable

Settings = dict[str, str | int]
Row = tuple[str, str, str, str]

FOOTPRINT = 256 << 20
LINE_BYTES = 128
SIMPLE_MEM_NS = 100
SECNVM = [str(Path(sys.executable).with_name("secnvm")), "run", "--json"]

# The trace's pattern, made on the fly. Small caches and a small PUB bring a short run to the state
# of a long one, in which every store is evicted again and the PUB turns over.
STEADY: Settings = {
    "workload": "random",
    "cores": 1,
    "workload.footprint": FOOTPRINT,
    "workload.store_share": "33.3333%",
    "workload.flush": "false",
    "workload.warmup": 0,
    "l2.size": "128KiB",
    "llc.size": "256KiB",
    "pub.size": "128KiB",
}


@dataclass(frozen=True)
class Measured:
    cpu_seconds: float
    wall_seconds: float
    output: str

    @property
    def result(self) -> dict[str, Any]:
        return json.loads(self.output)

    @property
    def peak_bytes(self) -> int:
        return self.result["host"]["peak_bytes"]

    @property
    def nvm_accesses(self) -> int:
        stats = self.result["stats"]
        return stats["nvm.reads.total"] + stats["nvm.writes.total"]

    @property
    def simulated_ms(self) -> float:
        """From SST's last line."""
        value, prefix = re.findall(r"simulated time: ([\d.]+) (\w?)s", self.output)[-1]
        return float(value) * {"": 1e3, "m": 1, "u": 1e-3, "n": 1e-6}[prefix]


def write_trace(path: Path, accesses: int) -> int:
    """Random 8-byte accesses, a third of them stores. Gives the bytes of the lines touched."""
    generator = random.Random(1)
    lines = set()
    with path.open("w") as trace:
        for index in range(accesses):
            address = 8 * generator.randrange(FOOTPRINT // 8)
            lines.add(address // LINE_BYTES)
            print(11 * index, generator.choice("RRW"), address, 8, file=trace)
    return len(lines) * LINE_BYTES


def on_trace(trace: Path, *words: str) -> list[str]:
    return [*SECNVM, "--scheme=thoth", f"--trace={trace}", "--set=trace.format=prospero", *words]


def under_prospero(trace: Path, *memory: str) -> list[str]:
    return [
        *sst_command(1),
        str(Path(__file__).with_name("stock_stack.py")),
        "--",
        str(trace),
        *memory,
    ]


class Benchmark:
    def __init__(self, folder: Path, accesses: int, repeats: int) -> None:
        self.accesses, self.repeats = accesses, repeats
        self.trace, self.tiny_trace = folder / "trace", folder / "tiny"
        self.bytes_touched = write_trace(self.trace, accesses)
        write_trace(self.tiny_trace, 1)
        self.tiny = self.measure(on_trace(self.tiny_trace), repeats=5)
        self.embedded = self.measure(on_trace(self.trace))

    def measure(self, command: list[str], repeats: int = 0) -> Measured:
        """The quickest of the repeats, which is the least disturbed."""
        runs = []
        for _ in range(repeats or self.repeats):
            start, before = time.perf_counter(), sum(os.times()[2:4])
            output = subprocess.run(command, capture_output=True, text=True, check=False)
            if output.returncode != 0:
                sys.exit(f"{' '.join(command)} failed:\n{output.stderr}")
            cpu = sum(os.times()[2:4]) - before
            runs.append(Measured(cpu, time.perf_counter() - start, output.stdout))
        return min(runs, key=lambda run: run.cpu_seconds)

    def seconds(self, run: Measured, start_up: Measured | None = None) -> float:
        tick = 1 / os.sysconf("SC_CLK_TCK")
        return max(run.cpu_seconds - (start_up or self.tiny).cpu_seconds, tick)

    def on_both_traces(
        self, command: Callable[..., list[str]], *words: str
    ) -> tuple[float, Measured]:
        """The seconds without start-up, and the long run."""
        run = self.measure(command(self.trace, *words))
        return self.seconds(run, self.measure(command(self.tiny_trace, *words))), run

    def steady(self, accesses: int, changes: Settings, scheme: str = "thoth") -> Measured:
        settings = STEADY | {"workload.operations": max(accesses, 1)} | changes
        return self.measure(
            [
                *SECNVM,
                f"--scheme={scheme}",
                *(f"--set={key}={value}" for key, value in settings.items()),
            ]
        )

    def against_the_stock_stack(self) -> Iterator[Row]:
        embedded = self.seconds(self.embedded)
        if reason := unavailable():
            yield "embedded host", "", "", f"{self.accesses / embedded:,.0f} accesses/s"
            print(f"SKIPPED the stock stack: {reason}", file=sys.stderr)
            return
        stock, stock_run = self.on_both_traces(under_prospero)
        below, below_run = self.on_both_traces(under_prospero, "thoth")
        on_sst, _ = self.on_both_traces(on_trace, "--engine=sst")
        # The stock parts tick in every cycle, so a slow memory costs host time whatever models it.
        slowed_ns = round(SIMPLE_MEM_NS * below_run.simulated_ms / stock_run.simulated_ms)
        slowed, slowed_run = self.on_both_traces(under_prospero, str(slowed_ns))

        def rates(seconds: float) -> str:
            return f"{self.accesses / seconds:,.0f} and {self.accesses / stock:,.0f} accesses/s"

        yield (
            "embedded host, over the stock stack",
            "≥ 10",
            f"{stock / embedded:.2f}",
            rates(embedded),
        )
        yield "on SST, over the stock stack", "≥ 4", f"{stock / on_sst:.2f}", rates(on_sst)
        yield (
            "time below Prospero, over simpleMem's",
            "≤ 1.25",
            f"{below / stock:.2f}",
            rates(below),
        )
        lengths = (f"{run.simulated_ms:.1f}" for run in (below_run, slowed_run, stock_run))
        yield (
            f"the same, with simpleMem slowed to {slowed_ns} ns",
            "none",
            f"{below / slowed:.2f}",
            "{} and {} simulated ms; {} as it comes".format(*lengths),
        )

    def schemes(self, names: list[str]) -> Iterator[Row]:
        costs = {}
        for name in dict.fromkeys(["thoth", *names]):
            # Every scheme runs at this block size.
            run = self.steady(self.accesses // 10, {"block_bytes": 64}, name)
            costs[name] = self.seconds(run) / run.nvm_accesses
        slowest = sorted(costs, key=costs.__getitem__, reverse=True)[:3]
        detail = ", ".join(f"{name} {costs[name] * 1e6:.1f}" for name in [*slowest, "thoth"])
        ratio = costs[slowest[0]] / costs["thoth"]
        yield "slowest scheme over thoth, per NVM access", "≤ 2", f"{ratio:.2f}", f"{detail} µs"

    def scaling(self) -> Iterator[Row]:
        count = self.accesses // 5
        # So small a footprint that the shorter run has already written nearly all of it.
        small: Settings = {"workload.footprint": "2MiB"}
        short, long = self.steady(count, small), self.steady(10 * count, small)
        yield self.slower("ten times the length: time", "≤ 11", long, short)
        peaks = f"{long.peak_bytes / 1e6:.1f} and {short.peak_bytes / 1e6:.1f} MB"
        yield (
            "ten times the length: memory",
            "1",
            f"{long.peak_bytes / short.peak_bytes:.2f}",
            peaks,
        )

        base = self.steady(count, {})
        wider = self.steady(count, {"workload.footprint": 10 * FOOTPRINT})
        yield self.slower("ten times the footprint: time per access", "≤ 1.5", wider, base)
        many = self.steady(count // 10, {"cores": 10})
        yield self.slower("ten times the cores, each with that footprint", "≤ 1.5", many, base)
        shared = self.steady(count // 10, {"cores": 10, "workload.footprint": "26MiB"})
        yield self.slower("ten times the cores, each with a tenth of it", "≤ 1.5", shared, base)

    def slower(self, what: str, target: str, run: Measured, base: Measured) -> Row:
        above, below = self.seconds(run), self.seconds(base)
        work = f"{run.nvm_accesses / base.nvm_accesses:.2f} times the NVM accesses"
        return what, target, f"{above / below:.2f}", f"{above:.1f} and {below:.1f} s; {work}"

    def memory(self) -> Iterator[Row]:
        def per_byte(what: str, run: Measured, touched: int) -> Row:
            used = run.peak_bytes - self.tiny.peak_bytes
            detail = f"{used / 1e6:.0f} MB for {touched / 1e6:.0f} MB"
            return f"bytes per byte touched: {what}", "≤ 3", f"{used / touched:.2f}", detail

        yield per_byte("the trace", self.embedded, self.bytes_touched)
        words = 8 * self.accesses
        stream = self.steady(words, {"workload": "stream", "workload.store_share": "100%"})
        yield per_byte("all written", stream, 8 * words)
        large = self.measure(on_trace(self.tiny_trace, "--set=nvm.capacity=64TiB"))
        peaks = f"{large.peak_bytes / 1e6:.1f} and {self.tiny.peak_bytes / 1e6:.1f} MB"
        yield (
            "memory at 64 TiB, over 32 GiB",
            "1",
            f"{large.peak_bytes / self.tiny.peak_bytes:.2f}",
            peaks,
        )

    def start_up(self) -> Iterator[Row]:
        yield "a tiny trace, whole process, seconds", "< 0.3", f"{self.tiny.wall_seconds:.2f}", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheme", action="append", choices=SCHEMES, help="default: all")
    parser.add_argument("--accesses", type=int, default=1_000_000, help="default: %(default)s")
    parser.add_argument("--repeats", type=int, default=1, help="default: %(default)s")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(Path(folder), arguments.accesses, arguments.repeats)
        rows = [
            *benchmark.against_the_stock_stack(),
            *benchmark.schemes(arguments.scheme or list(SCHEMES)),
            *benchmark.scaling(),
            *benchmark.memory(),
            *benchmark.start_up(),
        ]
    print(tabulate(rows, ["thoth", "target", "measured", "from"], disable_numparse=True))


if __name__ == "__main__":
    main()
