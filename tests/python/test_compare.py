"""`secnvm compare` and `secnvm.compare`."""

import re

import pytest

import secnvm
from secnvm.running.engine import Engine
from secnvm.running.results import means
from support import (
    SCHEMES,
    SHORT,
    SHORT_OPTIONS,
    TRANSACTIONS,
    command,
    document,
    lengths,
    without_host,
)

PAIR = ["compare", "--scheme", "anubis", "--scheme", "thoth", *SHORT_OPTIONS]


def names(comparison):
    return [(run["workload"], run["scheme"]) for run in comparison["runs"]]


def test_by_default_each_scheme_runs_once_as_run_would():
    expected = [without_host(secnvm.run(name, settings=SHORT)) for name in ("anubis", "thoth")]
    assert [without_host(run) for run in document(*PAIR)["runs"]] == expected


def test_each_scheme_runs_on_each_workload():
    assert names(document(*PAIR, "--workload", "queue", "--workload", "array")) == [
        ("queue", "anubis"),
        ("queue", "thoth"),
        ("array", "anubis"),
        ("array", "thoth"),
    ]


def test_a_suite_is_spelled_out_and_no_workload_counts_twice():
    comparison = secnvm.compare("insecure", workloads=["transactions", "btree"], settings=SHORT)
    assert names(comparison) == [(workload, "insecure") for workload in TRANSACTIONS]


def test_every_scheme_gets_the_traces_even_from_an_iterator(trace):
    runs = secnvm.compare(["anubis", "thoth"], traces=trace.parent.glob("*.trace"))["runs"]
    assert [run["stats"]["core.stores"] for run in runs] == [1, 1]


def result(time_ns, writes, failure=None):
    stats = {"time_ns": time_ns, "nvm.writes.total": writes, "energy.total_nj": writes}
    labels = {"scheme": "any", "workload": "any"}
    return labels | {"failure": failure, "stats": stats, "batches": {}, "steady": False}


def test_means_are_geometric_and_relative_to_the_first_scheme():
    first, second = means([[result(20, 16), result(10, 4)], [result(80, 5), result(10, 5)]])
    assert (first["speedup"], first["relative_writes"]) == (1, 1)
    assert (second["speedup"], second["relative_writes"]) == (4, 0.5)  # Of 2 and 8; of 1/4 and 1.


def test_there_is_no_mean_over_a_failed_run_or_a_zero_baseline():
    healthy = [result(20, 16), result(10, 4)]
    assert means([healthy, [result(20, 16), result(1, 1, "stalled")]])[1]["speedup"] is None
    assert means([healthy, [result(20, 0), result(10, 4)]])[1]["relative_writes"] is None


def test_all_runs_are_checked_before_any_starts(monkeypatch):
    monkeypatch.setattr(Engine, "simulate", lambda *_: pytest.fail("a run started"))
    # In range, and fine for anubis, but it leaves no room beside Thoth's combining buffer.
    with pytest.raises(secnvm.InputError, match="this scheme needs at least"):
        secnvm.compare(["anubis", "thoth"], settings={"wpq.entries": 4})


def test_runs_may_not_overwrite_each_others_journal(tmp_path):
    with pytest.raises(secnvm.InputError, match="overwrite"):
        secnvm.compare(["anubis", "thoth"], settings=SHORT | {"wpq.journal": tmp_path / "journal"})


def test_the_table_ends_with_the_means():
    words = [*PAIR, "--workload", "transactions"]
    mean = document(*words)["means"][1]
    table = command(*words).stdout.split("\n\n")[1]
    anubis, thoth = (line.split() for line in table.splitlines()[-2:])
    assert anubis == ["geomean", "anubis", "1.00x", "1.00x"]
    # Runs so short are not steady. A margin follows each ratio.
    assert thoth[1::2] == [f"~{mean[name]:.2f}x" for name in ("speedup", "relative_writes")]


def test_each_schemes_guarantees_follow_the_table_and_unlike_ones_are_pointed_out():
    words = ["compare", "--scheme=insecure", "--scheme=secpm", "--scheme=sgx", *SHORT_OPTIONS]
    remark, *lines = command(*words).stdout.split("\n\n")[-1].splitlines()
    assert "not like for like" in remark
    assert [re.split(r"  +", line) for line in lines] == [
        ["scheme", "after a crash", "protects", "spare pins"],
        ["insecure", "recovers at any instant", "nothing", "no"],
        ["secpm", "recovers at any instant", "confidentiality", "no"],
        ["sgx", "does not recover", "confidentiality, integrity, freshness", "needed"],
    ]
    assert "like for like" not in command(*PAIR).stdout


def test_the_guarantees_are_those_of_the_policies_that_ran():
    comparison = secnvm.compare("sgx", settings=SHORT | {"policy.tree": "none"})
    expected = {"protection": "integrity", "contract": "none", "spare_pins": True, "battery": False}
    assert comparison["means"][0]["guarantees"] == comparison["runs"][0]["guarantees"] == expected


@pytest.mark.long
def test_the_widest_table_fits_100_columns():
    schemes = [f"--scheme={scheme}" for scheme in SCHEMES]
    process = command("compare", *schemes, "--workload=transactions", *SHORT_OPTIONS)
    assert process.returncode == 0
    assert max(map(len, (process.stdout + process.stderr).splitlines())) <= 100


def test_a_warning_is_printed_once():
    process = command(*PAIR, "--workload=transactions", "--set=pub.eviction=wtbc")
    assert process.stderr.count("pub.eviction=wtbc") == 1
    assert "warning (thoth): this is not 'thoth'" in process.stderr


@pytest.mark.long
def test_thoth_writes_less_and_is_faster_than_its_baseline():
    """The direction of Thoth's Figures 8 and 9."""
    settings = lengths(2000)
    comparison = secnvm.compare(["anubis", "thoth"], workloads="transactions", settings=settings)
    thoth = comparison["means"][1]
    assert thoth["relative_writes"] < 1
    assert thoth["speedup"] > 1
