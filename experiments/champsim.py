"""Sets the built-in core's IPC beside ChampSim's, on recordings of five programs.

ChampSim must have been configured with champsim_machine.json, which has the same core, caches, TLB
and memory as MACHINE below. Both simulators warm on one stretch and measure the next.

The manual's table is from ChampSim's commit 2ff25011, and that configuration was fixed before any
run. ChampSim gets our dependences and branches, so this checks the core and not the recorder. "At
its latencies" gives our core what a chain of hits and one of misses take in ChampSim. That
overcorrects where its misses are cheaper than the chain's, most of all for sort.
"""

import argparse
import json
import random
import struct
import subprocess
import tempfile
from pathlib import Path

from tabulate import tabulate

import secnvm

EXPORT = Path(__file__).parents[1] / "build" / "champsim_export"
CYCLE_PS = 250
Settings = dict[str, int | str]
MACHINE: Settings = {
    "block_bytes": 64,
    "page_size": "4KiB",
    "nvm.timing": "ddr4",
    "ddr4.ranks": 2,
    "interconnect.latency": "1ps",
}
QUERY = """
create table t(key integer primary key, value text);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 200000)
insert or replace into t select i * 2654435761 % 1000003, printf('%040d', i) from n;
"""
HASH = "my %h; $h{$_ * 2654435761 % 1000003}++ for 1 .. 2000000"


def programs(folder: Path) -> dict[str, tuple[list[str], int]]:
    """Each command, and the instructions after which it is well into its work."""
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(5000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    text = folder / "text"
    text.write_text(
        "".join(" ".join(chance.choices(words, weights, k=8)) + "\n" for _ in range(150_000))
    )
    return {
        "gzip": (["gzip", "--keep", "--force", str(text)], 20_000_000),
        "xz": (["xz", "--keep", "--force", "--threads=1", str(text)], 600_000_000),
        "sort": (["sort", "--parallel=1", "--output=/dev/null", str(text)], 100_000_000),
        "sqlite3": (["sqlite3", ":memory:", QUERY], 300_000_000),
        "perl": (["perl", "-e", HASH], 600_000_000),
    }


def on_champsim(champsim: str, records: Path, warmup: int, length: int) -> tuple[float, float]:
    """The IPC, and the mispredictions in a thousand instructions."""
    report = records.with_suffix(".json")
    lengths = ["--warmup-instructions", str(warmup), "--simulation-instructions", str(length)]
    subprocess.run(
        [champsim, *lengths, "--json", report, "--", records], stdout=subprocess.DEVNULL, check=True
    )
    core = json.loads(report.read_text())[0]["roi"]["cores"][0]
    thousands = core["instructions"] / 1000
    return core["instructions"] / core["cycles"], sum(core["mispredict"].values()) / thousands


def on_ours(trace: Path, warmup: int, length: int, more: Settings) -> dict[str, float]:
    window = {"trace.skip": warmup, "trace.limit": length}
    return dict(secnvm.run("insecure", traces=trace, settings=MACHINE | window | more)["stats"])


def chain_cycles(champsim: str, records: Path, lines: int) -> tuple[int, int]:
    """For each load of a chain over so many lines: ours, and ChampSim's."""
    warmup, length, register = 100, 3000, 40
    addresses = (0x10000000 + step * 40503 % lines * 64 for step in range(2 * length))
    records.write_bytes(
        b"".join(
            struct.pack("<Q2xBxB3x16xQ24x", 0x400000, register, register, at) for at in addresses
        )
    )
    ours = on_ours(records, warmup, length, {})["core.ipc"]
    return round(1 / ours), round(1 / on_champsim(champsim, records, warmup, length)[0])


def champsims_latencies(champsim: str, folder: Path) -> Settings:
    """ChampSim's queues add cycles to those in its configuration. Two chains show how many."""
    hit, miss = (chain_cycles(champsim, folder / "chain", lines) for lines in (1, 1 << 16))
    print(f"Cycles for a load in a chain, ours and ChampSim's: hits {hit}, misses {miss}\n")
    rest = (miss[1] - miss[0]) - (hit[1] - hit[0])
    return {"l1.latency": f"{hit[1]}cycles", "interconnect.latency": f"{rest * CYCLE_PS // 2}ps"}


def row(trace: Path, champsim: str, warmup: int, length: int, latencies: Settings) -> list[object]:
    records = trace.with_suffix(".champsim")
    with records.open("wb") as file:
        subprocess.run([EXPORT, trace], stdout=file, check=True)
    ipc, mispredictions = on_champsim(champsim, records, warmup, length)
    records.unlink()
    ours, slowed = (on_ours(trace, warmup, length, more) for more in ({}, latencies))
    return [
        trace.name,
        ours["core.ipc"],
        ipc,
        *(f"{each['core.ipc'] / ipc - 1:+.0%}" for each in (ours, slowed)),
        ours["core.mispredictions_per_kilo_instruction"],
        mispredictions,
        1000 * ours["llc.misses"] / ours["instructions"],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("champsim", help="ChampSim's executable")
    parser.add_argument("--warmup", type=int, default=2_000_000, help="in instructions")
    parser.add_argument("--length", type=int, default=3_000_000, help="in instructions")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        latencies = champsims_latencies(options.champsim, Path(folder))
        for name, (command, skip) in programs(Path(folder)).items():
            trace = Path(folder) / name
            # ChampSim reads ahead of what it retires.
            limit = options.warmup + options.length + 10_000
            secnvm.record(command, out=trace, skip=skip, limit=limit)
            rows.append(row(trace, options.champsim, options.warmup, options.length, latencies))
    headers = ["program", "IPC", "ChampSim", "off by", "at its latencies"]
    headers += ["mispredictions", "ChampSim", "LLC misses"]
    print(tabulate(rows, headers, tablefmt="github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
