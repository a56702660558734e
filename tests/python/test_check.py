"""`secnvm check` and `secnvm soak`. test_faults.py shows that they can fail."""

import shlex

import pytest

import secnvm
from secnvm.checks import checking, soaking, trials
from secnvm.checks.laws import Finding
from secnvm.cli.verdicts import soak_text
from secnvm.configuration.guarantees import Guarantees
from support import SCHEMES, campaign, command, document, refusal


@pytest.mark.long
def test_one_table_has_crashes_attacks_and_advice():
    process = command("check", "--scheme=secpm")
    assert (process.returncode, process.stderr) == (0, "")
    lines = process.stdout.splitlines()
    assert "It promises: Encryption alone; recovers at any instant." in lines
    assert {line.split()[0] for line in lines if " passed " in line} == {
        "crashes",
        "warm-up",
        "attacks",
        "law",
    }
    assert lines[-1] == "Verdict: passed."
    assert max(map(len, lines)) <= 100


@pytest.mark.parametrize("number", campaign(range(len(SCHEMES)), every=6), ids=SCHEMES)
def test_every_scheme_holds_on_one_of_the_benches(number, monkeypatch):
    monkeypatch.setattr(checking, "BENCHES", [trials.BENCHES[number % 5]])
    found = secnvm.check(SCHEMES[number], stop_early=True)
    assert [row["reason"] for row in found["rows"] if row["verdict"] != "passed"] == []
    assert found["holds"]


@pytest.mark.long
def test_a_scheme_is_held_only_to_what_it_promises():
    no_tree = secnvm.Scheme("no-tree", base="sgx", settings={"policy.tree": "none"})
    assert secnvm.attack(no_tree, tries=1)["verdict"] == "failed"
    found = secnvm.check(no_tree, stop_early=True)
    assert found["guarantees"] == {
        "protection": "integrity",
        "contract": "none",
        "spare_pins": True,
        "battery": False,
    }
    assert {row["test"] for row in found["rows"]} == {"shutdown", "warm-up", "attacks"}
    assert found["holds"]


def test_a_machine_that_the_scheme_refuses_is_no_pass(monkeypatch):
    refused = trials.Bench("odd", "queue", {"wpq.entries": "1"})
    monkeypatch.setattr(checking, "BENCHES", [refused])
    assert secnvm.check("secpm", stop_early=True)["verdict"] == "nothing tested"
    monkeypatch.setattr(checking, "BENCHES", [trials.BENCHES[0], refused])
    found = secnvm.check("secpm", stop_early=True)
    assert (found["verdict"], found["untried"][-1]) == ("passed in part", "crashes (queue, odd)")


def test_a_broken_law_is_advice_and_no_failure(monkeypatch):
    monkeypatch.setattr(checking, "BENCHES", trials.BENCHES[1:2])
    monkeypatch.setattr(checking, "LAWS", {"mine": lambda _: [Finding("x", 0.5, 0.1)]})
    found = secnvm.check("insecure")
    assert (found["rows"][-1]["verdict"], found["holds"]) == ("advice", True)


def test_bad_input_is_refused_before_any_trial():
    assert "wpq.entries" in refusal("check", "--scheme=anubis", "--set=wpq.entries=1")
    assert "seconds" in refusal("soak", "--seconds=-1")


@pytest.mark.long
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_random_mix_holds(seed):
    found = document("soak", "--seconds=0", f"--seed={seed}")
    assert (found["last_seed"], found["failed"], found["verdict"]) == (seed, [], "passed")


def test_a_soak_crashes_further_runs_for_more_points_and_prints_its_totals(monkeypatch):
    def rows(_scheme, _machine, _own, _bench):
        for test, tried in (("crashes", 400), ("warm-up", 9), ("attacks", 51)):
            yield {"test": test, "tried": tried, "verdict": "passed"}

    monkeypatch.setattr(soaking, "trials", rows)
    assert secnvm.soak(seconds=0)["crash_points"] == 400
    assert "1,200 crash points and 50 attacks" in soak_text(secnvm.soak(seconds=0, points=1000))


@pytest.mark.long
def test_a_soaks_failure_replays_from_its_seed(monkeypatch):
    # Any mix that is held to a contract that it does not have will do.
    lazy = secnvm.Scheme("mix", base="sit-lazy")
    promised = Guarantees("freshness", "any-instant", spare_pins=True)
    monkeypatch.setattr(soaking, "_random_mix", lambda _random: lazy)
    monkeypatch.setattr(trials, "guarantees_of", lambda _config: promised)
    found = secnvm.soak(seconds=0, seed=7)
    first = found["failed"][0]
    assert (found["verdict"], first["again"]) == ("failed", "secnvm soak --seed=7 --seconds=0")
    assert secnvm.soak(seconds=0, seed=7) == found
    assert command(*shlex.split(first["replay"])[1:]).returncode == 1
