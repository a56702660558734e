"""Thoth's Table II for the baseline, on libpmemobj's transactions in place of the stand-ins'.

It builds the two example maps with each size of value, records them, and runs `anubis`.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path
from statistics import mean

from tabulate import tabulate

import secnvm

ROOT = Path(__file__).resolve().parents[1]
MAPS = ("hashmap", "ctree")
BLOCK_BYTES = (128, 256)
VALUE_BYTES = (128, 512, 1024, 2048)


def record(name: str, value_bytes: int, operations: int, folder: Path) -> list[str]:
    program = folder / f"{name}{value_bytes}"
    sources = [ROOT / "examples" / file for file in ("driver.c", f"{name}.c")]
    flags = ["-O2", f"-DVALUE_BYTES={value_bytes}", f"-I{ROOT / 'include'}", "-pthread"]
    subprocess.run(["cc", *flags, *sources, "-lpmemobj", "-o", program], check=True)
    command = [str(program), f"{program}.pool", "4", str(operations)]
    recorded = secnvm.record(
        command, out=f"{program}.trace", region=True, stdout=subprocess.DEVNULL
    )
    return recorded["traces"]


def ciphertext_shares(traces: list[str], block_bytes: int) -> tuple[float, float]:
    """Of all writes, and of those that remain without the re-encrypted blocks."""
    stats = secnvm.run("anubis", traces=traces, settings={"block_bytes": block_bytes})["stats"]
    data, total = stats["nvm.writes.data"], stats["nvm.writes.total"]
    again = stats["nvm.data_writes.reencrypted"]
    return data / total, (data - again) / (total - again)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", type=int, default=1000, help="of each of four threads")
    parser.add_argument("--value-bytes", type=int, action="append", choices=VALUE_BYTES)
    arguments = parser.parse_args()
    rows = []
    for value_bytes in arguments.value_bytes or VALUE_BYTES:
        with tempfile.TemporaryDirectory() as folder:
            maps = [record(name, value_bytes, arguments.operations, Path(folder)) for name in MAPS]
            for block_bytes in BLOCK_BYTES:
                shares = zip(*(ciphertext_shares(each, block_bytes) for each in maps), strict=True)
                rows.append([block_bytes, value_bytes, *map(mean, shares)])
    headings = ["block", "value", "ciphertext", "without re-encryption"]
    print(tabulate(sorted(rows), headings, floatfmt=".1%"))


if __name__ == "__main__":
    main()
