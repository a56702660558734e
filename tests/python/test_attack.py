"""`secnvm attack`: a tree misses nothing, and each weaker scheme misses what theory says."""

import json

import pytest

import secnvm
from support import as_options, campaign, command, refusal

WITH_A_TREE = [
    scheme["name"]
    for scheme in secnvm.schemes()["schemes"]
    if scheme["policies"]["policy.tree"] != "none"
]
# Small enough that every kind of block reaches the NVM.
SMALL = {
    "cores": 2,
    "block_bytes": 64,
    "workload.operations": 10,
    "workload.footprint": "1MiB",
    "wpq.drain_threshold": "0%",
    "pub.size": "1KiB",
} | {f"{name}_cache.size": 256 for name in ("counter", "mac", "tree")}


def attacks(scheme, tries=6, **changes):
    found = secnvm.attack(scheme, workload="hashmap", settings=SMALL | changes, tries=tries)
    for row in found["attacks"]:
        assert row["tried"] == row["detected"] + row["harmless"] + row["missed"] <= tries
    return found["attacks"]


def total(rows, outcome, **where):
    return sum(row[outcome] for row in rows if where.items() <= row.items())


@pytest.mark.parametrize("scheme", campaign(WITH_A_TREE, every=10))
def test_a_scheme_with_a_tree_misses_nothing(scheme):
    rows = attacks(scheme)
    assert total(rows, "missed") == 0
    for kind in ("flip", "splice", "replay", "replay-set"):
        assert total(rows, "detected", when="running", kind=kind) > 0
    # A forest has no node in NVM, and Synergy repairs a MAC.
    spared = {"bmf-ideal": "tree", "synergy": "mac"}.get(scheme)
    for target in {"data", "mac", "counter", "tree"} - {spared}:
        assert total(rows, "detected", when="running", target=target) > 0


@pytest.mark.long
def test_every_target_of_thoth_is_caught_while_off():
    rows = attacks("thoth", tries=20)
    for target in ("data", "mac", "counter", "tree", "pub", "shadow"):
        assert total(rows, "detected", when="off", target=target) > 0
    # Superseded entries are never used.
    assert total(rows, "harmless", when="off", target="pub") > 0


@pytest.mark.parametrize("scheme", ["encrypted", "xts"])
def test_encryption_alone_misses_tampering(scheme):
    rows = attacks(scheme)
    for kind in ("flip", "splice", "replay"):
        assert total(rows, "missed", kind=kind, target="data") > 0
    assert total(rows, "detected") == 0


def test_a_mac_without_a_counter_misses_the_replay_of_one_block():
    rows = attacks("xts-mac")
    for when in ("running", "off"):
        assert total(rows, "missed", when=when, kind="replay", target="data") > 0
        for kind in ("flip", "splice"):
            assert total(rows, "detected", when=when, kind=kind, target="data") > 0
            assert total(rows, "missed", when=when, kind=kind) == 0


@pytest.mark.long
def test_synergy_repairs_every_flipped_bit():
    # Counters that overflow, so that re-encryption has to keep the parity up too.
    rows = attacks("synergy", **{"policy.counters": "split", "counters.minor_bits": 2})
    for when in ("running", "off"):
        flips = {"when": when, "kind": "flip", "target": "data"}
        assert total(rows, "harmless", **flips) == total(rows, "tried", **flips) > 3


def test_a_mac_without_a_tree_misses_only_the_replay_of_a_consistent_set():
    rows = attacks("anubis", tries=12, **{"policy.tree": "none", "policy.recovery_aid": "none"})
    for when in ("running", "off"):
        assert total(rows, "missed", when=when, kind="replay-set", target="counter") > 0
    assert total(rows, "missed", kind="flip") == total(rows, "missed", target="data") == 0


def test_the_exit_status_says_whether_one_was_missed(trace):
    options = as_options(SMALL)
    caught = command("attack", "--scheme=thoth", *options, "--tries=1")
    assert caught.returncode == 0
    assert "\n0 of " in caught.stdout
    missed = command("attack", "--scheme=insecure", "--trace", trace, "--tries=9", "--json")
    assert missed.returncode == 1
    assert json.loads(missed.stdout)["missed"] > 0


@pytest.mark.long
def test_what_could_not_be_tried_is_named(trace):
    [warning] = secnvm.attack("thoth", traces=trace, tries=4, as_configured=True)["warnings"]
    assert "of pub while off" in warning
    # A node that was never written can have a bit flipped, but has no older value.
    assert " splice/replay/replay-set of tree while off" in warning


@pytest.mark.long
def test_blocks_that_only_a_reencryption_wrote_are_read_back(tmp_path):
    (tmp_path / "hot").write_text("W 0x0\nF 0x0\nS\n" * 4)
    settings = {"counters.minor_bits": 2, "counter_cache.size": 128, "mac_cache.size": 128}
    settings |= {"tree_cache.size": 128}
    rows = secnvm.attack("anubis", traces=tmp_path / "hot", settings=settings, tries=12)["attacks"]
    # Half of the tries strike after the replay, most of them at one of those 127 blocks.
    assert total(rows, "detected", when="running", kind="flip", target="data") >= 4


def test_no_tries_is_refused():
    assert "from 1 to" in refusal("attack", "--scheme=thoth", "--tries=0")
