"""RMCC from aged counters, and its pads on NVM under other papers' schemes."""

import pytest

import secnvm
from support import lengths

# Eight counter blocks, so that the tables settle within a second.
TINY = {
    "cores": 1,
    "workload.footprint": "64KiB",
    "workload.flush": False,
    "workload.store_share": "5%",
    **lengths(10000),
    "workload.warmup": 30000,
    "llc.size": "4KiB",
    "metadata_cache.size": 128,
    "memo.epoch": 500,
    "memo.budget": "20%",
    "counters.age_spread": 0,
}


def run(scheme, changes):
    result = secnvm.run(scheme, machine="rmcc-quick", workload="random", settings=TINY | changes)
    assert result["failure"] is None
    return result


def test_the_update_policy_is_what_fills_the_table():
    steered, left_alone = run("rmcc", {})["stats"], run("rmcc", {"memo.update": False})["stats"]
    assert steered["memo.from_epoch1.hit_rate"] < 0.2
    assert steered["memo.on_miss.hit_rate"] > 0.8
    # Without it, the table can at best follow the few blocks that happen to be highest.
    assert left_alone["memo.hit_rate"] < 0.3
    assert left_alone["memo.budget_spent"] == 0
    assert steered["latency.read_ns"] < left_alone["latency.read_ns"]


READS = {**lengths(1000), "workload.warmup": 0, "workload.store_share": "0%", "memo.update": False}


def test_counters_that_start_within_the_table_hit_at_both_levels_and_cover_the_memory():
    stats = run("rmcc", READS | {"counters.age_spread": 128})["stats"]
    assert stats["memo.joint.hits"] == stats["counter_cache.read_misses"] > 0
    # 128 MiB have 2²¹ blocks, and the table has 2⁷ values.
    assert stats["memo.coverage"] == 2**14


def test_a_joint_hit_needs_the_parents_counter_cached_or_memoized():
    def hits(cache):
        changes = {"counters.age_spread": 512, "workload.footprint": "16MiB", "core.load_queue": 1}
        changes |= {"memo.new_group_reads": 10**6, "metadata_cache.size": cache}
        stats = run("rmcc", READS | changes)["stats"]
        assert stats["memo.joint.lookups"] == stats["memo.on_miss.lookups"]
        return stats["memo.joint.hits"] / stats["memo.on_miss.hits"]

    # There are 16 parents, and some of their counters lie above the table.
    assert hits("1MiB") > 0.95 > hits(128)


def test_coverage_follows_the_counters_that_move_into_the_table():
    stats = run("rmcc", {"nvm.capacity": "64KiB"})["stats"]
    # 1,024 blocks for 128 values. Reads are uniform, so they hit as often as blocks are covered.
    assert stats["memo.coverage"] / 8 == pytest.approx(stats["memo.hit_rate"], abs=0.25)


def test_the_level_1_table_can_have_a_smaller_budget():
    def spent(changes):
        stats = run("rmcc", {**lengths(4000), "workload.warmup": 0} | changes)["stats"]
        return stats["memo.budget_spent"] > 0, stats["memo.level1.budget_spent"] > 0

    assert spent({}) == (True, True)
    assert spent({"memo.level1.max_budget": "0%"}) == (True, False)


def test_the_quick_machine_says_that_it_is_one():
    brief = {**lengths(100), "workload.warmup": 0}
    assert any("quick scale" in each for each in run("rmcc", brief)["warnings"])


def test_the_counters_start_where_a_long_run_would_bring_them():
    brief = {"workload.warmup": 2000, "workload.operations": 3000}
    usual, apart = (run("rmcc", brief | {"counters.age_spread": n})["stats"] for n in ("auto", 0))
    settled = run("rmcc", brief | {"workload.warmup": 400_000})["stats"]
    assert usual["memo.hit_rate"] == pytest.approx(settled["memo.hit_rate"], abs=0.02)
    assert apart["memo.hit_rate"] < settled["memo.hit_rate"] / 2


def test_a_run_that_is_crashed_starts_there_too():
    settings = TINY | lengths(50) | {"counters.age_spread": "auto"}
    options = {"machine": "rmcc-quick", "workload": "random", "settings": settings}
    crashed = secnvm.crash("rmcc", at="last", as_configured=True, **options)["run"]
    assert (
        crashed["stats"]["memo.hit_rate"]
        == secnvm.run("rmcc", **options)["stats"]["memo.hit_rate"]
        > 0.9
    )


@pytest.mark.parametrize(
    "changes", [{"memo.update": False}, {"memo.budget": "0%"}, {"memo.free_epochs": 1}]
)
def test_but_not_if_no_update_or_free_epochs_are_to_bring_them(changes):
    brief = {**lengths(10), "counters.age_spread": "auto"}
    assert run("rmcc", brief | changes)["config"]["counters.age_spread"] == 0


def test_a_table_that_is_still_filling_is_not_steady():
    longer = {"warmup.mode": "functional", "workload.warmup": 200_000, "workload.operations": 100}
    drift = run("rmcc", longer)["drift"]
    assert "memoization table" in [each["what"] for each in drift]


@pytest.mark.parametrize("scheme", ["thoth", "scue"])
def test_memoized_pads_on_nvm_recover_at_every_point(scheme):
    settings = {
        "policy.pad": "memoized",
        "counters.age": 1000,
        "counters.age_spread": 0,
        "memo.epoch": 20,
        "memo.budget": "100%",
        "memo.new_group_reads": 2,
        "block_bytes": 64,
        "pub.size": 256,
        "cores": 1,
        "workload.footprint": "32KiB",
        **lengths(150),
    }
    found = secnvm.crash(scheme, workload="random", settings=settings, as_configured=True)
    assert (found["contract"], found["first_failure"]) == ("any-instant", None)
    stats = found["run"]["stats"]
    assert min(stats["memo.read_updates"], stats["memo.relevels"], stats["memo.hits"]) > 0


@pytest.mark.parametrize("scheme", ["sgx", "sc64", "morphable", "rmcc"])
@pytest.mark.long
def test_aged_counters_hide_no_attack(scheme):
    settings = TINY | {**lengths(300), "workload.warmup": 0, "nvm.capacity": "4MiB"}
    settings |= {"workload.store_share": "50%"}
    found = secnvm.attack(
        scheme, machine="rmcc-quick", workload="random", settings=settings, tries=2
    )
    assert found["missed"] == 0
    assert sum(row["detected"] for row in found["attacks"]) > 10
