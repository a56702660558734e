"""SCUE and its comparisons on their own machine: crashes, Table I, and mixes with other papers."""

import pytest

import secnvm
from support import campaign, lengths

# A cache of eight blocks, and minors that overflow at the fourth write.
STRAINED = {
    "cores": 2,
    **lengths(5),
    "workload.footprint": "256KiB",
    "metadata_cache.size": 512,
    "counters.minor_bits": 2,
    "bitmap.adr_lines": 2,
}
THOTHS_UPDATES = {
    "policy.mac": "separate",
    "policy.counter_persistence": "partial-updates",
    "policy.mac_persistence": "partial-updates",
    "pub.size": 128,
    "pcb.share": "0%",
}
SECPMS_REDUCTION = {"policy.counter_persistence": "write-reduction", "wpq.drain_threshold": "50%"}


def crash(scheme, changes):
    return secnvm.crash(scheme, machine="scue", workload="hashmap", settings=STRAINED | changes)


@pytest.mark.parametrize("scheme", ["scue", "scue-star", "scue-agit", "sit-plp", "bmf-ideal"])
def test_every_point_recovers_through_overflows(scheme):
    found = crash(scheme, {})
    assert (found["contract"], found["first_failure"]) == ("any-instant", None)
    assert found["points"] == found["commits"] + 1
    assert found["run"]["stats"]["counters.overflows"] > 0


@pytest.mark.parametrize("scheme", ["scue", "scue-agit"])
@pytest.mark.parametrize(
    ("mix", "sign_of_it"),
    [(THOTHS_UPDATES, "pub.evicted_updates"), (SECPMS_REDUCTION, "wpq.coalesced.counter")],
)
def test_the_tree_composes_with_another_papers_persistence(scheme, mix, sign_of_it):
    found = crash(scheme, mix)
    assert (found["contract"], found["first_failure"]) == ("any-instant", None)
    assert found["run"]["stats"][sign_of_it] > 0


def test_a_leaf_that_is_signed_beside_its_data_saves_a_hash_and_still_recovers():
    def hashing(scheme, changes):
        found = crash(scheme, changes)
        assert found["first_failure"] is None
        return found["run"]["stats"]["latency.write.tree_ns"]

    afterwards = {"shortcut.hashes": 1}
    assert hashing("scue", {}) == 0
    assert hashing("scue", afterwards) > 0
    assert hashing("bmf-ideal", afterwards) == hashing("bmf-ideal", {})


@pytest.mark.parametrize("scheme", ["scue", "scue-star", "scue-agit"])
@pytest.mark.long
def test_no_attack_gets_through_while_writes_run_ahead_of_their_checks(scheme):
    # One fetch at a time brings a leaf long before its ancestors.
    settings = STRAINED | {"metadata_cache.max_misses": 1, "shortcut.max_deferred_checks": 32}
    found = secnvm.attack(scheme, machine="scue", workload="hashmap", settings=settings, tries=6)
    assert found["run"]["stats"]["tree.deferred_checks"] > 0
    assert (found["missed"], found["failures"]) == (0, 0)


def test_the_eager_tree_fails_for_its_root_and_only_at_some_points():
    found = crash("sit-eager", {"counters.minor_bits": 7})
    assert 0 < found["failures"] < found["points"]
    assert found["first_failure"]["stale"] == ["root"]


def caught_while_off(scheme, changes):
    settings = STRAINED | {"counters.minor_bits": 7} | changes
    found = secnvm.attack(scheme, machine="scue", workload="hashmap", settings=settings, tries=12)
    assert found["missed"] == 0
    rows = [row for row in found["attacks"] if (row["when"], row["target"]) == ("off", "counter")]
    assert all(sum(row["caught_by"].values()) == row["detected"] for row in rows)
    return {row["kind"]: set(row["caught_by"]) for row in rows}


@pytest.mark.parametrize("mix", campaign([{}, THOTHS_UPDATES], every=2))
def test_table_one_says_which_check_catches_each_attack(mix):
    caught = caught_while_off("scue", mix)
    assert caught["roll-forward"] == {"leaf HMAC"}
    assert caught["roll-back"] == {"leaf HMAC", "recovery root"}
    assert caught["roll-both"] == {"leaf HMAC"}


@pytest.mark.long
@pytest.mark.parametrize("scheme", ["scue-star", "scue-agit"])
def test_a_fast_recovery_catches_a_replayed_leaf_by_one_of_its_trees(scheme):
    assert "side tree" in caught_while_off(scheme, {"metadata_cache.size": "4KiB"})["replay"]
    # A leaf that only its data's MAC gives away was accepted, and could have taken that along.
    assert all("MAC" not in checks for checks in caught_while_off(scheme, {}).values())
