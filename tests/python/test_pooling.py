"""Runs at several placements of the pages, as one result."""

from dataclasses import replace
from functools import cache
from statistics import fmean, stdev

import pytest

from secnvm.running.drift import Drift
from secnvm.running.engine import choose_engine
from secnvm.running.plan import make_plan
from secnvm.running.pooling import pooled
from secnvm.running.results import run_result
from support import KINDS

ENGINE = choose_engine("embedded", 1, "builtin")
LENGTHS = {"cores": 1, "workload.operations": 1000, "workload.warmup": 100, "workload.prefill": 0}


def plan_of(seed):
    return make_plan("anubis", "thoth", "random", [], LENGTHS | {"seed": seed})


@cache
def outcome_of(seed):
    return ENGINE.simulate(plan_of(seed), lambda _: None)[0]


def three():
    return [outcome_of(seed) for seed in (1, 2, 3)]


def result_of(outcomes, average=True, drift=()):
    return run_result(plan_of(1), ENGINE, pooled(outcomes, average), 0, 0, drift)


def test_one_placement_stays_as_the_model_gave_it():
    assert pooled([outcome_of(1)], average=True) == outcome_of(1)


def test_counters_add_up_a_level_is_the_highest_and_a_mean_is_over_all_requests():
    stats, parts = pooled(three(), average=False).stats, [each.stats for each in three()]
    assert stats["time_ps"] == sum(each["time_ps"] for each in parts)
    assert stats["nvm.wear.max"] == max(each["nvm.wear.max"] for each in parts)
    waited = sum(each["latency.read_ns"] * each["requests.reads"] for each in parts)
    assert stats["latency.read_ns"] == pytest.approx(waited / stats["requests.reads"])


def test_averaged_counters_are_whole_and_the_kinds_still_add_up():
    stats = pooled(three(), average=True).stats
    assert stats["time_ps"] == round(fmean(each.stats["time_ps"] for each in three()))
    assert stats["nvm.writes.total"] == sum(stats[f"nvm.writes.{kind}"] for kind in KINDS)


def test_a_percentile_is_over_all_placements_requests():
    def with_reads(*bucket):
        return replace(
            outcome_of(1), histograms=outcome_of(1).histograms | {"latency.read": [bucket]}
        )

    stats = pooled([with_reads(9, 2, 2 * 7000), with_reads(5, 98, 98 * 3000)], average=True).stats
    assert (stats["latency.read_p50_ns"], stats["latency.read_p99_ns"]) == (3, 7)


def test_the_interval_is_at_least_that_of_the_placements_own_times():
    result, times = result_of(three()), [each.stats["time_ns"] for each in three()]
    low, high = result["intervals"]["time_ns"]
    assert (high - low) / 2 >= 4.302 * stdev(times) / 3**0.5
    assert result["placements"] == 3
    assert result["batches"]["placement"] == [0] * 20 + [1] * 20 + [2] * 20


def test_placements_that_changed_nothing_count_as_one():
    once, thrice = result_of([outcome_of(1)]), result_of([outcome_of(1)] * 3)
    assert thrice["placements"] == 1
    assert thrice["intervals"]["time_ns"] == pytest.approx(once["intervals"]["time_ns"])


def test_a_fault_or_a_stall_in_one_placement_fails_the_whole():
    healthy = outcome_of(1)
    faulty = replace(healthy, stats=healthy.stats | {"integrity.failures": 1})
    assert "integrity.failures is 1" in result_of([healthy, faulty, healthy])["failure"]
    result = result_of([healthy, replace(healthy, status="stalled", message="who waits")])
    assert (result["failure"], result["steady"]) == ("who waits", False)
    assert set(result["intervals"].values()) == {None}


def test_what_the_warm_up_left_drifting_is_in_the_result():
    result = result_of(three(), drift=[Drift("PUB", None, "the PUB is a tenth full")])
    assert not result["steady"]
    assert result["drift"][0] == {"what": "PUB", "change": None, "text": "the PUB is a tenth full"}
