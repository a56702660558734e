"""A sweep's processes: workers, MPI ranks, signals and kills."""

import fcntl
import json
import os
import pty
import resource
import runpy
import shutil
import signal
import struct
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest

import secnvm
from secnvm.running.engine import Engine
from secnvm.sweeps import pool
from secnvm.sweeps.batch import run_grids
from secnvm.sweeps.grid import make_grid
from secnvm.sweeps.launcher import environment_of_a_run
from secnvm.sweeps.store import open_store
from secnvm.sweeps.tasks import Task
from secnvm.sweeps.workers import with_workers
from support import COMMAND, ROOT, document, lengths, needs_sst, refusal, tables

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")
needs_mpi = pytest.mark.skipif(not shutil.which("mpirun"), reason="MPI is not installed")

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2"]
SMALL = 'schemes = ["anubis"]\n[set]\ncores = 1\n"workload.footprint" = "1MiB"\n'
SMALL += '"workload.warmup" = 5\n"workload.prefill" = 0\n'
SEEDS = SMALL + f"workload.operations = 5\n[vary]\nseed = {list(range(12))}\n"
ENDLESS = SMALL + 'workload = "random"\n[vary]\nworkload.operations = [1, 1000000000000, 2]\n'
ON_SST = 'engine = "sst"\nranks = 2\n'


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def started_in(folder):
    """The living processes that work in the folder, each with its parent and its name."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder:
                name, _, rest = (process / "stat").read_text().rpartition(")")
                found[int(process.name)] = int(rest.split()[1]), name.partition("(")[2]
    return found


def children(parent, folder):
    return [child for child, (its_parent, _) in started_in(folder).items() if its_parent == parent]


@contextmanager
def sweeping(folder, text, *words, launcher=(), **options):
    """However the sweep ends, it must leave no process and no temporary file."""
    (folder / "grid.toml").write_text(text)
    (folder / "tmp").mkdir(exist_ok=True)
    with subprocess.Popen(
        [*launcher, COMMAND, "sweep", "grid.toml", "--out=out", *words],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / "tmp")},
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
    until(lambda: not started_in(folder))
    assert not list((folder / "tmp").iterdir())


def endless_run(process, folder):
    """The worker and the run's own process, once the second run of ENDLESS has started."""
    until(lambda: any(folder.glob("out/runs/*.json")))
    [worker] = children(process.pid, folder)
    return worker, until(lambda: children(worker, folder))[0]


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serial")
    (folder / "grid.toml").write_text(SEEDS)
    assert document("sweep", "grid.toml", "--out=out", "--jobs=1", cwd=folder)["ran"] == 12
    return tables(folder / "out")


@pytest.mark.long
def test_a_killed_sweep_resumes_on_two_workers_to_the_same_tables(tmp_path, serial):
    with sweeping(tmp_path, SEEDS, "--jobs=1") as process:
        until(lambda: any(tmp_path.glob("out/runs/*.json")))
        process.kill()
    kept = len(list(tmp_path.glob("out/runs/*.json")))
    assert kept < 12
    resumed = secnvm.sweep(tmp_path / "grid.toml", tmp_path / "out", jobs=2)
    assert (resumed["ran"], resumed["reused"]) == (12 - kept, kept)
    assert tables(tmp_path / "out") == serial


@needs_mpi
def test_under_mpirun_both_ranks_work_one_prints_and_the_tables_are_the_same(tmp_path, serial):
    with sweeping(tmp_path, SEEDS, "--json", launcher=MPIRUN) as process:
        ranks = until(lambda: len(found := children(process.pid, tmp_path)) == 2 and found)
        until(lambda: all(children(rank, tmp_path) for rank in ranks))
        assert json.loads(process.communicate()[0])["ran"] == 12
        assert process.returncode == 0
    assert tables(tmp_path / "out") == serial


