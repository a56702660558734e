"""Thoth's machine as an SST topology. After `make`, from the repository's root:

    sst experiments/thoth.py
    mpirun -n 2 sst --add-lib-path=python/secnvm experiments/thoth.py

docs/sst.md has the rest.
"""

import sys
from pathlib import Path

import sst

# This clone's package. Where SST knows the library, `from sst.secnvm import add_machine` will do.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
from secnvm.topologies.topology import add_machine

# The names and keys are those of `secnvm run`. Each unit becomes one SST component.
# The PUB is far smaller than the paper's, so that it turns over in so short a run.
components = add_machine(
    scheme="thoth",
    machine="thoth",
    workload="hashmap",
    settings={
        "workload.operations": 200,
        "workload.warmup": 200,
        "workload.prefill": 0,
        "pub.size": "16KiB",
    },
)

# The conductor prints a summary. Any unit's counters can also go to SST's statistics output.
sst.setStatisticLoadLevel(1)
components["channel0.nvm"].enableStatistics(["nvm.reads.data"])
