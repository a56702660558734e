"""Two Ariel components reach two secure channels over a Merlin network, through directories.

    sst --add-lib-path=python/secnvm experiments/merlin.py
    mpirun -n 2 sst --add-lib-path=python/secnvm experiments/merlin.py

docs/sst.md has the rest.
"""

import sst
from sst.secnvm import add_secure_memory, link_on_chip

GROUPS, CORES, CHANNELS = 2, 4, 2
L1 = {"cache_frequency": "4GHz", "access_latency_cycles": 2, "L1": 1}
L1 |= {"cache_size": "16KiB", "associativity": 4, "cache_line_size": 128}
DIRECTORY = {"clock": "2GHz", "cache_line_size": 128, "entry_cache_size": 1 << 20}

settings = {"cores": CORES, "core_groups": GROUPS, "nvm.channels": CHANNELS}
memory = add_secure_memory(
    "thoth",
    workload="hashmap",
    settings=settings | {"workload.operations": 20, "workload.warmup": 20, "workload.prefill": 0},
)

router = sst.Component("router", "merlin.hr_router")
router.addParams({"id": 0, "num_ports": CORES + CHANNELS, "flit_size": "32B"})
router.addParams({"link_bw": "64GB/s", "xbar_bw": "64GB/s"})
router.addParams({"input_buf_size": "2KiB", "output_buf_size": "2KiB"})
router.setSubComponent("topology", "merlin.singlerouter")
free_ports = (f"port{number}" for number in range(CORES + CHANNELS))


def join_network(component, slot, level):
    """Requests go from one level of the network to the next."""
    interface = component.setSubComponent(slot, "memHierarchy.MemNIC")
    interface.addParams({"group": level, "network_bw": "64GB/s"})
    port = next(free_ports)
    sst.Link(port).connect((interface, "port", "2ns"), (router, port, "2ns"))


def join_directly(name, above, below):
    """Keeps both ends on one rank, so that only the network's long links are cut."""
    link_on_chip(name, above, (below, "highlink"), "100ps")


for group in range(GROUPS):
    ariel = sst.Component(f"ariel{group}", "ariel.ariel")
    for index, core in enumerate(memory.feed(ariel, group)):
        l1 = sst.Component(f"l1_{group}_{index}", "memHierarchy.Cache")
        l1.addParams(L1)
        join_directly(f"core_{group}_{index}", core, l1)
        join_network(l1, "lowlink", 1)

# Each directory keeps the pages of one channel.
for channel, controller in enumerate(memory.controllers):
    directory = sst.Component(f"directory{channel}", "memHierarchy.DirectoryController")
    directory.addParams(DIRECTORY | memory.region(channel))
    join_network(directory, "highlink", 2)
    join_directly(f"channel{channel}", (directory, "lowlink"), controller)
