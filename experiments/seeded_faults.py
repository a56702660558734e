"""Builds the plug-in in tests/faults, and counts the seeds on which `check` catches each fault.

The status is 1 unless those under [faults] are caught on every seed, and the others on none.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tabulate import tabulate

import secnvm

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SOURCES = Path(__file__).parents[1] / "tests" / "faults"


def build(folder: Path) -> Path:
    # The wrappers do so little that optimising them would cost more than it saves.
    options = [f"-Dsecnvm_DIR={secnvm.cmake_dir()}", "-DCMAKE_BUILD_TYPE=None"]
    options.append("-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
    for words in (["-S", str(SOURCES), "-B", str(folder), *options], ["--build", str(folder)]):
        subprocess.run(["cmake", *words], check=True, stdout=subprocess.DEVNULL)
    return folder / "faults.so"


def finding(scheme: secnvm.Scheme, seed: int) -> str | None:
    """The first test that the scheme fails. A check that tried nothing has caught nothing."""
    result = secnvm.check(scheme, settings={"seed": seed}, stop_early=True)
    failed = [row for row in result["rows"] if row["verdict"] == "failed"]
    if not failed and not result["holds"]:
        sys.exit(f"check tried nothing on {scheme.name}: {result['rows'][0]['reason']}")
    return f"{failed[0]['test']} on {failed[0]['on']}" if failed else None


def summary(findings: dict[int, str | None]) -> list[str]:
    tests = Counter(test for test in findings.values() if test)
    return [
        f"{tests.total()}/{len(findings)}",
        " ".join(str(seed) for seed, test in findings.items() if not test),
        "; ".join(f"{test} ({count})" for test, count in tests.most_common()),
    ]


def main() -> None:
    table = tomllib.loads((SOURCES / "faults.toml").read_text())
    entries = table["faults"] | table["sound"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="entries of faults.toml; by default all")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in entries]:
        parser.error(f"faults.toml has no {', '.join(unknown)}")

    rows, wrong = [], []
    with tempfile.TemporaryDirectory() as folder:
        secnvm.load_plugins(build(Path(folder)))
        for name in arguments.names or entries:
            base, keys = entries[name]["base"], entries[name]["set"]
            scheme = secnvm.Scheme(name, base=base, settings=keys)
            findings = {seed: finding(scheme, seed) for seed in arguments.seeds}
            rows.append([name, base, *summary(findings)])
            if any(bool(test) != (name in table["faults"]) for test in findings.values()):
                wrong.append(name)
    print(tabulate(rows, ["scheme", "base", "caught", "held on seeds", "caught by"]))
    if wrong:
        sys.exit(f"check misjudged {len(wrong)} of {len(rows)}: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
