"""On-chip state and the rule for "beats", against a pencil."""

import pytest

import secnvm
from secnvm.configuration.config import configure
from secnvm.configuration.model import facts_of
from secnvm.surveys.conditions import HELD_EQUAL
from secnvm.surveys.mixes import every_choice
from secnvm.surveys.ranking import OBJECTIVES, beats, leaders, standings
from secnvm.surveys.resources import resources_of, uncounted
from support import lengths

KIB, MIB, GIB = 2**10, 2**20, 2**30
# 32 GiB in pages of 16 KiB is 2**21 counter blocks, and an 8-ary tree has 7 levels above them.
QUEUE = {"write-pending queue": 64 * 128}
STATUS = {"re-encryption status": 8 + 128 // 8 + 128}


def config(scheme, **settings):
    return configure(scheme, settings=HELD_EQUAL | settings)


@pytest.mark.parametrize(
    ("scheme", "parts"),
    [
        ("insecure", {}),
        ("secpm", STATUS),
        ("plp-sp", STATUS | {"roots": 8}),
        ("thoth", STATUS | {"roots": 8, "small tree's root": 8, "PUB bounds": 16}),
        ("scue", STATUS | {"roots": 64, "recovery root": 64}),
        ("bmf-ideal", STATUS | {"roots": 16 * MIB}),
        ("sgx", {"roots": 64}),  # 2**24 counter blocks end in 8 nodes, and nothing overflows.
    ],
)
def test_non_volatile_bytes(scheme, parts):
    assert resources_of(config(scheme)).non_volatile == QUEUE | parts


def test_volatile_bytes():
    def volatile(scheme):
        return resources_of(config(scheme)).volatile

    counters, macs = {"counter cache": 64 * KIB}, {"MAC cache": 128 * KIB}
    nodes = {"tree cache": 256 * KIB}
    anubis = counters | macs | nodes
    anubis |= {"small tree": 8 * (8 + 64 + 512 + 4096), "shadow table's copy": 8 * (2048 + 64)}
    assert volatile("insecure") == {}
    assert volatile("anubis") == volatile("thoth") == anubis
    assert volatile("thoth-wtbc") == anubis | {"dirty bits": (512 * 128 + 1024 * 8) // 8}
    assert volatile("bmf-ideal") == counters | {"tracking tables": 8 * (64 + 2)}
    assert volatile("plp-pipeline") == counters | macs | nodes | {"tracking tables": 8 * 64}
    # Two tables, each with a pad's result and a MAC's for 128 + 16 values.
    assert volatile("rmcc")["memoization tables"] == 2 * 2 * 144 * 16


def test_nvm_bytes():
    assert resources_of(config("thoth")).nvm == {
        "counters": 256 * MIB,
        "MACs": 4 * GIB,
        "tree": 128 * (8**7 - 1) // 7,
        "PUB": 64 * MIB,
        "shadow table": 8 * (2048 + 64),
    }
    assert resources_of(config("sgx")).nvm["counters"] == 2 * GIB
    assert resources_of(config("osiris")).nvm["check bits"] == 2 * GIB


def test_hashes_in_flight():
    expected = {"secpm": 0, "thoth": 1, "plp-pipeline": 8, "plp-o3": 32, "sit-plp": 7 * 32}
    assert {name: resources_of(config(name)).hashes_in_flight for name in expected} == expected
    pipelined = config("thoth", **{"policy.schedule": "pipelined"})
    assert resources_of(pipelined).hashes_in_flight == 1 + 4


@pytest.mark.parametrize(
    ("scheme", "root_is_a_level"),
    [("triad", False), ("scue", True), ("bmf-ideal", True), ("sc64", True), ("morphable", True)],
)
@pytest.mark.parametrize("least", [1, 10])
def test_the_levels_are_those_of_the_tree_that_runs(scheme, root_is_a_level, least):
    settings = {"tree.min_levels": least, **lengths(1), "cores": 1}
    levels = secnvm.run(scheme, settings=settings)["stats"]["tree.levels"]
    assert len(facts_of(configure(scheme, settings=settings)).levels) + root_is_a_level == levels


@pytest.mark.parametrize(
    ("scheme", "part"),
    [("anubis", "shadow table"), ("anubis-ecc", "shadow table"), ("scue-star", "bitmap")],
)
def test_a_record_is_as_large_as_what_recovery_reads(scheme, part):
    settings = HELD_EQUAL | {**lengths(1), "cores": 1}
    reads = secnvm.crash(scheme, settings=settings, at="last")["slowest_recovery"]["reads"]
    assert -(-resources_of(config(scheme)).nvm[part] // 128) == reads["shadow"]


def test_every_built_in_choice_is_counted_and_a_new_one_is_named():
    for key, choices in every_choice().items():
        assert not [each for each in choices if uncounted(config("thoth") | {key: each})]
    assert uncounted(config("thoth") | {"policy.pad": "mine"}) == ["policy.pad=mine"]


def scores(**changed):
    return dict.fromkeys(OBJECTIVES, (1.0,)) | changed


def test_a_win_must_be_beyond_a_tie_and_beyond_the_spread():
    rival = scores(time=(0.95, 1.05))
    assert beats(scores(time=(0.90, 0.94)), rival)
    assert not beats(scores(time=(0.80, 0.96)), rival)
    assert not beats(scores(writes=(0.99,)), scores())
    assert not beats(rival, rival)


@pytest.mark.parametrize("objective", OBJECTIVES[1:])
def test_no_gain_in_time_excuses_another_cost(objective):
    assert beats(scores(time=(0.1,), **{objective: (1.01,)}), scores())
    assert not beats(scores(time=(0.1,), **{objective: (0.56, 1.5)}), scores())


def test_a_winner_beats_every_published_scheme_and_there_must_be_one():
    entrants = {
        "fast": scores(time=(0.5,)),
        "lean": scores(writes=(0.5,)),
        "faster": scores(time=(0.4,)),
        "both": scores(time=(0.5,), writes=(0.5,)),
    }
    assert standings(entrants, ["fast", "lean"]) == {
        "front": ["faster", "both"],
        "beaten_by": {"fast": ["faster", "both"], "lean": ["both"]},
        "winners": ["both"],
    }
    assert standings(entrants, [])["winners"] == []


def test_the_mix_that_could_win_goes_on_although_others_outshine_it():
    rivals = [scores(volatile_bytes=(2.0,)), scores(hashes_in_flight=(2.0,))]
    mixes = {
        "for the first": scores(time=(0.2,), volatile_bytes=(2.0,)),
        "for the second": scores(time=(0.2,), hashes_in_flight=(2.0,)),
        "for both": scores(time=(0.9,)),
        "costly": scores(time=(0.1,), nvm_bytes=(9.0,)),
        "slow": scores(time=(3.0,)),
    }
    assert leaders(mixes, rivals, 1) == ["for the first", "for the second", "for both", "costly"]
