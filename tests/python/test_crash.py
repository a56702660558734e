"""`secnvm crash`: each scheme against its contract, and what a failure says."""

import json
import shlex
from itertools import product

import pytest

import secnvm
from support import ENGINES, TRANSACTIONS, as_options, campaign, command, document, refusal

CONTRACTS = {scheme["name"]: scheme["contract"] for scheme in secnvm.schemes()["schemes"]}
RECOVERABLE = ["anubis", "anubis-ecc", "thoth", "thoth-wtbc", "osiris", "triad"]
BRIEF = {"workload.operations": 4, "workload.footprint": "256KiB"}
BRIEF_OPTIONS = as_options(BRIEF)


def strained(block_bytes):
    """Caches of a few blocks, a PUB of two, and minors that overflow at the fourth write."""
    caches = ("counter_cache", "mac_cache", "tree_cache", "pub")
    sizes = {f"{name}.size": 2 * block_bytes for name in caches}
    return sizes | {"block_bytes": block_bytes, "pcb.share": "0%", "counters.minor_bits": 2}


# Under eADR each point takes a run of its own, and test_eadr.py tries a sample.
@pytest.mark.parametrize(
    "scheme",
    [pytest.param(each, marks=pytest.mark.long if each == "eadr" else ()) for each in CONTRACTS],
)
def test_each_scheme_keeps_its_contract_and_no_more(scheme):
    found = secnvm.crash(scheme, workload="hashmap", settings=BRIEF | strained(64))
    assert found["run"]["failure"] is None
    assert found["contract"] == CONTRACTS[scheme]
    assert found["points"] > 20
    assert (found["failures"] > 0) == (found["contract"] == "none"), found["first_failure"]
    if found["contract"] == "epoch":
        anywhere = secnvm.crash(scheme, workload="hashmap", settings=BRIEF, anywhere=True)
        assert anywhere["failures"] > 0


# Four cores with the largest pages would take as long as all of these together.
SHAPES = [(1, 64), (4, 64), (1, 128), (4, 128), (1, 256)]


@pytest.mark.parametrize("case", campaign(product(RECOVERABLE, SHAPES), every=10), ids=str)
def test_every_point_of_every_workload_recovers(case):
    scheme, (cores, block_bytes) = case
    settings = BRIEF | strained(block_bytes) | {"cores": cores, "workload.warmup": 1}
    for workload in [*TRANSACTIONS, "random", "stream"]:
        found = secnvm.crash(
            scheme, workload=workload, settings=settings, second_crash="none", carry_on=1
        )
        assert found["first_failure"] is None
        assert found["points"] == found["commits"] + 1 > 1
        assert found["carried_on"] == 1
        assert found["run"]["stats"]["counters.overflows"] > 0 or workload not in TRANSACTIONS


def test_the_strained_machine_overflows_and_wraps_its_pub():
    stats = secnvm.run("thoth", settings=BRIEF | strained(64))["stats"]
    assert stats["counters.overflows"] > 0
    assert stats["pub.turnovers"] > 10


def test_channels_are_crashed_together():
    settings = BRIEF | strained(64) | {"nvm.channels": 2, "core_groups": 2}
    found = secnvm.crash("thoth", workload="array", settings=settings)
    assert (found["failures"], found["carried_on"]) == (0, 2)
    assert found["second_crashes"] > 0


@pytest.mark.parametrize("engine", ENGINES)
def test_a_lost_counter_is_named_with_a_command_that_replays_it(engine, trace):
    words = ["crash", "--scheme=write-back", "--trace", trace, "--set=block_bytes=64"]
    process = command(*words, "--as-configured", "--engine", engine, "--json")
    found = json.loads(process.stdout)
    assert (process.returncode, found["points"], found["failures"]) == (1, 2, 1)
    failure = found["first_failure"]
    assert (failure["point"], failure["block"]) == (1, 0x2000)
    assert failure["stale"] == ["counter", "MAC"]
    assert failure["last_commits"][0].endswith("data 0x2000, root")

    again = command(*shlex.split(failure["replay"])[1:], "--json")
    assert json.loads(again.stdout)["first_failure"] == failure


