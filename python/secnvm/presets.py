"""Every built-in name: schemes, machines and suites of workloads."""

from secnvm.catalog import PARAMETERS
from secnvm.preset import NO_PAPER, Preset
from secnvm.preset_machines import DEFAULT_MACHINE, MACHINES
from secnvm.preset_schemes import SCHEMES

__all__ = ["DEFAULT_MACHINE", "MACHINES", "NO_PAPER", "SCHEMES", "WORKLOAD_SUITES", "Preset"]

# `compare` takes one of these names for all of its workloads.
WORKLOAD_SUITES = {
    "transactions": ("array", "queue", "btree", "hashmap", "rbtree", "ctree"),
    "irregular": ("pagerank", "bfs", "components", "anneal"),
    "standins": tuple(
        name for name in PARAMETERS["workload"]["options"] if name.startswith("standin-")
    ),
}
