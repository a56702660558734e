"""`nvm.timing=ddr4` through the command."""

import os

import pytest

from secnvm.checks.recording import record
from secnvm.running.engine import choose_engine
from secnvm.running.plan import make_plan
from support import SHORT_OPTIONS, command, document, lengths, refusal, without_host

DDR4 = ["--scheme=anubis", "--set=nvm.timing=DDR4", *SHORT_OPTIONS]


@pytest.mark.parametrize("block_bytes", [64, 128, 256])
def test_every_block_is_a_hit_a_miss_or_a_conflict(block_bytes: int) -> None:
    stats = document("run", *DDR4, f"--set=block_bytes={block_bytes}")["stats"]
    blocks = stats["nvm.reads.total"] + stats["nvm.writes.total"]
    outcomes = sum(stats[f"ddr4.row_{name}"] for name in ("hits", "misses", "conflicts"))
    # The end of the warm-up may fall between a block's arrival and its turn.
    assert blocks <= outcomes <= blocks + 64
    assert stats["ddr4.bus_busy_ps"] == pytest.approx(outcomes * block_bytes / 64 * 2500, rel=0.02)
    assert stats["ddr4.refreshes"] == pytest.approx(8 * stats["time_ns"] / 7800, abs=2)
    assert stats["integrity.failures"] == 0


def test_it_repeats_and_is_faster_than_pcm() -> None:
    result = document("run", *DDR4)
    assert without_host(document("run", *DDR4, env=os.environ)) == without_host(result)
    pcm = document("run", "--scheme=anubis", *SHORT_OPTIONS)
    assert result["stats"]["time_ns"] < pcm["stats"]["time_ns"]


def test_every_crash_recovers() -> None:
    found = document("crash", *DDR4, "--set=workload.operations=3")
    assert found["points"] > 0
    assert found["failures"] == 0


def test_no_attack_is_missed() -> None:
    rows = document("attack", *DDR4, "--set=workload.operations=3", "--tries=1")["attacks"]
    assert sum(row["detected"] for row in rows) > 0
    assert sum(row["missed"] for row in rows) == 0


def test_an_audit_keeps_the_device() -> None:
    settings = {"nvm.timing": "ddr4", **lengths(3)}
    plan = make_plan("anubis", "thoth", None, (), settings)
    with record(plan, choose_engine("embedded", 1, "builtin")) as recording:
        assert recording.audit(0, {}).stats["ddr4.row_misses"] > 0


def test_a_key_of_pcm_brings_a_warning() -> None:
    process = command("run", *DDR4, "--set=nvm.ranks=4")
    assert process.returncode == 0
    assert "no effect: nvm.ranks" in process.stderr


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("ddr4.ranks=3", "a power of two; the allowed range is 1 to 16"),
        ("ddr4.row_size=3KiB", "a power of two; the allowed range is 256B to 64KiB"),
        ("ddr4.t_cl=2us", "0ps to 1us"),
        ("ddr4.read_queue=0", "1 to 4096"),
        ("ddr4.mapping=skylake", "linear, xor"),
        ("ddr4.t_refi=1us", "at least 1.2us, twice ddr4.t_rfc"),
    ],
)
def test_bad_input_names_the_key_and_what_is_allowed(setting: str, reason: str) -> None:
    message = refusal("run", *DDR4, "--set=ddr4.t_rfc=600ns", f"--set={setting}")
    assert setting.partition("=")[0] in message
    assert reason in message
