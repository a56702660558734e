"""Four stock Ariel cores run secnvm's btree through caches of your own. No Pin is needed.

    sst --add-lib-path=python/secnvm experiments/ariel.py

docs/sst.md has the rest.
"""

import sst
from sst.secnvm import add_secure_memory, link_on_chip

CACHE = {"cache_frequency": "4GHz", "cache_line_size": 128, "mshr_latency_cycles": 1}
L1 = CACHE | {"cache_size": "64KiB", "associativity": 2, "access_latency_cycles": 2, "L1": 1}
L2 = CACHE | {"cache_size": "2MiB", "associativity": 8, "access_latency_cycles": 20}

# The keys are those of `secnvm run`. The caches' lines must be block_bytes long, 128 by default.
memory = add_secure_memory(
    "thoth",
    workload="btree",
    settings={"cores": 4, "workload.operations": 20, "workload.warmup": 20, "workload.prefill": 0},
)

# feed() sets Ariel's parameters from the keys, and gives each core's port.
ariel = sst.Component("ariel", "ariel.ariel")
cores = memory.feed(ariel)

bus = sst.Component("bus", "memHierarchy.Bus")
bus.addParams({"bus_frequency": "4GHz"})
for index, core in enumerate(cores):
    l1 = sst.Component(f"l1_{index}", "memHierarchy.Cache")
    l1.addParams(L1)
    link_on_chip(f"core{index}", core, (l1, "highlink"), "100ps")
    link_on_chip(f"bus{index}", (l1, "lowlink"), (bus, f"highlink{index}"), "100ps")

l2 = sst.Component("l2", "memHierarchy.Cache")
l2.addParams(L2)
link_on_chip("l2", (bus, "lowlink0"), (l2, "highlink"), "100ps")
sst.Link("memory").connect((l2, "lowlink", "5ns"), (memory.controllers[0], "highlink", "5ns"))
