"""Ariel follows a program of your own, if SST-elements was built with Pin.

    cc -O2 -Iinclude experiments/append_log.c -o append_log
    sst --add-lib-path=python/secnvm experiments/ariel_pin.py -- ./append_log

secnvm has not been run with Pin, and docs/sst.md says what was tested. These limits come from
reading the source of Ariel's tool:

- It decodes no clwb, clflushopt or sfence, so an unmodified program seems never to flush. It
  replaces two functions of include/secnvm_persist.h by name, so do not strip the program.
- It keeps 32 bits of a flushed address, hence secnvm_allocate. Every flush invalidates its line.
- It copies at most 64 bytes of a store, and before the store runs, so the memory gets the old
  value. The controller still checks its reads, but nothing checks the program's loads.
- Ariel idles whenever the program falls behind, so the timing differs from run to run.
- The program's exit stops every core. What other threads still have in the tunnel is lost, and
  nothing drains.
- It drops the accesses of a thread that has no core. So the program gets SECNVM_ARIEL_CORES, and
  OMP_THREAD_LIMIT unless that is set, and the header stops it if it has too many threads. One that
  never flushes and ends between two counts is missed. Ariel's envparamcount replaces the whole
  environment, so list both variables there if you use it.
- Each Ariel hands out physical pages from 0, so two would overwrite each other's data.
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
