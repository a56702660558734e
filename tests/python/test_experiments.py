"""The scripts in experiments/ still run. What they measure is no test's business."""

import re
import runpy
import shutil
import subprocess
import sys
from unittest.mock import MagicMock

import pytest

import secnvm
from recorded import needs_examples, needs_pmdk
from secnvm.system.checkup import sst_version
from support import COMMAND, ROOT, SMALL_MACHINE, as_options, needs_sst

pytestmark = pytest.mark.long


def output_of(script, *words):
    command = [sys.executable, ROOT / "experiments" / script, *words]
    return subprocess.check_output(command, text=True)


def test_the_benchmark_has_a_measurement_for_each_target():
    lines = output_of("benchmark.py", "--scheme=anubis", "--accesses=100").splitlines()
    column = lines[0].index("measured")
    measured = [float(line[column:].split()[0]) for line in lines[2:] if line[column] != " "]
    assert len(measured) == (17 if shutil.which("sst-config") else 11)
    assert measured[-1] > 0


@needs_examples
def test_a_trace_written_for_champsim_keeps_its_chain_and_branches(tmp_path):
    """Our reader of ChampSim's records must find in them what the recording had."""
    script = runpy.run_path(str(ROOT / "experiments" / "champsim.py"))
    trace, records = tmp_path / "trace", tmp_path / "records"
    secnvm.record(["sort", ROOT / "README.md"], out=trace, limit=50_000)
    records.write_bytes(subprocess.check_output([script["EXPORT"], trace]))
    recorded, exported = map(secnvm.trace_info, (trace, records))
    assert recorded["branches"] > 1000 < recorded["dependent_loads"]
    for name in ("instructions", "branches"):
        assert exported[name] == recorded[name]
    # An instruction has room for four loads, and all of them wait if one does.
    for name in ("loads", "dependent_loads"):
        assert exported[name] == pytest.approx(recorded[name], rel=0.02)
    assert script["on_ours"](records, 1000, 2000, {})["instructions"] == 2000


@needs_pmdk
def test_a_stand_in_is_set_beside_its_map():
    table = output_of("stand_ins.py", "btree", "--operations=20", "--prefill=0")
    rows = [line.replace(",", "").split() for line in table.splitlines()[2:]]
    assert [row[0] for row in rows] == ["btree", "pmdk-btree"]
    # A stand-in's transaction has three stages, and rewrites the commit record's line.
    assert float(rows[0][2]) == 3
    assert all(0.9 < float(row[5]) < float(row[4]) <= float(row[1]) for row in rows)


def test_the_profile_finds_each_part_where_it_runs(tmp_path):
    trial = ["perf", "record", "--output", tmp_path / "data", "true"]
    if (
        not shutil.which("perf")
        or subprocess.run(trial, capture_output=True, check=False).returncode
    ):
        pytest.skip("Linux's perf cannot record here")
    lines = output_of("host_profile.py", "--accesses=50000").splitlines()[2:]
    rows = (re.split(r"  +", line) for line in lines)
    found = {part: [float(time) > 0 for time in times] for part, *times in rows}
    # Embedded, and with SST also on it, below Prospero, and the stock stack alone.
    columns = 4 if shutil.which("sst-config") else 1
    for part in ("encryption engine", "tree updater", "NVM and its contents"):
        assert found[part] == [True, True, True, False][:columns], part
    assert found["Prospero and memHierarchy"] == [False, False, True, True][:columns]


def test_the_stock_stack_has_the_caches_of_the_thoth_machine(monkeypatch):

    monkeypatch.setitem(sys.modules, "sst", MagicMock())
    monkeypatch.setattr(sys, "argv", ["stock_stack.py", "trace"])
    stack = runpy.run_path(str(ROOT / "experiments" / "stock_stack.py"))
    default = {key: about["default"] for key, about in secnvm.reference()["keys"].items()}
    assert (stack["CLOCK"], str(stack["LINE_BYTES"])) == (
        default["core.frequency"],
        default["block_bytes"],
    )
    for name, (size, ways, cycles) in stack["CACHES"].items():
        ours = [default[f"{name}.{key}"] for key in ("size", "ways", "latency")]
        assert [size, str(ways), f"{cycles}cycles"] == ours


def test_the_trace_benchmark_reports_every_format():
    rows = output_of("trace_benchmark.py", "--accesses=100").splitlines()
    formats = secnvm.reference()["keys"]["trace.format"]["options"]
    assert set(formats) - {row.split()[0] for row in rows if row} == {"auto"}


