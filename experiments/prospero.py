"""Prospero replays a trace in its own text format on a secure memory.

    python3 -c 'for n in range(4000): print(n, "RW"[n % 2], n * 64, 8)' > trace.txt
    sst --add-lib-path=python/secnvm experiments/prospero.py -- trace.txt

Each line is a cycle, R or W, an address and a size. See docs/sst.md.
"""

import sys

import sst
from sst.secnvm import add_secure_memory, link_on_chip

core = sst.Component("core", "prospero.prosperoCPU")
core.addParams({"clock": "4GHz", "cache_line_size": 64})
core.setSubComponent("reader", "prospero.ProsperoTextTraceReader").addParams({"file": sys.argv[1]})

cache = sst.Component("cache", "memHierarchy.Cache")
cache.addParams({"cache_frequency": "4GHz", "access_latency_cycles": 2, "L1": 1})
cache.addParams({"cache_size": "16KiB", "associativity": 4, "cache_line_size": 64})

# These lines stand where a memHierarchy.MemController and its backend would.
memory = add_secure_memory("anubis", settings={"block_bytes": 64})
controller = memory.controllers[0]

link_on_chip("core", (core, "cache_link"), (cache, "highlink"), "100ps")
sst.Link("memory").connect((cache, "lowlink", "5ns"), (controller, "highlink", "5ns"))