def test_without_mpi4py_one_rank_says_so_and_none_runs(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mpi4py", None)
    monkeypatch.setenv("OMPI_COMM_WORLD_SIZE", "2")
    monkeypatch.setenv("OMPI_COMM_WORLD_RANK", "0")
    with pytest.raises(secnvm.InputError, match="2 MPI ranks needs mpi4py"):
        secnvm.sweep({"schemes": "thoth"}, tmp_path)
    monkeypatch.setenv("OMPI_COMM_WORLD_RANK", "1")
    assert secnvm.sweep({"schemes": "thoth"}, tmp_path) is None
    assert not list(tmp_path.iterdir())
    assert "OMPI_COMM_WORLD_RANK" not in environment_of_a_run()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_to_the_sweep_ends_its_runs(tmp_path, number):
    with sweeping(tmp_path, ENDLESS, "--jobs=1") as process:
        endless_run(process, tmp_path)
        process.send_signal(number)
        assert process.wait() == (143 if number == signal.SIGTERM else -number)


def test_a_terminal_sees_the_time_left_and_ctrl_c_ends_everything(tmp_path):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with sweeping(tmp_path, ENDLESS, "--jobs=1", stderr=terminal) as process:
        shown = b""
        while b"left" not in shown.partition(b"1/3 runs")[2]:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert not started_in(tmp_path)
    os.close(terminal)
    os.close(screen)


@pytest.mark.parametrize("victim", [0, 1], ids=["worker", "run"])
def test_a_kill_fails_one_run_and_the_rest_go_on(tmp_path, victim):
    with sweeping(tmp_path, ENDLESS, "--jobs=1", "--json") as process:
        os.kill(endless_run(process, tmp_path)[victim], signal.SIGKILL)
        rows = json.loads(process.communicate()[0])["data"]
        assert process.returncode == 1
    assert [row["time_ns"] is None for row in rows] == [False, True, False]
    assert "killed by SIGKILL" in rows[1]["failure"]


def test_an_output_with_no_room_is_refused_before_any_run(tmp_path):
    (tmp_path / "grid.toml").write_text(SEEDS)

    def leave_no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    message = refusal("sweep", "grid.toml", "--out=out", cwd=tmp_path, preexec_fn=leave_no_room)
    assert "the output 'out' cannot be written" in message


def test_a_worker_takes_new_schemes_notices_changed_traces_and_measures_each_run_alone(
    tmp_path, trace, monkeypatch
):
    mine = secnvm.Scheme("mine", base="anubis")
    tiny = {"cores": 1, **lengths(1), "workload.footprint": "1MiB"}
    sizes = make_grid({"schemes": mine, "set": tiny, "vary": {"llc.size": ["256MiB", "1MiB"]}})
    replay = make_grid({"schemes": mine, "traces": [trace]})
    start = pool.Pool.start

    def edit_and_start(workers, task):
        trace.write_text("N 1\n")
        start(workers, task)

    monkeypatch.setattr(pool.Pool, "start", edit_and_start)
    with open_store(tmp_path / "out") as store:
        batch = with_workers(lambda workers: run_grids([sizes, replay], store, workers), jobs=1)
        large, small = (batch.result(job)["host"]["peak_bytes"] for job in sizes.jobs)
    assert small < large - 2**22
    assert "an input file has changed" in batch.error(replay.jobs[0])


@pytest.mark.parametrize(("cores", "ranks", "workers"), [(4, 1, 4), (5, 2, 2), (1, 2, 1)])
def test_by_default_each_rank_of_a_run_gets_a_core(monkeypatch, cores, ranks, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores))
    [job] = make_grid({"schemes": "thoth"}).jobs
    task = Task(None, replace(job, engine=Engine("sst", ranks, "builtin")), [])
    room = pool.Pool(None)
    while room.has_room(task):
        room._busy[object()] = task
    assert len(room._busy) == workers


@needs_sst
@needs_mpi
@pytest.mark.long
def test_runs_on_two_sst_ranks_work_inside_an_mpi_sweep(tmp_path, serial):
    two_seeds = SEEDS.replace(str(list(range(12))), "[0, 1]")
    with sweeping(tmp_path, ON_SST + two_seeds, "--json", launcher=MPIRUN) as process:
        assert json.loads(process.communicate()[0])["data"] == json.loads(serial[1])["data"][:2]


@needs_sst
@needs_mpi
def test_a_killed_sweep_leaves_no_sst(tmp_path):
    with sweeping(tmp_path, ON_SST + ENDLESS.replace("[1, ", "["), "--jobs=1") as process:
        until(lambda: sum(name.startswith("sst") for _, name in started_in(tmp_path).values()) == 2)
        process.kill()


@pytest.mark.long
def test_the_benchmark_times_a_sweep_and_a_start():
    benchmark = runpy.run_path(str(ROOT / "experiments" / "sweep_benchmark.py"))
    assert benchmark["seconds_to_finish"](runs=1, operations=1, jobs=2) > 0
    assert benchmark["seconds_to_first_result"](benchmark["large_grids"](4)["seeds"]) > 0
