"""Where the host's time goes on benchmark.py's trace, by Linux's `perf`.

The cryptography and the events are the floor: what would remain if the model itself cost nothing.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmark import on_trace, under_prospero, write_trace
from tabulate import tabulate

from secnvm.running.sst_engine import unavailable

# The first pattern that matches a sample's "library symbol" takes it.
PARTS = {
    "cryptography": r"libcrypto|KeyedHash|Aes::",
    "Prospero and memHierarchy": r"libprospero|libmemHierarchy",
    "events and clocks": r"^sstsim|EmbeddedHost|EventQueue|UnitComponent|Envelope|SST::",
    "cores, caches and the trace": r"Core|CacheHierarchy|Memory(System|Port)|DataImage|Trace"
    r"|Prospero|AddressSpace|PageTable|LineReader|below_caches|BlockIndex",
    "encryption engine": r"engine::|Scheme::|AesPad|Mac<|Counters",
    "tree updater": r"tree_updater::|SmallTree|Shadow|Bonsai|Layout::|RecoveryAid",
    "metadata cache": r"MetadataCache|TagArray|LeastRecentlyUsed",
    "PUB and queue": r"pub::|WritePendingQueue",
    "NVM and its contents": r"nvm::|DurableImage|Sparse",
    "C and C++ libraries": r"^libc\.|^libstdc",
    "kernel, Python and the rest": r"",
}


def shares(command: list[str], folder: Path) -> Counter[str]:
    data = str(folder / "perf.data")
    record = ["perf", "record", "--quiet", "--freq=500", "--output", data]
    subprocess.run([*record, *command], capture_output=True, check=True)
    report = ["perf", "report", "--quiet", "--sort=dso,symbol", "--fields=sample,dso,symbol"]
    samples: Counter[str] = Counter()
    for line in subprocess.check_output([*report, "--input", data], text=True).splitlines():
        if line.strip():
            count, place = line.split(maxsplit=1)
            # A function belongs where its name says, whatever its arguments are.
            place = place.split("(secnvm")[0]
            samples[next(part for part in PARTS if re.search(PARTS[part], place))] += int(count)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accesses", type=int, default=1_000_000, help="default: %(default)s")
    accesses = parser.parse_args().accesses
    with tempfile.TemporaryDirectory() as name:
        trace = Path(name, "trace")
        write_trace(trace, accesses)
        commands = {"embedded": on_trace(trace)}
        if not unavailable():
            commands["on SST"] = on_trace(trace, "--engine=sst")
            commands["below Prospero"] = under_prospero(trace, "thoth")
            commands["stock stack"] = under_prospero(trace)
        profiles = [shares(command, Path(name)) for command in commands.values()]
    rows = [[part, *(each[part] for each in profiles)] for part in PARTS]
    rows.append(["all", *(each.total() for each in profiles)])
    # A sample stands for 2 ms.
    rows = [[part, *(count * 2000 / accesses for count in counts)] for part, *counts in rows]
    print(tabulate(rows, ["µs per access", *commands], floatfmt=".1f"))


if __name__ == "__main__":
    main()
