"""Times one MPI rank against two as the machine grows, and estimates what more ranks would give.

It needs SST 16 and two idle cores. It runs thoth on hashmap with four cores for each channel,
checks that one rank and two agree on every statistic, and times SST's event loop. Ranks synchronise
after each window of interconnect.latency, so the gain depends on the events in a window.

The estimates come from a model that no run on more than two cores has checked. On P ranks, a window
takes a Pth of the work, which grows with the channels; a wait for the busiest rank; and a message
to each other rank, with four reductions. The last two are fitted to the times on two ranks, which
share memory. A network would add to them.
"""

import argparse
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import NormalDist, linear_regression, median
from typing import Any

from tabulate import tabulate

from secnvm.configuration.config import configure
from secnvm.graph import Graph, build_graph
from secnvm.running.sst_engine import read_outcome, sst_command, unavailable, write_topology
from secnvm.system.checkup import sst_version

CORES_PER_CHANNEL = 4
CHANNELS = (1, 2, 4, 8, 16)
# Channels, and ranks.
ESTIMATED = ((16, 16), (256, 16), (256, 256))

# SST 16's sync.count counts every window twice; sync.time does not.
COUNT = (
    "--enable-profiling=events:sst.profile.handler.event.count(level=component)[event];"
    "sync:sst.profile.sync.time.steady[sync]"
)


@dataclass(frozen=True)
class Measurement:
    channels: int
    events: int
    windows: int
    one_rank: float  # Seconds in SST's event loop.
    two_ranks: float

    @property
    def work(self) -> float:
        """Host seconds in a window, on one rank."""
        return self.one_rank / self.windows

    @property
    def loss(self) -> float:
        """What a window takes on two ranks beyond half of its work."""
        return (self.two_ranks - self.one_rank / 2) / self.windows


def machine(channels: int, operations: int, latency: str) -> Graph:
    settings = {
        "cores": CORES_PER_CHANNEL * channels,
        "core_groups": channels,
        "nvm.channels": channels,
        "interconnect.latency": latency,
        "workload.operations": operations,
        "workload.warmup": 0,
        "workload.prefill": 0,
        "pub.size": "64KiB",
    }
    return build_graph(configure("thoth", workload="hashmap", settings=settings))


def simulate(graph: Graph, ranks: int, *options: str) -> tuple[dict[str, Any], object]:
    """SST's own report of the run, and the statistics."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report = folder / "report.json"
        command = [*sst_command(ranks), "--timing-info=3", f"--profiling-output={report}"]
        command += [*options, str(write_topology(graph, folder, ranks))]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"sst exited with status {done.returncode}:\n{done.stderr}")
        return json.loads(report.read_bytes()), read_outcome(folder).stats


def measure(channels: int, operations: int, latency: str, repeats: int) -> Measurement:
    graph = machine(channels, operations, latency)
    # Counting takes time, so it has a run of its own.
    counted, expected = simulate(graph, 2, COUNT)
    seconds: dict[int, list[float]] = {1: [], 2: []}
    for ranks in (1, 2) * repeats:
        report, stats = simulate(graph, ranks)
        if stats != expected:
            sys.exit(f"with {channels} channels, the statistics differ from run to run")
        duration = report["regions"]["total"]["execute"]["run"]["duration"]
        seconds[ranks].append(float(duration.removesuffix(" s")))
    events = sum(int(component["recv_count"]) for component in counted["events"].values())
    windows = int(counted["sync"]["rank0"]["ranksync_total_count"])
    return Measurement(channels, events, windows, median(seconds[1]), median(seconds[2]))


def fit_loss(measurements: list[Measurement]) -> tuple[float, float]:
    """The loss as `sync + spread * sqrt(a rank's work)`: synchronising, and waiting for the other.

    One channel is left out, since its two ranks do different jobs.
    """
    alike = [each for each in measurements if each.channels > 1]
    roots = [math.sqrt(each.work / 2) for each in alike]
    spread, sync = linear_regression(roots, [each.loss for each in alike])
    return sync, spread


def estimate(work: float, ranks: int, sync: float, spread: float) -> float:
    """The speed-up over one rank, for a machine with so many host seconds of work in a window."""

    def slowest(of: int) -> float:
        """Blom's approximation to the expected largest of so many standard normal values."""
        return NormalDist().inv_cdf((of - 0.375) / (of + 0.25))

    waiting = spread * math.sqrt(work / ranks) * slowest(ranks) / slowest(2)
    # In each window, SST sends a message to every other rank and makes four reductions.
    synchronising = sync * (ranks - 1 + 4 * math.log2(ranks)) / 5
    return work / (work / ranks + waiting + synchronising)


def print_measurements(measurements: list[Measurement]) -> None:
    rows = [
        [
            CORES_PER_CHANNEL * each.channels,
            each.channels,
            each.events / each.windows,
            each.one_rank,
            each.two_ranks,
            each.one_rank / each.two_ranks,
        ]
        for each in measurements
    ]
    headers = ["cores", "channels", "events per window", "1 rank, s", "2 ranks, s", "speed-up"]
    print(tabulate(rows, headers, floatfmt=("", "", ".1f", ".2f", ".2f", ".2f")))


def print_estimates(measurements: list[Measurement]) -> None:
    top = measurements[-1]
    sync, spread = fit_loss(measurements)
    if sync <= 0 or spread <= 0:
        print("\nNo estimates: the times are too uneven to fit.")
        return
    print(f"\nAn event takes {top.one_rank / top.events * 1e6:.2f} us", end=", ")
    print(f"and two ranks synchronise in {sync * 1e6:.1f} us. Estimates:\n")
    rows = []
    for channels, ranks in ESTIMATED:
        scale = channels / top.channels
        speedup = estimate(top.work * scale, ranks, sync, spread)
        events = top.events / top.windows * scale
        rows.append([CORES_PER_CHANNEL * channels, channels, round(events), ranks, speedup])
    headers = ["cores", "channels", "events per window", "ranks", "speed-up"]
    print(tabulate(rows, headers, floatfmt=".1f"))


def others_seconds() -> float | None:
    """Processor time that processes other than ours have had. Only Linux tells."""
    counters = Path("/proc/stat")
    if not counters.exists():
        return None
    user, nice, system, _idle, _io, *rest = map(int, counters.read_text().split()[1:9])
    ours = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    busy = (user + nice + system + sum(rest)) / os.sysconf("SC_CLK_TCK")
    return busy - sum(usage.ru_utime + usage.ru_stime for usage in ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = "default: %(default)s"
    parser.add_argument("--operations", type=int, default=300, help=f"for each core; {default}")
    parser.add_argument("--latency", default="5ns", help=f"interconnect.latency; {default}")
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, 10), help=default)
    arguments = parser.parse_args()
    if reason := unavailable():
        parser.exit(2, f"{reason}\n")
    if sst_version() < (16,):
        parser.exit(2, "this needs SST 16, since an older one does not write its profile as JSON\n")

    # A lone sst would start a daemon of Open MPI's, which would count as another process.
    os.environ.update(OMPI_MCA_ess_singleton_isolated="1")
    print(f"thoth on hashmap, in windows of {arguments.latency}\n", flush=True)
    before = others_seconds()
    measurements = [
        measure(channels, arguments.operations, arguments.latency, arguments.repeats)
        for channels in CHANNELS
    ]
    print_measurements(measurements)
    print_estimates(measurements)
    if before is not None and (after := others_seconds()) is not None:
        print(f"\nOther processes had {max(after - before, 0):.1f} s of processor time meanwhile.")


if __name__ == "__main__":
    main()