def test_the_text_of_a_failure_names_the_block_and_the_command(trace):
    process = command("crash", "--scheme=encrypted", "--trace", trace)
    assert process.returncode == 1
    for expected in ("point 1", "0x2000", "stale: counter", "secnvm crash --scheme=encrypted"):
        assert expected in process.stdout


def test_a_workloads_failure_replays_at_the_same_length():
    failure = secnvm.crash("write-back", settings=BRIEF, points=3)["first_failure"]
    again = command(*shlex.split(failure["replay"])[1:], "--json")
    assert json.loads(again.stdout)["first_failure"] == failure


def explorer_expects(monkeypatch, changes):
    real = secnvm._native.WatchedSettings
    monkeypatch.setattr(secnvm._native, "WatchedSettings", lambda config: real(config | changes))


def test_a_heap_that_holds_other_transactions_fails(monkeypatch):
    explorer_expects(monkeypatch, {"workload.delete_share": "100%"})
    assert secnvm.crash("anubis", settings=BRIEF)["first_failure"]["check"] == "transaction"


def test_transactions_that_never_reached_memory_fail(monkeypatch):
    explorer_expects(monkeypatch, {"workload.operations": "5"})
    found = secnvm.crash("anubis", settings=BRIEF | {"workload.warmup": 4}, at="last")
    assert "only 8 of the run's 9" in found["first_failure"]["reason"]


def test_a_machine_that_restarts_with_the_wrong_keys_fails_to_carry_on(monkeypatch):
    from secnvm.checks.recording import Recording

    real = Recording.audit
    monkeypatch.setattr(
        Recording, "audit", lambda *given: real(*given[:2], given[2] | {"seed": "2"})
    )
    assert secnvm.crash("triad", settings=BRIEF, at="last")["first_failure"]["check"] == "carry-on"


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sample_is_seeded_and_the_same_on_both_engines(engine):
    found = document("crash", "--scheme=thoth", *BRIEF_OPTIONS, "--points=7", "--engine", engine)
    expected = secnvm.crash("thoth", settings=BRIEF, points=7)
    assert (found["points"], found["failures"]) == (7, 0)
    assert found["slowest_recovery"] == expected["slowest_recovery"]


def test_a_run_without_writes_says_that_it_proves_nothing(tmp_path):
    (tmp_path / "loads").write_text("R 0x40\n")
    process = command("crash", "--scheme=write-back", "--trace", tmp_path / "loads")
    assert process.returncode == 1
    assert "no write reached memory" in process.stderr


def test_named_files_are_kept(trace, tmp_path):
    secnvm.crash("thoth", traces=trace, settings={"wpq.journal": tmp_path / "kept"})
    assert (tmp_path / "kept").read_bytes().startswith(b"secnvm journal 1\n")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--points=0"], "from 1 to"),
        (["--at=-1"], "from 0 up"),
        (["--at=2", "--as-configured"], "0 to 1"),
        (["--at=1", "--points=1"], "not both"),
        (["--second-crash=al"], "did you mean 'all'"),
        (["--carry-on=-1"], "from 0 to"),
        (["--set=wpq.journal=."], "regular file"),
        (["--set=wpq.journal=x", "--set=engine.boundary_log=./x"], "overwrite wpq.journal"),
    ],
)
def test_bad_options_are_refused(words, expected, trace):
    assert expected in refusal("crash", "--scheme=thoth", "--trace", trace, *words)


def test_a_journal_may_not_overwrite_the_trace(trace):
    words = ["run", "--scheme=thoth", "--trace", trace, f"--set=wpq.journal={trace}"]
    assert "overwrite a trace" in refusal(*words)
    assert trace.read_text().startswith("N 12")
