"""Lengths that are left open are those of a steady state, and a result says if it has none."""

import random

import pytest

import secnvm
from support import SMALL_MACHINE, TRANSACTIONS, as_options, campaign, command, without_host

MEASURED = {"workload.operations": 1200, "placements": 1}
OPEN = SMALL_MACHINE | MEASURED | {"cores": 2}


def causes(result):
    return {each["what"] for each in result["drift"]}


@pytest.mark.parametrize("workload", campaign([*TRANSACTIONS, "random", "standin-milc"], every=8))
def test_four_times_the_warm_up_moves_no_speed_up_by_three_percent(workload):
    settings = OPEN | {"workload.hot_set": "64KiB"}
    settings["workload.operations"] = {"random": 12_000, "standin-milc": 600}.get(workload, 1200)
    chosen = secnvm.compare(["anubis", "thoth"], workloads=workload, settings=settings)
    assert [run["drift"] for run in chosen["runs"]] == [[], []]
    length = {"workload.warmup": 4 * chosen["runs"][0]["warmup"]["operations"]}
    longer = secnvm.compare(["anubis", "thoth"], workloads=workload, settings=settings | length)
    assert longer["means"][1]["speedup"] == pytest.approx(chosen["means"][1]["speedup"], rel=0.03)


def test_with_no_options_a_run_is_steady_and_has_twenty_batches():
    result = secnvm.run("secpm", workload="random")
    assert (result["steady"], result["warmup"]["mode"]) == (True, "functional")
    requests = result["stats"]["requests.reads"] + result["stats"]["requests.writes"]
    assert requests / 20 >= 10_000
    assert (result["placements"], len(result["batches"]["time_ns"])) == (3, 3 * 20)
    # The last-level cache and the four L2s hold 18 MiB, and an access brings in one line at most.
    assert 4 * result["warmup"]["operations"] >= (18 << 20) // 128


def test_the_pub_has_turned_over_twice():
    stats = secnvm.run("thoth", workload="queue", settings=OPEN | {"pub.size": "2MiB"})["stats"]
    assert stats["pub.blocks_appended_in_warmup"] >= 2 * stats["pub.blocks_per_turnover"]


# Every MAC block stays dirty on chip, until a PUB has it written.
OUT_OF_REACH = OPEN | {"pub.size": "16GiB", "mac_cache.size": "1MiB"}


def test_a_gate_that_is_out_of_reach_is_reported_and_not_waited_for():
    result = secnvm.run("thoth", workload="random", settings=OUT_OF_REACH)
    assert (result["steady"], causes(result)) == (False, {"PUB"})
    assert result["stats"]["pub.turnovers"] < 0.001


@pytest.mark.parametrize(("stores", "drifts"), [("1%", False), ("100%", True)])
def test_a_pub_out_of_reach_is_no_drift_if_a_small_one_causes_no_more_traffic(stores, drifts):
    """A stream has left a block for good before its entries leave even a small PUB.

    So a full one adds only reads: one for nine writes, which counts if every block is written.
    """
    settings = OPEN | {"workload.store_share": stores, "workload.flush": False}
    settings |= {"workload.footprint": "64MiB", "warmup.max_operations": 2_000_000}
    result = secnvm.run("thoth", workload="stream", settings=settings | {"pub.size": "64MiB"})
    assert ("PUB" in causes(result)) == drifts
    assert not any("hardly uses it" in each for each in result["warnings"])


@pytest.mark.parametrize("fill", ["auto", "false"])
def test_a_trace_that_is_too_short_for_the_pub_is_taken_again(tmp_path, fill):
    """Its MAC blocks stay dirty on chip, so only a full PUB has them written."""
    blocks = random.Random(1).choices(range(1 << 15), k=121_000)
    trace = tmp_path / "memory.trace"
    trace.write_text("".join(f"{block << 7:#x} W\n" for block in blocks))
    settings = {"trace.warmup": 120_000, "warmup.fill_pub": fill, "block_bytes": 128}
    settings |= {"pub.size": "4MiB", "mac_cache.size": "1MiB"}
    result = secnvm.run("thoth", traces=trace, settings=settings)
    assert (result["stats"]["nvm.reads.pub"] > 0) == (fill == "auto")
    assert ("PUB" in causes(result)) == (fill == "false")


def test_a_warm_up_ends_at_its_cap():
    settings = OPEN | {"warmup.max_operations": 5000, "workload.operations": 100}
    result = secnvm.run("thoth", workload="random", settings=settings)
    assert (result["warmup"]["operations"], result["steady"]) == (4096, False)


