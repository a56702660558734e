"""A functional warm-up leaves the machine as a detailed one would."""

from statistics import fmean

import pytest

import secnvm
from secnvm.running.plan import make_plan
from secnvm.running.results import pub_turnovers_in_warmup
from secnvm.warming.comparison import compare_with_detail
from support import KINDS, SCHEMES, SMALL_MACHINE, campaign
from test_random_machines import random_case

# Every cache evicts, counters overflow, the PUB turns over and epochs pass.
STRAINED = SMALL_MACHINE | {f"{kind}_cache.size": "1KiB" for kind in ("counter", "mac", "tree")}
STRAINED |= {"counters.minor_bits": 3, "pub.size": "8KiB", "cores": 2, "workload.prefill": "8KiB"}
STRAINED |= {"memo.epoch": 500, "memo.budget": "50%", "memo.new_group_reads": 4}
AGED = {"workload": "random", "counters.age": 1000, "counters.age_spread": 0, "block_bytes": 64}


def compared(scheme, machine, settings, operations):
    return compare_with_detail(make_plan(scheme, machine, None, (), settings).config, operations)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(("settings", "operations"), [({}, 60), (AGED, 600)], ids=["btree", "aged"])
def test_the_walk_equals_the_detailed_controller(scheme, settings, operations):
    if scheme == "eadr":  # Only evictions reach its controller.
        settings = settings | {"l1.size": "256B", "l2.size": "1KiB", "llc.size": "2KiB"}
    requests, difference = compared(scheme, "thoth", STRAINED | settings, operations)
    assert (requests > 500, difference) == (True, "")


@pytest.mark.parametrize("number", campaign(range(1000, 1030), every=6))
def test_the_walk_equals_it_in_a_random_mix(number):
    case = random_case(number)
    assert compared(*case, 100)[1] == "", case


@pytest.mark.long
@pytest.mark.parametrize(
    ("scheme", "workload", "changes"),
    [
        # A page that is re-encrypted at once leaves this small PUB with too few counter writes.
        ("thoth", "btree", {"pub.size": "32KiB"}),
        ("anubis", "hashmap", {"nvm.channels": 2, "core_groups": 2}),
        ("plp-o3", "standin-gcc", {"core.persistency": "epoch", "workload.hot_set": "64KiB"}),
        ("scue", "queue", {}),
        ("secpm", "array", {}),
        (
            "rmcc",
            "random",
            {"counters.age": 1000, "counters.age_spread": 0, "block_bytes": 64, "memo.epoch": 1000},
        ),
    ],
)
def test_it_is_within_a_percent_of_a_detailed_warm_up(scheme, workload, changes):
    # A detailed warm-up leaves writes in the queue, which a shorter measurement would notice.
    warmup, operations = {"random": (3000, 3000), "standin-gcc": (60, 60)}.get(
        workload, (500, 1500)
    )
    settings = SMALL_MACHINE | {
        "cores": 2,
        "workload.warmup": warmup,
        "workload.operations": operations,
    }

    def means(mode):
        runs = [
            secnvm.run(
                scheme,
                workload=workload,
                settings=settings | changes | {"warmup.mode": mode, "seed": seed},
            )
            for seed in range(1, 6)
        ]
        assert [(run["failure"], run["warmup"]["mode"]) for run in runs] == [(None, mode)] * 5
        return {name: fmean(run["stats"][name] for run in runs) for name in runs[0]["stats"]}

    walked, detailed = means("functional"), means("detailed")
    assert walked["time_ns"] == pytest.approx(detailed["time_ns"], rel=0.01)
    for name in (f"nvm.writes.{kind}" for kind in KINDS):
        assert abs(walked[name] - detailed[name]) <= 0.015 * detailed["nvm.writes.total"], name


WARM = STRAINED | {"warmup.mode": "functional", "workload.warmup": 300, "workload.operations": 10}
WARM |= {"nvm.channels": 2, "core_groups": 2}
FILL_PUB = {"warmup.fill_pub": True}


@pytest.mark.parametrize("scheme", ["thoth", "osiris", "scue-star", "amnt"])
def test_a_crash_after_the_hand_over_is_recovered_from(scheme):
    found = secnvm.crash(scheme, workload="btree", settings=WARM, points=25)
    assert found["run"]["warmup"] == {"mode": "functional", "operations": 300}
    assert (found["points"], found["first_failure"]) == (25, None)


def test_a_short_warm_up_is_taken_again_until_the_pub_is_full():
    settings = WARM | {"pub.size": "256KiB", "workload.operations": 100}
    short = secnvm.run("thoth", settings=settings)["stats"]
    filled = secnvm.run("thoth", settings=settings | FILL_PUB)["stats"]
    one_round = pub_turnovers_in_warmup(short)
    assert one_round < 1 <= pub_turnovers_in_warmup(filled) < 1 + one_round
    assert short["pub.evicted_blocks"] == 0 < filled["pub.evicted_blocks"]
    assert short["instructions"] == filled["instructions"]
    found = secnvm.crash("thoth", settings=settings | FILL_PUB, points=3)
    assert (found["points"], found["first_failure"]) == (3, None)


@pytest.mark.parametrize("scheme", ["anubis", "thoth"])
def test_no_rounds_are_taken_for_a_pub_that_is_missing_or_out_of_reach(scheme):
    settings = WARM | {"pub.size": "8GiB"}
    once, asked = (secnvm.run(scheme, settings=each) for each in (settings, settings | FILL_PUB))
    assert once["stats"] == asked["stats"]


def test_a_plain_fifo_gets_every_update_and_recovers():
    settings = WARM | {"pcb.merge": False, "counters.minor_bits": 7, "nvm.channels": 1}
    stats = secnvm.run("thoth", settings=settings)["stats"]
    updates = stats["pcb.updates"] + stats["pcb.reencryption.updates"]
    assert stats["pcb.merges"] == 0
    assert stats["nvm.writes.pub"] == pytest.approx(updates / 9, abs=1)  # Thoth §IV-A.
    assert secnvm.crash("thoth", settings=settings, points=25)["first_failure"] is None


def test_a_scheme_that_cannot_recover_has_lost_what_the_warm_up_left_on_chip():
    assert secnvm.crash("write-back", settings=WARM, at=0, anywhere=True)["failures"] == 1


@pytest.mark.parametrize("scheme", ["thoth", "rmcc"])
@pytest.mark.long
def test_attacks_after_the_hand_over_are_caught(scheme):
    found = secnvm.attack(scheme, workload="hashmap", settings=WARM, tries=1)
    assert sum(row["detected"] for row in found["attacks"]) > 0
    assert (found["missed"], found["failures"], found["leak"]) == (0, 0, None)