@needs_sst
def test_the_ranks_benchmark_reports_every_size():
    if sst_version() < (16,):
        pytest.skip("it reads a profile that only SST 16 writes")
    output = output_of("ranks.py", "--operations=1", "--repeats=1")
    rows = [line.split() for line in output.splitlines()[4:9]]
    assert [(int(row[0]), int(row[1])) for row in rows] == [(4 << at, 1 << at) for at in range(5)]
    assert 1 < float(rows[0][2]) < float(rows[-1][2])


def test_the_estimate_for_more_ranks_gives_back_what_was_fitted():
    ranks = runpy.run_path(str(ROOT / "experiments" / "ranks.py"))
    # In one window: 2 for synchronising, and 3 times the root of a rank's work for waiting.
    times = {2: (8, 4 + 2 + 6), 4: (32, 16 + 2 + 12), 8: (200, 100 + 2 + 30)}
    measured = [ranks["Measurement"](channels, 1, 1, *both) for channels, both in times.items()]
    assert ranks["fit_loss"](measured) == pytest.approx((2, 3))
    assert ranks["estimate"](200, 2, 2, 3) == pytest.approx(200 / 132)
    # 15 messages and 4 reductions of 4 steps, where two ranks have 1 and 4 of 1 step.
    assert ranks["estimate"](1600, 16, 5, 0) == pytest.approx(1600 / (100 + 15 + 16))


@needs_sst
def test_the_demo_compares_the_engines():
    assert "statistics are identical" in output_of("both_engines.py")


def test_the_laws_fill_a_row_for_a_machine():
    table = output_of("laws.py", "--machine=secpm", "--length=0.01")
    [row] = [line.split() for line in table.splitlines() if line.startswith("secpm")]
    assert 0 < float(row[-2].rstrip("%")) <= float(row[-1].rstrip("%"))


def test_the_crash_benchmark_reports_each_capacity():
    tables = output_of("crash_benchmark.py", "--blocks=5").split("\n\n")
    rows, growth = ([line.split() for line in table.splitlines()[2:]] for table in tables)
    assert [row[0] for row in growth] == ["5", "50", "500"]
    # 1,024 pages of 16 KiB take five levels of an 8-ary tree, and 2^32 take twelve.
    assert (rows[0][:2], rows[-1][:2]) == (["16MiB", "5"], ["64TiB", "12"])


def test_the_warming_benchmark_has_a_row_for_each_target():
    table = output_of("warming_benchmark.py", str(COMMAND), "--scale=0.0002", "--points=1")
    assert all(target in table for target in ("≥ 20", "≥ 8", "≤ 1.2", "≥ 25"))


def test_the_detail_benchmark_finds_equal_work_in_one_build(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "experiments")
    benchmark = runpy.run_path(str(ROOT / "experiments" / "detail_benchmark.py"))
    build = benchmark["Build"]([str(COMMAND)], tmp_path, {"workload.footprint": "1MiB"})
    rows = list(benchmark["rmcc"]((build, build), scale=0.001, repeats=1))
    assert [row[1] for row in rows[::3]] == ["≥ 2", "≥ 2"]
    assert [row[2] for row in rows if row[0].startswith("its ")] == ["1.00"] * 4


@pytest.mark.skipif(not (ROOT / "build" / "ddr4_traces").exists(), reason="`make test` builds it")
def test_the_ddr4_benchmark_refuses_a_peer_that_serves_too_few(tmp_path):
    for folder in ("build", "configs"):
        (tmp_path / folder).mkdir()
    (tmp_path / "configs" / "DDR4_8Gb_x4_3200.ini").write_text("[system]\n")
    peer = tmp_path / "build" / "dramsim3main"
    counts = '{"0": {"num_reads_done": 400, "num_writes_done": 100}}'
    peer.write_text(f"#!/bin/sh\necho '{counts}' > \"$7/dramsim3.json\"\n")
    peer.chmod(0o755)
    command = [sys.executable, ROOT / "experiments" / "ddr4_benchmark.py", "--requests=1000"]
    done = subprocess.run(
        [*command, f"--dramsim3={peer}"], capture_output=True, text=True, check=False
    )
    assert "DRAMsim3 served 500 of 1000 requests" in done.stderr


def test_the_steady_state_experiment_fills_a_row():
    settings = SMALL_MACHINE | {"cores": 1, "placements": 1, "workload.operations": 4000}
    row = output_of("steady_state.py", "random", *as_options(settings)).splitlines()[-1].split()
    assert (row[0], row[2]) == ("random", "True")


def test_rmccs_start_is_set_against_a_long_run():
    settings = {"memo.epoch": 20, "workload.operations": 600}
    table = output_of("rmcc_ageing.py", "anneal", *as_options(settings))
    usual, long = (line.split() for line in table.splitlines()[3:])
    assert (usual[1], long[1]) == ("in", "apart")
    assert int(usual[-5].replace(",", "")) < int(long[-5].replace(",", ""))
    assert float(usual[-4].rstrip("%")) > 90
