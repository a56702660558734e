"""Miranda's random updates on a secure memory, measured after a warm-up.

    sst --add-lib-path=python/secnvm experiments/miranda.py

Miranda has no flush and stores no data, and the run warns of both. See docs/sst.md.
"""

import sst
from sst.secnvm import add_secure_memory, link_on_chip

core = sst.Component("core", "miranda.BaseCPU")
core.addParams({"clock": "4GHz", "cache_line_size": 64, "pagecount": 4096})
updates = core.setSubComponent("generator", "miranda.GUPSGenerator")
updates.addParams({"count": 2000, "max_address": 8 << 20, "issue_op_fences": "no"})

cache = sst.Component("cache", "memHierarchy.Cache")
cache.addParams({"cache_frequency": "4GHz", "access_latency_cycles": 2, "L1": 1})
cache.addParams({"cache_size": "16KiB", "associativity": 4, "cache_line_size": 64})

# These lines stand where a memHierarchy.MemController and its backend would.
memory = add_secure_memory("thoth", settings={"block_bytes": 64}, warmup_requests=1000)
controller = memory.controllers[0]

link_on_chip("core", (core, "cache_link"), (cache, "highlink"), "100ps")
sst.Link("memory").connect((cache, "lowlink", "5ns"), (controller, "highlink", "5ns"))
