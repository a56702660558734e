"""`secnvm run` and `secnvm.run`."""

import os
import shutil
import subprocess

import pytest

import secnvm
from support import (
    ENGINES,
    KINDS,
    SCHEMES,
    SHORT,
    SHORT_OPTIONS,
    command,
    document,
    needs_sst,
    without_host,
)


def test_the_result_says_what_ran():
    result = document("run", "--scheme", "thoth", "--workload", "queue", *SHORT_OPTIONS)
    expected = {
        "format": 1,
        "version": secnvm.__version__,
        "scheme": "thoth",
        "changed_policies": {},
        "contract": "any-instant",
        "machine": "thoth",
        "workload": "queue",
        "traces": [],
        "engine": "embedded",
        "ranks": 1,
        "failure": None,
    }
    assert {name: result[name] for name in expected} == expected
    assert result["host"]["seconds"] > 0
    assert result["host"]["peak_bytes"] > 2**20


def test_the_api_returns_what_json_prints():
    printed = document("run", "--scheme", "anubis", *SHORT_OPTIONS, env=os.environ)
    assert without_host(secnvm.run("anubis", settings=SHORT)) == without_host(printed)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_scheme_reports_every_key_and_statistic(scheme):
    result = secnvm.run(scheme, settings=SHORT)
    assert result["failure"] is None
    assert result["config"].keys() == secnvm.reference()["keys"].keys()
    assert result["stats"].keys() == secnvm.reference()["stats"].keys()
    for direction in ("reads", "writes"):
        by_kind = [result["stats"][f"nvm.{direction}.{kind}"] for kind in KINDS]
        assert sum(by_kind) == result["stats"][f"nvm.{direction}.total"]


def test_config_is_in_canonical_spelling_with_counts_as_numbers():
    given = {"counter_cache.size": "32 kb", "aes.latency": "0.02US", "block_bytes": " 64"}
    given |= {"seed": "1_000", "workload.flush": "No"}
    config = secnvm.run("thoth", settings=SHORT | given)["config"]
    assert [config[key] for key in given] == ["32KiB", "20ns", 64, 1000, False]


def test_a_results_config_repeats_the_run(trace):
    for first in (secnvm.run("thoth", settings=SHORT), secnvm.run("thoth", traces=[trace, trace])):
        assert without_host(secnvm.run("thoth", settings=first["config"])) == without_host(first)


def test_the_seed_changes_the_run():
    one, two = (secnvm.run("thoth", settings=SHORT | {"seed": seed}) for seed in (1, 2))
    assert one["stats"] != two["stats"]


def test_the_last_value_of_a_key_counts():
    settings = ["--set", "seed=1", "--set", "SEED=2", "--set", "seed=3"]
    assert document("run", "--scheme=insecure", *SHORT_OPTIONS, *settings)["config"]["seed"] == 3


def test_a_changed_policy_is_reported():
    words = ["run", "--scheme", "thoth", "--set", "pub.eviction=WTBC", *SHORT_OPTIONS]
    result = document(*words)
    assert result["changed_policies"] == {"pub.eviction": "wtbc"}
    assert "pub.eviction=wtbc" in result["warnings"][0]
    process = command(*words)
    assert process.stdout.startswith("thoth* on")
    assert "pub.eviction=wtbc" in process.stderr


def test_a_changed_policy_changes_the_contract():
    result = secnvm.run("anubis", settings=SHORT | {"policy.mac_persistence": "write-back"})
    assert result["contract"] == "none"


def test_a_restated_policy_or_an_unused_key_changes_nothing():
    settings = SHORT | {"policy.reach": "Lazy", "pub.eviction": "wtbc", "pcb.share": "25%"}
    result = secnvm.run("anubis", settings=settings)
    assert result["changed_policies"] == {}
    assert result["stats"] == secnvm.run("anubis", settings=SHORT)["stats"]


def test_traces_may_be_listed_or_repeated(trace):
    listed = document("run", "--scheme", "insecure", "--trace", trace, trace)
    repeated = document("run", "--trace", trace, "--scheme", "insecure", "--trace", trace)
    assert without_host(listed) == without_host(repeated)
    assert (listed["workload"], listed["traces"]) == (None, [str(trace)] * 2)
    assert listed["config"]["cores"] == listed["stats"]["core.stores"] == 2


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", ["a b,c=d'\"$x`y`.trace", "é.trace"])
def test_a_trace_may_have_any_name(trace, name, engine):
    trace.rename(trace.with_name(name))
    words = ["run", "--scheme", "insecure", "--engine", engine, "--trace", name]
    result = document(*words, cwd=trace.parent)
    assert (result["traces"], result["stats"]["core.stores"]) == ([name], 1)


def test_a_trace_name_need_not_be_utf8(trace):
    path = trace.rename(trace.with_name(os.fsdecode(b"\xff.trace")))
    assert document("run", "--scheme", "insecure", "--trace", path)["traces"] == [str(path)]


def test_the_table_shows_writes_by_kind(trace):
    lines = command("run", "--scheme", "insecure", "--trace", trace).stdout.splitlines()
    assert ["NVM", "writes", "1", "0", "0", "0", "0", "0", "~1"] in [line.split() for line in lines]


def test_a_terabyte_machine_runs():
    result = secnvm.run("thoth", settings=SHORT | {"nvm.capacity": "1TB"})
    assert (result["config"]["nvm.capacity"], result["failure"]) == ("1TiB", None)
    assert result["stats"]["nvm.writes.data"] > 0


@needs_sst
@pytest.mark.parametrize("ranks", [1, 2])
def test_sst_gives_the_same_result(ranks):
    words = ["run", "--scheme", "thoth", *SHORT_OPTIONS]
    on_sst = document(*words, "--engine", "sst", "--ranks", str(ranks))
    expected = document(*words) | {"engine": "sst", "ranks": ranks}
    assert without_host(on_sst) == without_host(expected)


@pytest.fixture(scope="module")
def sort_trace(tmp_path_factory):
    if not shutil.which("valgrind"):
        pytest.skip("valgrind is not installed")
    path = tmp_path_factory.mktemp("lackey") / "sort.lackey"
    lackey = ["valgrind", "--tool=lackey", "--trace-mem=yes", f"--log-file={path}"]
    subprocess.check_output([*lackey, "sort"], input=b"pear\napple\nfig\n")
    return path


@pytest.mark.parametrize("engine", ENGINES)
def test_a_lackey_trace_of_sort_is_replayed_whole(sort_trace, engine):
    letters = [line[:2] for line in sort_trace.read_text().splitlines()]
    modifies = letters.count(" M")
    result = secnvm.run("thoth", traces=sort_trace, engine=engine)
    assert result["failure"] is None
    assert result["stats"]["core.loads"] == letters.count(" L") + modifies > 1000
    assert result["stats"]["core.stores"] == letters.count(" S") + modifies > 1000
