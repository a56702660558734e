"""Intervals and drift of real simulations, on a machine so small that it settles at once."""

from functools import cache
from statistics import fmean

import pytest

import secnvm

OPERATIONS = 1000
SETTLED = {
    "cores": 1,
    "workload.operations": OPERATIONS,
    "workload.warmup": 1000,
    "warmup.mode": "detailed",
    "workload.footprint": "4MiB",
    "page_size": "0B",  # Packed, so that all seeds have one steady state.
    "l1.size": "4KiB",
    "l2.size": "8KiB",
    "llc.size": "16KiB",
    "counter_cache.size": "4KiB",
    "mac_cache.size": "4KiB",
    "tree_cache.size": "4KiB",
}
SCHEMES = ["insecure", "anubis"]
SEEDS = range(1, 121)


def compared(seed, length=1):
    settings = SETTLED | {"seed": seed, "workload.operations": length * OPERATIONS}
    return secnvm.compare(SCHEMES, workloads="random", settings=settings)


@cache
def short_runs():
    return [compared(seed) for seed in SEEDS]


@cache
def long_run():
    return compared(0, length=100)


def estimates(name):
    """Each seed's value and interval, and what the long run gives for as many operations."""
    if name == "speedup":
        found = [each["means"][1] for each in short_runs()]
        pairs = [(each[name], each["speedup_interval"]) for each in found]
        return pairs, long_run()["means"][1][name]
    found = [each["runs"][1] for each in short_runs()]
    pairs = [(each["stats"][name], each["intervals"][name]) for each in found]
    return pairs, long_run()["runs"][1]["stats"][name] / (1 if "latency" in name else 100)


def coverage(name, width=1):
    pairs, truth = estimates(name)
    return fmean(
        width * (low - value) <= truth - value <= width * (high - value)
        for value, (low, high) in pairs
    )


@pytest.mark.long
@pytest.mark.parametrize("name", ["time_ns", "nvm.writes.total", "latency.read_ns", "speedup"])
def test_about_95_percent_of_intervals_cover_a_long_runs_mean_and_narrower_ones_would_not(name):
    # Of 120 true 95% intervals, fewer than 108 cover once in a hundred times.
    assert coverage(name) >= 108 / 120
    assert coverage(name, width=0.5) < 108 / 120


@pytest.mark.long
def test_the_batches_of_a_settled_machine_show_no_drift():
    runs = (run for each in short_runs() for run in each["runs"])
    assert {each["what"] for run in runs for each in run["drift"]} == {"warm-up"}


def test_a_structure_that_grows_out_of_the_caches_is_not_steady():
    growing = {"workload.warmup": 0, "workload.delete_share": "0%", "workload.operations": 2000}
    growing["workload.prefill"] = 0
    result = secnvm.run("anubis", workload="btree", settings=SETTLED | growing)
    time = result["drift"][1]
    assert (result["steady"], time["what"]) == (False, "time per operation")
    assert time["change"] > 0.03
    assert time["text"].startswith(f"time per operation rose by {time['change']:.0%}")
