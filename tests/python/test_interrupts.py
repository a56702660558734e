"""Ctrl-C and `kill` leave no process, no temporary file and no half-written output."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from secnvm.running.sst_engine import wait_for_session
from secnvm.system.processes import in_a_child
from support import COMMAND, ENDLESS_OPTIONS, needs_sst

# It should take under a second. This only tells a busy machine from work that goes on to its end.
PATIENCE = 10
SMALL = ["--set=workload.footprint=1MiB", "--set=cores=1"]
# Its one recovery, crashed again after each of its own commits, is one very long call.
LONG_RECOVERY = ["--scheme=thoth", "--workload=random", "--set=workload.operations=4000"]
LONG_RECOVERY += ["--at=last", "--second-crash=all"]


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder:
                found.append(int(process.name))
    return found


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def interrupted(folder, *words, number=signal.SIGINT, **environment):
    """Starts the command, signals it as the block ends, and checks that nothing is left."""
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with subprocess.Popen(
        [COMMAND, *words],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell's background jobs ignore Ctrl-C, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield
            process.send_signal(number)
            said = b"secnvm: interrupted\n" if number == signal.SIGINT else b""
            assert process.communicate(timeout=PATIENCE) == (b"", said)
        finally:
            process.kill()
    assert process.returncode == 128 + number
    wait_until(lambda: not processes_in(folder), PATIENCE)
    assert {path: path.is_file() and path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_run_keeps_the_older_journal_and_writes_no_other_output(tmp_path, number):
    (tmp_path / "journal").write_text("from yesterday")
    outputs = ["--set=wpq.journal=journal", "--set=engine.boundary_log=log", "--timeline=t.json"]
    with interrupted(tmp_path, "run", "--scheme=anubis", *ENDLESS_OPTIONS, *outputs, number=number):
        wait_until(lambda: list(tmp_path.glob("*/draft")))


@pytest.mark.parametrize(
    "words",
    [["crash", "--as-configured", *LONG_RECOVERY], ["attack", "--scheme=anubis", "--tries=100000"]],
)
def test_an_exploration_stops_wherever_it_is(tmp_path, words):
    with interrupted(tmp_path, *words, *SMALL):
        wait_until(lambda: len(processes_in(tmp_path)) == 2)
        time.sleep(0.5)


def test_an_sst_that_ignores_signals_is_killed_with_all_that_it_started(tmp_path):
    stubborn = "trap '' TERM; set -m; sleep 1000 & touch started; wait"
    leader = subprocess.Popen(["bash", "-c", stubborn], cwd=tmp_path, start_new_session=True)
    wait_until((tmp_path / "started").exists)
    assert len(processes_in(tmp_path)) >= 2

    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            wait_for_session(leader)
    finally:
        signal.signal(signal.SIGALRM, before)
    wait_until(lambda: not processes_in(tmp_path), PATIENCE)


@needs_sst
@pytest.mark.parametrize("ranks", [1, 2])
def test_sst_stops_with_its_ranks(tmp_path, ranks):
    words = ["crash", "--scheme=anubis", *ENDLESS_OPTIONS, "--engine=sst", f"--ranks={ranks}"]
    words.append("--as-configured")  # Or the first run would be a trial, which keeps no journal.
    with interrupted(tmp_path, *words):
        wait_until(lambda: list(tmp_path.glob("*/*/draft")))
        assert len(processes_in(tmp_path)) > ranks


def test_a_childs_error_or_death_reaches_its_parent():
    with pytest.raises(ZeroDivisionError):
        in_a_child(lambda: 1 / 0)
    with pytest.raises(RuntimeError, match="out of memory"):
        in_a_child(lambda: os.kill(os.getpid(), signal.SIGKILL))


def test_a_worker_of_the_callers_own_pool_can_have_a_child():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(in_a_child, [os.getppid]) == pool.apply(os.getpid)


IN_A_FINALIZER = """
import signal, sys, time
from secnvm.system.interrupts import termination_unwinds

class Signalled:
    def __del__(self):
        signal.raise_signal(int(sys.argv[1]))

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with termination_unwinds():
        Signalled()
        time.sleep(10)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_arrives_in_a_finalizer_is_not_lost(number):
    words = [sys.executable, "-c", IN_A_FINALIZER, str(number.value)]
    done = subprocess.run(words, capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (128 + number, b"")
