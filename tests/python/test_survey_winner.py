"""The mixes that the survey found."""

import pytest

import secnvm
from secnvm.surveys.conditions import HELD_EQUAL, SCALES
from support import TRANSACTIONS


@pytest.mark.parametrize(
    ("scheme", "block_bytes", "persistency"),
    [("plp-lean", 64, "epoch"), ("plp-lean", 128, "explicit"), ("secpm-morphable", 64, "explicit")],
)
def test_each_keeps_its_contract_through_overflows(scheme, block_bytes, persistency):
    """Morphable Counters have no narrow minors to choose, so aged ones bring on the overflows."""
    caches = {f"{kind}_cache.size": 2 * block_bytes for kind in ("counter", "mac", "tree")}
    settings = caches | {"block_bytes": block_bytes, "core.persistency": persistency, "cores": 2}
    settings |= {"counters.age": 1000, "workload.footprint": "256KiB", "workload.operations": 4}
    overflows = 0
    for workload in TRANSACTIONS:
        found = secnvm.crash(
            scheme,
            workload=workload,
            settings=settings | {"workload.warmup": 0},
            second_crash="all" if (workload, block_bytes) == ("queue", 64) else "sample",
            carry_on=1,
        )
        assert (found["run"]["failure"], found["first_failure"]) == (None, None)
        assert found["points"] > 10
        overflows += found["run"]["stats"]["counters.overflows"]
    assert overflows > 0


def test_plp_lean_still_beats_its_rival_on_the_screening_machine():
    settings = HELD_EQUAL | SCALES["quick"].screening.settings
    means = secnvm.compare(["plp-coalescing", "plp-lean"], workloads="hashmap", settings=settings)
    lean = means["means"][1]
    assert lean["speedup"] > 1.02 > 1 / 1.02 > lean["relative_writes"]
