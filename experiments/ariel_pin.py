"""Ariel follows a program of your own, if SST-elements was built with Pin.

    cc -O2 -Iinclude experiments/append_log.c -o append_log
    sst --add-lib-path=python/secnvm experiments/ariel_pin.py -- ./append_log

secnvm has not been run with Pin. docs/sst.md says what was tested, and gives the limits.
"""

import sys

import sst
from sst.secnvm import add_secure_memory, link_on_chip, run_program

CACHE = {"cache_frequency": "4GHz", "cache_line_size": 64, "mshr_latency_cycles": 1}

# run_program() checks that the program and Pin are there, since Ariel would wait for ever.
ariel = sst.Component("ariel", "ariel.ariel")
ariel.addParams({"clock": "4GHz", "cachelinesize": 64, "maxissuepercycle": 4})
(core,) = run_program(ariel, sys.argv[1:])

l1 = sst.Component("l1", "memHierarchy.Cache")
l1.addParams(CACHE | {"cache_size": "64KiB", "associativity": 2, "access_latency_cycles": 2})
l1.addParams({"L1": 1})
l2 = sst.Component("l2", "memHierarchy.Cache")
l2.addParams(CACHE | {"cache_size": "2MiB", "associativity": 8, "access_latency_cycles": 20})

memory = add_secure_memory("thoth", settings={"block_bytes": 64}).controllers[0]

link_on_chip("core", core, (l1, "highlink"), "100ps")
link_on_chip("l2", (l1, "lowlink"), (l2, "highlink"), "100ps")
sst.Link("memory").connect((l2, "lowlink", "5ns"), (memory, "highlink", "5ns"))
