"""Tries the laws of docs/memory.md on each paper's machine, with its schemes and workloads."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from tabulate import tabulate

from secnvm.laws import LAWS, Finding, Subject

# Each machine's schemes, its workloads, and the operations of a core at a length of 1.
PAPERS = {
    "thoth": ("insecure anubis anubis-ecc thoth", "btree hashmap atomic random", 300),
    "secpm": ("insecure secpm-no-cwr secpm", "queue btree hashmap random", 300),
    "plp": ("write-back plp-sp plp-pipeline plp-o3 plp-coalescing", "standin-gamess standin-milc", 30),
    "scue": ("encrypted sit-plp sit-lazy bmf-ideal scue", "array hashmap atomic", 100),
    "rmcc-quick": ("sgx morphable rmcc", "bfs anneal", 300),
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
