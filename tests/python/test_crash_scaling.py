"""What lets `secnvm crash` take on long runs: its sample of the points, and its workers."""

import os
import signal
import subprocess
from collections import Counter

import pytest

import secnvm
from secnvm.checks import crashes
from secnvm.checks.crash_sample import sample_points
from secnvm.checks.recording import record
from secnvm.running.engine import choose_engine
from secnvm.running.plan import make_plan
from secnvm.sweeps.pool import _Worker
from secnvm.system.cores import CRASH_WORKERS
from support import COMMAND, command
from test_crash import BRIEF, strained
from test_interrupts import PATIENCE, SMALL, interrupted, processes_in, wait_until

SEEDS = range(20)
# Of 1,000 commits, numbered from 1, one has shape 1 and three have shape 2.
RARE = {700: 1, 5: 2, 333: 2, 1000: 2}
SHAPES = [RARE.get(commit, 0) for commit in range(1, 1001)]
POINTS = range(1001)
LONG = ["crash", "--scheme=thoth", "--workload=random", "--set=workload.operations=20000", *SMALL]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sample_takes_every_commit_of_a_rare_shape(seed):
    # Its half is three turns: 3 + 2 + 2 points.
    sample = sample_points(POINTS, SHAPES, 14, seed)
    assert sample == sorted(set(sample))
    assert len(sample) == 14
    assert set(RARE) <= set(sample)


@pytest.mark.parametrize(("size", "shapes"), [(1, {1}), (2, {1, 2}), (3, {0, 1, 2})])
def test_a_small_sample_takes_one_of_each_shape_and_the_rarest_first(size, shapes):
    for seed in SEEDS:
        sample = sample_points(POINTS, SHAPES, size, seed)
        assert {SHAPES[point - 1] for point in sample} == shapes


def test_a_rare_commit_inside_an_epoch_is_tried_at_the_epochs_end():
    for seed in SEEDS:
        # Commit 1,000 comes after the last of these points.
        assert {6, 336, 702} <= set(sample_points(range(0, 1000, 6), SHAPES, 10, seed))


