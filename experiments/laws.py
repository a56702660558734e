"""Tries the laws of docs/architecture.md on each paper's machine, schemes and workloads."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from tabulate import tabulate

from secnvm.checks.laws import LAWS, Finding, Subject

# Each machine's schemes, its workloads, and the operations of a core at a length of 1.
PAPERS = {
    "thoth": ("insecure anubis thoth scue", "btree hashmap atomic random", 300),
    "secpm": ("insecure secpm-no-cwr secpm", "queue btree hashmap random", 300),
    "plp": (
        "write-back plp-sp plp-pipeline plp-o3 plp-coalescing",
        "standin-gamess standin-milc",
        240,
    ),
    "scue": ("encrypted sit-plp sit-lazy bmf-ideal scue", "array hashmap atomic", 100),
    "rmcc-quick": ("sgx morphable rmcc", "bfs anneal", 100),
}


def subjects(length: float = 1) -> list[Subject]:
    return [
        Subject(scheme, machine, workload, {"workload.operations": round(operations * length)})
        for machine, (schemes, workloads, operations) in PAPERS.items()
        for scheme in schemes.split()
        for workload in workloads.split()
    ]


def tried(subject: Subject) -> tuple[float, dict[str, list[Finding]]]:
    return subject.spread, {name: list(law(subject)) for name, law in LAWS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=float, default=1, help="a factor on every run's length")
    parser.add_argument("--machine", action="append", choices=PAPERS)
    arguments = parser.parse_args()
    rows, broken = [], []
    for machine in arguments.machine or PAPERS:
        chosen = [each for each in subjects(arguments.length) if each.machine == machine]
        with ProcessPoolExecutor() as workers:
            spreads, findings = zip(*workers.map(tried, chosen), strict=True)
        worst = (
            max((finding.excess for each in findings for finding in each[law]), default=None)
            for law in LAWS
        )
        rows.append([machine, *worst, median(spreads), max(spreads)])
        broken += [
            f"broken: {law}, by {finding.excess:.1%}: {subject.scheme} on {subject.workload}, "
            f"machine {machine}, {finding.compared}"
            for subject, each in zip(chosen, findings, strict=True)
            for law in LAWS
            for finding in each[law]
            if not finding.holds
        ]
    headings = ["machine", *LAWS, "median spread", "largest"]
    print(tabulate(rows, headings, floatfmt=".1%", maxheadercolwidths=12), *broken, sep="\n")


if __name__ == "__main__":
    main()
