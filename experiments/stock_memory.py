"""Thoth above one of memHierarchy's memories, which supplies the timing. After `make`:

    sst --add-lib-path=python/secnvm experiments/stock_memory.py

docs/sst.md has the rest.
"""

import sst
from sst.secnvm import add_machine

# Or "simpleMem", or "Messier". secnvm still keeps the contents, and counts the blocks by kind.
components = add_machine(
    scheme="thoth",
    workload="hashmap",
    settings={
        "nvm.timing": "timingDRAM",
        "workload.operations": 200,
        "workload.warmup": 200,
        "workload.prefill": 0,
        "pub.size": "16KiB",
    },
)

# The memory takes its own parameters, not secnvm's: here, a row read of 180 cycles, as slow as PCM.
components["channel0.backend"].addParams({"channel.rank.bank.RCD": 180})

# Its statistics include the warm-up, which secnvm's leave out.
sst.setStatisticLoadLevel(1)
components["channel0.memory"].enableStatistics(["requests_received_Write"])