def test_a_sample_spreads_over_the_run():
    halves = Counter(p // 501 for seed in SEEDS for p in sample_points(POINTS, SHAPES, 100, seed))
    # 2,000 tosses of a coin have a standard deviation of 22.
    assert abs(halves[0] - 1000) < 100


def test_a_sample_of_all_but_one_point_has_that_many():
    assert len(set(sample_points(POINTS, SHAPES, 1000, 1))) == 1000


@pytest.mark.parametrize("channels", [1, 2])
def test_two_commits_have_one_shape_if_they_are_described_alike(channels):
    settings = BRIEF | strained(64) | {"nvm.channels": channels}
    plan = make_plan("thoth", "thoth", "hashmap", (), settings)
    with record(plan, choose_engine("embedded", 1, "builtin")) as recording:
        explorer = recording.explorer()
        pairs = set()
        for point, shape in enumerate(explorer.commit_shapes(), start=1):
            explorer.advance_to(point)
            parts = explorer.last_commits[-1].partition(": ")[2].split(", ")
            pairs.add((shape, tuple(sorted(part.partition(" 0x")[0] for part in parts))))
    assert len(pairs) == len(dict(pairs)) == len({words for _, words in pairs}) > 5


def test_a_sample_finds_the_one_overflow_of_a_run(tmp_path, monkeypatch):
    # The fourth write to block 0 overflows its minor counter, among 300 other writes.
    blocks = [*range(64, 264), 0, 0, 0, 0, *range(264, 364)]
    trace = tmp_path / "trace"
    trace.write_text("".join(f"W {64 * at:#x}\nF {64 * at:#x}\nS\n" for at in blocks))
    real, tried = crashes.carry_on, tmp_path / "tried"

    def noting(recording, crashed):
        with tried.open("a") as file:
            print(crashed.explorer.last_commits[-1:], file=file)
        return real(recording, crashed)

    monkeypatch.setattr(crashes, "carry_on", noting)
    settings = {"block_bytes": 64, "counters.minor_bits": 2}
    found = secnvm.crash("triad", traces=trace, settings=settings, points=6, carry_on=6)
    assert (found["points"], found["failures"]) == (6, 0)
    assert "data 0x0, " in "".join(
        line for line in tried.read_text().splitlines() if "re-encryption status" in line
    )


@pytest.mark.parametrize(
    ("scheme", "options"),
    [
        ("thoth", {}),
        ("thoth", {"points": 50, "carry_on": 10}),
        ("plp-o3", {"anywhere": True}),
        ("write-back", {}),
    ],
)
@pytest.mark.long
def test_any_number_of_workers_finds_the_same(scheme, options, monkeypatch):
    def found_by(workers):
        monkeypatch.setenv(CRASH_WORKERS, str(workers))
        settings = BRIEF | strained(64) | {"nvm.channels": 2}
        found = secnvm.crash(scheme, workload="hashmap", settings=settings, **options)
        return found | {"host": None, "run": None, "timed_run": None}

    alone = found_by(1)
    assert alone["points"] >= 50
    assert found_by(2) == found_by(5) == alone


def test_the_last_points_instant_is_that_of_its_commit(trace):
    found = secnvm.crash("write-back", traces=trace, as_configured=True)
    assert found["first_failure"]["point"] == found["commits"]
    assert found["last_point_ps"] / 1000 == found["first_failure"]["instant_ns"] > 0
    assert secnvm.crash("write-back", traces=trace, at=0)["last_point_ps"] == 0


def in_the_other_worker(monkeypatch, act):
    """Has two workers, of which the second does this before its points."""
    real = crashes._try_points

    def try_points(recording, options, its_crashes, points, restarts):
        points = list(points)
        if 0 not in points:
            act(recording)
        return real(recording, options, its_crashes, points, restarts)

    monkeypatch.setenv(CRASH_WORKERS, "2")
    monkeypatch.setattr(crashes, "_try_points", try_points)


def test_a_key_that_only_another_worker_reads_counts_as_read(monkeypatch):
    assert "pub.size" in secnvm.crash("anubis", settings=BRIEF)["unread_keys"]
    in_the_other_worker(monkeypatch, lambda recording: recording.note_keys_read(["pub.size"]))
    assert "pub.size" not in secnvm.crash("anubis", settings=BRIEF)["unread_keys"]


def test_a_worker_that_dies_is_an_error_and_not_fewer_points(monkeypatch):
    in_the_other_worker(monkeypatch, lambda _recording: os.kill(os.getpid(), signal.SIGKILL))
    with pytest.raises(RuntimeError, match="ended early"):
        secnvm.crash("anubis", settings=BRIEF)


@pytest.mark.parametrize("text", ["0", "-1", "many", "1.5", "513"])
def test_a_bad_number_of_workers_is_refused(text, trace):
    environment = os.environ | {CRASH_WORKERS: text}
    process = command("crash", "--scheme=thoth", "--trace", trace, env=environment)
    assert (process.returncode, process.stdout) == (2, "")
    [message] = process.stderr.splitlines()
    assert f"{CRASH_WORKERS} = '{text}'" in message


def test_a_sweeps_worker_explores_alone(monkeypatch):
    monkeypatch.setenv(CRASH_WORKERS, "8")
    program = (
        "from secnvm.system.cores import crash_workers; raise SystemExit(10 + crash_workers())"
    )
    monkeypatch.setattr("secnvm.sweeps.pool._PROGRAM", program)
    worker = _Worker()
    assert worker.process.wait() == 11
    worker.dismiss()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.long
def test_an_interrupt_ends_every_worker(tmp_path, number):
    with interrupted(tmp_path, *LONG, number=number, **{CRASH_WORKERS: "3"}):
        wait_until(lambda: len(processes_in(tmp_path)) == 1 + 3)


def test_no_worker_outlives_a_command_that_is_killed_outright(tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), CRASH_WORKERS: "3"}
    with subprocess.Popen([COMMAND, *LONG], cwd=tmp_path, env=environment) as process:
        try:
            wait_until(lambda: len(processes_in(tmp_path)) == 1 + 3)
        finally:
            process.kill()
    wait_until(lambda: not processes_in(tmp_path), PATIENCE)
