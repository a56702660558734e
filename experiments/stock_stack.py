"""The yardstick of benchmark.py: Prospero, and memHierarchy caches like the thoth machine's.

    sst --add-lib-path=python/secnvm experiments/stock_stack.py -- TRACE [SCHEME | NANOSECONDS]

Below them is the scheme's memory, or else a simpleMem with no security at all. That has the given
access time, or comes as it is.
"""

import sys

import sst

CLOCK = "4GHz"
LINE_BYTES = 128
# Size, ways and cycles.
CACHES = {"l1": ("64KiB", 2, 2), "l2": ("2MiB", 8, 20), "llc": ("16MiB", 16, 32)}

core = sst.Component("core", "prospero.prosperoCPU")
core.addParams({"clock": CLOCK, "cache_line_size": LINE_BYTES})
core.setSubComponent("reader", "prospero.ProsperoTextTraceReader").addParams({"file": sys.argv[1]})

above = core, "cache_link"
for name, (size, ways, cycles) in CACHES.items():
    cache = sst.Component(name, "memHierarchy.Cache")
    cache.addParams({"cache_frequency": CLOCK, "access_latency_cycles": cycles})
    cache.addParams({"cache_size": size, "associativity": ways, "cache_line_size": LINE_BYTES})
    cache.addParam("L1", int(name == "l1"))
    sst.Link(name).connect((*above, "100ps"), (cache, "highlink", "100ps"))
    above = cache, "lowlink"

choice = "".join(sys.argv[2:])
if choice and not choice.isdigit():
    from sst.secnvm import add_secure_memory

    memory = add_secure_memory(sys.argv[2]).controllers[0]
else:
    memory = sst.Component("memory", "memHierarchy.MemController")
    memory.addParams({"clock": "1GHz", "addr_range_end": 2**29 - 1})
    backend = memory.setSubComponent("backend", "memHierarchy.simpleMem")
    backend.addParams({"mem_size": "512MiB"} | ({"access_time": f"{choice}ns"} if choice else {}))
sst.Link("memory").connect((*above, "5ns"), (memory, "highlink", "5ns"))
