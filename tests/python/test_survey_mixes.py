"""Which mixes a survey tries, and whether they keep their promises."""

from random import Random

import pytest

import secnvm
from secnvm.configuration.catalog import PARAMETERS
from secnvm.configuration.guarantees import Guarantees, guarantees_of
from secnvm.surveys import mixes
from secnvm.surveys.conditions import HELD_EQUAL, SCALES
from secnvm.surveys.stress import judge
from support import TRANSACTIONS, campaign

CRAMPED = HELD_EQUAL | SCALES["quick"].stress.settings | {"workload.operations": 5}


def random_mixes(count, wanted):
    random, choices, found = Random(1), mixes.every_choice(), []
    while len(found) < count:
        mix = {key: random.choice(its) for key, its in choices.items()}
        if mixes.contract_of(mix) and wanted(mix):
            found.append(mix)
    return found


def test_a_small_cross_by_pencil():
    """Two persistences of counters and of MACs, with MACs in blocks or beside the data."""
    choices = mixes.choices_of([mixes.mix_of("plp-sp")]) | {
        "policy.mac": ["separate", "co-located"],
        "policy.mac_persistence": ["write-back", "write-through"],
        "policy.counter_persistence": ["write-through", "stop-loss"],
    }
    census = mixes.crossed(choices)
    # Beside the data, the MAC's persistence is unused. Stop-loss lacks its check bits.
    assert (census.combinations, census.merged, census.refused) == (8, 2, 3)
    assert (census.unrecoverable, census.set_aside) == (1, 0)
    beside = {"policy.mac": "co-located", "policy.mac_persistence": "write-back"}
    assert census.mixes == [mixes.mix_of("plp-sp"), mixes.mix_of("plp-sp") | beside]


def test_neighbours_change_one_format_and_still_recover():
    thoth = mixes.mix_of("thoth")
    around = mixes.neighbours([thoth], mixes.every_choice())
    # A partial update needs a minor counter, and a Bonsai tree has no counters in its nodes.
    assert sorted(sorted(mixes.changes_from(thoth, mix).items()) for mix in around) == [
        [],
        [("eadr", "true")],
        [("pcb.position", "after-queue")],
        [("policy.counters", "sc64")],
        [("policy.pad", "memoized")],
        [("pub.eviction", "wtbc")],
    ]


def test_a_battery_or_a_cipher_makes_a_neighbour_recover():
    encrypted = mixes.mix_of("encrypted")
    around = mixes.neighbours([encrypted], mixes.every_choice())
    assert around == [mixes.mix_of("xts"), encrypted | {"eadr": "true"}]


def test_a_new_policy_joins_and_is_not_merged_away(monkeypatch):
    monkeypatch.setitem(PARAMETERS["policy.mac"]["options"], "mine", "")
    assert "mine" in mixes.every_choice()["policy.mac"]
    mix = mixes.mix_of("anubis") | {"policy.mac": "mine"}
    assert mixes.simplest(mix) == mix
    assert not mixes.is_set_aside(mix)


def test_merged_mixes_are_the_same_machine():
    def stats(mix):
        return secnvm.run("insecure", workload="hashmap", settings=CRAMPED | mix)["stats"]

    for key in mixes.every_choice():
        if key in ("policy.reach", "policy.schedule", "policy.tree_write_through", "pub.eviction"):
            count = 4
        elif key in ("policy.mac_persistence", "policy.check_bits", "policy.node_counters"):
            count = 2
        else:
            continue
        for mix in random_mixes(count, lambda mix, key=key: mixes.simplest(mix)[key] != mix[key]):
            assert stats(mix) == stats(mixes.simplest(mix)), mix
    plp = mixes.mix_of("plp-coalescing")
    assert stats(plp) != stats(plp | {"policy.schedule": "out-of-order"})


@pytest.fixture(scope="module")
def recoverable():
    return random_mixes(15, lambda mix: mixes.contract_of(mix) != "none")


@pytest.mark.parametrize("number", campaign(range(15), every=5))
def test_a_random_mix_recovers_as_it_promises(recoverable, number):
    settings = CRAMPED | recoverable[number]
    result = secnvm.crash("insecure", workload="hashmap", settings=settings, points=30)
    assert (result["run"]["failure"], result["first_failure"]) == (None, None)


@pytest.mark.parametrize(
    ("scheme", "found", "claim", "fault"),
    [
        ("encrypted", "none", {"contract": "any-instant"}, "does not recover"),
        ("plp-o3", "epoch", {"contract": "any-instant"}, "does not recover"),
        ("secpm", "any-instant", {"protection": "integrity"}, "misses a flip of data"),
    ],
)
def test_a_promise_too_many_is_caught(scheme, found, claim, fault):
    run = {"workload": "hashmap", "settings": CRAMPED}
    anywhere = secnvm.crash(scheme, anywhere=True, points=40, **run)
    results = [anywhere], [secnvm.attack(scheme, tries=1, **run)]
    covered = [secnvm.crash(scheme, points=20, **run)] * (anywhere["contract"] == "epoch")
    honest = guarantees_of({key: str(v).lower() for key, v in anywhere["run"]["config"].items()})
    findings = judge(honest, *results, covered)
    assert (findings["failure"], findings["crashes"]["found"]) == (None, found)
    assert fault in judge(Guarantees(**honest._asdict() | claim), *results, covered)["failure"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("scheme", "block_bytes", "persistency"),
    [("plp-lean", 64, "epoch"), ("plp-lean", 128, "explicit"), ("secpm-morphable", 64, "explicit")],
)
def test_a_mix_that_it_found_recovers_through_overflows(scheme, block_bytes, persistency):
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