def test_a_structure_that_grows_is_not_waited_for_and_keeps_its_room():
    settings = OPEN | {
        "workload.delete_share": "0%",
        "pub.size": "2MiB",
        "workload.footprint": "4MiB",
    }
    result = secnvm.run("thoth", workload="queue", settings=settings)
    assert (result["drift"][0]["what"], result["drift"][0]["change"]) == ("workload", 1)
    assert (result["stats"]["workload.inserts"], result["stats"]["workload.deletes"]) == (2400, 0)


@pytest.mark.long
def test_counters_that_overflow_often_are_aged_first():
    """Morphable counters overflow after some writes to each block. Until then rates are level."""
    settings = OPEN | {"workload.footprint": "5MiB", "workload.operations": 100}
    early = secnvm.run(
        "morphable", workload="random", settings=settings | {"workload.warmup": 57_344}
    )
    assert "counters" in causes(early)
    chosen = secnvm.run("morphable", workload="random", settings=settings)
    writes_to_each_block = chosen["warmup"]["operations"] / 2 / ((5 << 20) // 128)
    assert writes_to_each_block >= 3


def test_a_pub_that_is_hardly_used_is_reported():
    settings = OPEN | {"workload.store_share": "0.1%", "pub.size": "64MiB"}
    result = secnvm.run("thoth", workload="random", settings=settings)
    assert "PUB" not in causes(result)
    assert any("hardly uses it" in warning for warning in result["warnings"])


def test_a_trace_from_below_the_caches_does_not_wait_for_them(tmp_path):
    trace = tmp_path / "memory.trace"
    trace.write_text("".join(f"{(line * 7919 % 65536) << 7:#x} R\n" for line in range(130_000)))
    result = secnvm.run(
        "anubis",
        traces=trace,
        settings={"trace.warmup": 128_000, "mac_cache.size": "1KiB", "counter_cache.size": "1KiB"},
    )
    assert not causes(result) & {"last-level cache", "warm-up"}


def test_a_cache_that_has_not_filled_is_named():
    settings = {"workload.warmup": 16_384, "workload.operations": 1000}
    result = secnvm.run("anubis", workload="random", settings=settings)
    assert result["warmup"]["operations"] == 16_384
    assert "last-level cache" in causes(result)


def test_the_table_marks_a_number_that_is_not_steady():
    options = as_options(OUT_OF_REACH)
    text = command("run", "--scheme=thoth", "--workload=random", *options).stdout
    assert "the PUB has turned over" in " ".join(text.split())
    [time] = [line.split()[1] for line in text.splitlines() if line.lstrip().startswith("time_ns")]
    assert time.startswith("~")


SLOW_TO_FILL = OPEN | {"pub.size": "2MiB", "workload.operations": 60}


def test_schemes_that_are_compared_get_the_longest_length(tmp_path):
    schemes = ["anubis", "thoth"]
    own = [secnvm.run(s, workload="queue", settings=SLOW_TO_FILL)["warmup"] for s in schemes]
    assert own[0]["operations"] < own[1]["operations"]
    runs = secnvm.compare(schemes, workloads="queue", settings=SLOW_TO_FILL)["runs"]
    assert [run["warmup"] for run in runs] == [own[1]] * 2

    grid = {"set": SLOW_TO_FILL | {"workload": "queue"}, "vary": {"scheme": schemes}}
    swept = secnvm.sweep(grid, tmp_path)
    assert [row["time_ns"] for row in swept["data"]] == [run["stats"]["time_ns"] for run in runs]
    assert (swept["ran"], secnvm.sweep(grid, tmp_path)["ran"]) == (2, 0)


@pytest.mark.long
def test_runs_of_one_workload_measure_as_many_operations(tmp_path):
    settings = SMALL_MACHINE | {"workload": "random", "placements": 1, "workload.warmup": 4096}
    grid = {
        "schemes": ["insecure"],
        "set": settings,
        "vary": {"workload.store_share": ["0%", "100%"]},
    }
    reading, writing = secnvm.sweep(grid, tmp_path)["data"]
    assert reading["core.loads"] == writing["core.stores"]
    assert reading["requests.reads"] >= 20 * 10_000


@pytest.mark.long
def test_runs_of_one_workload_have_counters_of_one_age(tmp_path):
    settings = OPEN | {"workload": "random", "memo.epoch": 50, "workload.footprint": "256KiB"}
    grid = {"schemes": ["morphable"], "set": settings, "vary": {"policy.pad": ["aes", "memoized"]}}
    rows = secnvm.sweep(grid, tmp_path, jobs=1)["data"]
    assert [row["counters.largest"] > 100_000 for row in rows] == [True, True]


def test_a_results_config_repeats_it():
    result = secnvm.compare(["anubis", "thoth"], workloads="queue", settings=SLOW_TO_FILL)["runs"][
        0
    ]
    assert without_host(secnvm.run("anubis", settings=result["config"])) == without_host(result)


def test_placements_share_the_operations_and_are_seeds_of_their_own():
    settings = OPEN | {"workload.warmup": 50, "workload.operations": 100}
    stats = secnvm.run("thoth", settings=settings | {"placements": 3, "seed": 5})["stats"]
    parts = [
        secnvm.run(
            "thoth", settings=settings | {"seed": 5 + 1_000_003 * n, "workload.operations": share}
        )
        for n, share in enumerate((34, 33, 33))
    ]
    assert stats["nvm.writes.total"] == sum(part["stats"]["nvm.writes.total"] for part in parts)


def test_a_memoization_table_settles_under_its_real_budget():
    settings = {"memo.epoch": 50, "memo.budget": "10%", "workload.footprint": "32KiB"}
    settings |= {"llc.size": "8KiB", "workload.operations": 2000, "workload.flush": False}
    settings |= {"counters.age_spread": 0, "placements": 1}
    result = secnvm.run("rmcc", machine="rmcc-quick", workload="random", settings=settings)
    cold = secnvm.run(
        "rmcc", machine="rmcc-quick", workload="random", settings=settings | {"workload.warmup": 0}
    )
    assert result["stats"]["memo.hit_rate"] > 2 * cold["stats"]["memo.hit_rate"]


def test_an_automatic_warm_up_ages_the_counters_of_a_table_and_of_its_baseline():
    settings = OPEN | {"memo.epoch": 100, "memo.budget": "10%", "workload.footprint": "256KiB"}
    compared = secnvm.compare(["morphable", "rmcc"], workloads="random", settings=settings)
    assert [run["config"]["counters.age"] for run in compared["runs"]] == [100_000] * 2  # RMCC §V.
    # Only a table gathers counters: on half of its 16 groups of 8 values.
    assert [run["config"]["counters.age_spread"] for run in compared["runs"]] == [0, 64]
    assert (
        secnvm.run("morphable", workload="random", settings=settings)["config"]["counters.age"] == 0
    )


def trace_of(path, operations):
    lines = random.Random(1).choices([f"R {64 * line:#x}\n" for line in range(300)], k=operations)
    path.write_text("".join(lines) + "W 0x40\nF 0x40\nS\n")
    return path


def test_a_short_trace_is_counted_whole(tmp_path):
    result = secnvm.run("thoth", traces=trace_of(tmp_path / "short", 5000))
    assert (result["warmup"]["operations"], result["stats"]["core.loads"]) == (0, 5000)


def test_a_long_trace_warms_on_a_leading_part_of_itself(tmp_path):
    result = secnvm.run("thoth", traces=trace_of(tmp_path / "long", 1 << 20))
    warmed = result["warmup"]["operations"]
    assert 0 < warmed <= 1 << 19
    assert result["stats"]["core.loads"] == (1 << 20) - warmed
    assert result["stats"]["requests.reads"] == 0
    assert result["config"]["placements"] == 1  # Its addresses are physical.


@pytest.mark.long
def test_a_trace_that_cannot_fill_a_cache_warms_on_all_that_it_may(tmp_path):
    trace = tmp_path / "stream"
    trace.write_text("".join(f"R {at << 7:#x}\n" for at in range(1 << 20)))
    result = secnvm.run("insecure", traces=trace, settings={"llc.size": "128MiB"})
    assert (result["warmup"]["operations"], causes(result)) == (1 << 19, {"last-level cache"})


def test_a_warm_up_that_is_skipped_is_given_in_instructions(trace):
    text = command("run", "--scheme=thoth", "--trace", trace, "--set=trace.skip=12").stdout
    assert "Warm-up: 12 instructions a core" in text


@pytest.mark.parametrize("examine", [secnvm.crash, secnvm.attack])
def test_crashes_and_attacks_keep_a_short_warm_up(examine):
    options = {"points": 1} if examine is secnvm.crash else {"tries": 1}
    run = examine("triad", settings={"workload.operations": 5}, **options)["run"]
    assert run["warmup"] == {"mode": "detailed", "operations": 5}
