"""What a sweep reuses, what it runs again, and its tables. The runs happen in this process."""

import csv
import dataclasses
import errno
import json
import re
import shutil
from pathlib import Path

import numpy
import pandas
import pytest

import secnvm
from secnvm import InputError
from secnvm.cli.main import main
from secnvm.configuration.presets import SCHEMES
from secnvm.running.engine import Engine
from secnvm.sweeps import identity, worker, workers
from secnvm.sweeps.batch import run_grids
from secnvm.sweeps.grid import make_grid
from secnvm.sweeps.jobs import choose_work
from secnvm.sweeps.rows import tidy_rows
from secnvm.sweeps.store import open_store
from support import lengths, tables, without_host

TINY = {"cores": 1, **lengths(2), "workload.footprint": "1MiB"}
GRID = {"schemes": ["anubis", "thoth"], "set": TINY, "vary": {"wpq.entries": [16, 32]}}


class InProcess:
    """Stands in for the pool, which test_sweep_processes.py covers."""

    def __init__(self, _size=None):
        self.tasks = []

    def has_room(self, _task):
        return not self.tasks

    def start(self, task):
        self.tasks.append(task)

    def collect(self, _seconds):
        return [worker._perform(self.tasks.pop())]

    def close(self):
        pass


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setattr(workers, "Pool", InProcess)


def counts(document):
    return document["ran"], document["reused"]


def stored(out):
    return sorted((out / "runs").iterdir())


def test_a_row_has_the_statistics_of_the_same_run_alone(tmp_path):
    *_, row = secnvm.sweep(GRID, tmp_path)["data"]
    alone = secnvm.run("thoth", settings=TINY | {"wpq.entries": 32})
    labels = {"scheme": "thoth", "workload": "btree", "seed": 1, "wpq.entries": 32}
    labels |= {f"guarantees.{name}": value for name, value in alone["guarantees"].items()}
    expected = labels | {"failure": None, "warnings": alone["warnings"]} | alone["stats"]
    assert {name: row[name] for name in expected} == expected
    saved = [json.loads(path.read_bytes())["result"] for path in stored(tmp_path)]
    assert without_host(alone) in map(without_host, saved)


def test_after_an_edit_only_what_is_missing_runs(tmp_path):
    assert counts(secnvm.sweep(GRID, tmp_path)) == (4, 0)
    edited = GRID | {"vary": {"wpq.entries": [32, 48]}}
    assert counts(secnvm.sweep(edited, tmp_path)) == (2, 2)
    assert counts(secnvm.sweep(GRID, tmp_path)) == (0, 4)


def test_equal_configurations_run_once_and_keep_their_names(tmp_path):
    thoths = {f"policy.{kind}_persistence": "partial-updates" for kind in ("counter", "mac")}
    grids = [make_grid({"schemes": name, "set": TINY | thoths}) for name in ("anubis", "thoth")]
    with open_store(tmp_path) as store:
        batch = run_grids(grids, store, InProcess())
        assert batch.ran == 1
        for name, grid in zip(("anubis", "thoth"), grids, strict=True):
            alone = secnvm.run(name, settings=TINY | thoths)
            assert without_host(batch.result(grid.jobs[0])) == without_host(alone)


def test_a_scheme_that_is_redefined_under_its_name_runs_again(tmp_path, monkeypatch):
    grid = {"schemes": "thoth", "set": TINY}
    secnvm.sweep(grid, tmp_path)
    monkeypatch.setitem(SCHEMES, "thoth", SCHEMES["anubis"])
    assert counts(secnvm.sweep(grid, tmp_path)) == (1, 0)


@pytest.mark.parametrize("member", ["traces", "workload.graph"])
def test_a_changed_input_runs_again_and_a_moved_one_does_not(tmp_path, member):
    def sweep(path):
        if member == "traces":
            grid = {"schemes": "anubis", "traces": [path], "set": {"trace.warmup": 0}}
            return secnvm.sweep(grid, tmp_path / "out")
        chosen = {"cores": 1, **lengths(2), member: path}
        return secnvm.sweep(
            {"schemes": "anubis", "workloads": "bfs", "set": chosen}, tmp_path / "out"
        )

    path = tmp_path / "input"
    path.write_text("N 1\n" if member == "traces" else "0 1\n")
    sweep(path)
    path.write_text(path.read_text().replace("1", "2"))
    changed = sweep(path)
    assert (changed["ran"], changed["stale"]["inputs"]) == (1, 1)
    assert "1 stored result was from input files that have changed" in changed["warnings"][0]
    assert len(stored(tmp_path / "out")) == 2
    (tmp_path / "elsewhere").mkdir()
    assert counts(sweep(shutil.move(path, tmp_path / "elsewhere"))) == (0, 1)


def test_another_model_runs_again_and_the_old_results_stay(tmp_path, monkeypatch):
    model = tmp_path / "model.so"
    files = identity._model_files
    monkeypatch.setattr(identity, "_model_files", lambda engine: [*files(engine), model])
    for content, ran, stale in (("one", 4, 0), ("other", 4, 4), ("one", 0, 0)):
        model.write_text(content)
        document = secnvm.sweep(GRID, tmp_path / "out")
        assert (document["ran"], document["stale"]["model"]) == (ran, stale)


def test_the_model_is_the_native_module_the_graph_builder_and_the_plug_ins(monkeypatch):
    monkeypatch.setattr(identity.plugins, "loaded", lambda: ["a.so", "b.so"])
    names = {path.name for path in identity._model_files("embedded")}
    assert {Path(secnvm._native.__file__).name, "graph.py", "a.so", "b.so"} <= names
    assert not {"presets.py", "libsecnvm.so"} & names


def test_damaged_results_run_again(tmp_path):
    secnvm.sweep(GRID, tmp_path)
    before = tables(tmp_path)
    cut, altered, swapped, good = stored(tmp_path)
    cut.write_bytes(cut.read_bytes()[:-100])
    altered.write_bytes(altered.read_bytes().replace(b'"time_ns": ', b'"time_ns": 1'))
    swapped.write_bytes(good.read_bytes())
    document = secnvm.sweep(GRID, tmp_path)
    assert (counts(document), document["stale"]["damaged"]) == ((3, 1), 3)
    assert tables(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("store.json", '{"format": 2}', "format 2, and this secnvm reads format 1"),
        ("store.json", "{", "is damaged"),
        ("results.csv", "mine", "is not from a sweep"),
        ("runs", "a file", "cannot be written"),
    ],
)
def test_a_folder_that_cannot_be_used_is_refused_and_left_alone(tmp_path, name, content, words):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=words):
        secnvm.sweep(GRID, tmp_path)
    assert (tmp_path / name).read_text() == content


def test_a_second_sweep_on_a_folder_is_refused(tmp_path):
    with open_store(tmp_path), pytest.raises(InputError, match="another sweep is using"):
        secnvm.sweep(GRID, tmp_path)


def test_a_disk_that_fills_stops_the_sweep_and_loses_nothing(tmp_path, monkeypatch):
    replace = Path.replace

    def with_room_for_two(draft, path):
        if len(stored(tmp_path)) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", with_room_for_two)
        with pytest.raises(RuntimeError, match=r"No space left on device\. The results stored"):
            secnvm.sweep(GRID, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"runs", "store.json"}
    assert counts(secnvm.sweep(GRID, tmp_path)) == (2, 2)


@pytest.fixture
def troubled(monkeypatch):
    """Of GRID's runs, anubis fails with the small queue, and breaks down with the large one."""
    simulate = Engine.simulate

    def spoiled(engine, plan, on_progress):
        outcome, peak_bytes = simulate(engine, plan, on_progress)
        if plan.scheme == "thoth":
            return outcome, peak_bytes
        if plan.config["wpq.entries"] == "32":
            raise MemoryError
        return dataclasses.replace(outcome, stats=outcome.stats | {"pad.reuses": 3}), peak_bytes

    monkeypatch.setattr(Engine, "simulate", spoiled)


def test_failed_runs_say_why_have_no_numbers_and_stop_no_other(tmp_path, troubled):
    rows = secnvm.sweep(GRID, tmp_path)["data"]
    reasons = ["the simulated memory failed: pad.reuses is 3", "the computer ran out of memory"]
    assert [row["failure"] for row in rows] == [*reasons, None, None]
    assert {row[name] for row in rows[:2] for name in secnvm.reference()["stats"]} == {None}
    # The simulated failure would only happen again, but the host may do better.
    assert counts(secnvm.sweep(GRID, tmp_path)) == (1, 3)


def test_the_command_exits_1_and_says_each_thing_once(tmp_path, troubled, capsys):
    lines = ['schemes = ["anubis", "thoth"]', "vary.wpq.entries = [16, 32]", "[set]"]
    lines += [f"{key} = {json.dumps(value)}" for key, value in TINY.items()]
    lines += ['pub.eviction = "wtbc"']
    (tmp_path / "grid.toml").write_text("\n".join(lines))
    assert main(["sweep", str(tmp_path / "grid.toml"), f"--out={tmp_path}"]) == 1
    printed = capsys.readouterr()
    assert printed.out.startswith("4 runs: 4 run now, 0 already stored; 2 failed; 2 not steady")
    assert printed.err.count("warning: this is not 'thoth'") == 1
    assert "out of memory (anubis on btree with seed=1, wpq.entries=32)" in printed.err


def test_the_tables_load_in_one_line(tmp_path, troubled):
    rows = secnvm.sweep(GRID, tmp_path)["data"]
    expected = [numpy.nan, numpy.nan, rows[2]["time_ns"], rows[3]["time_ns"]]
    path = tmp_path / "results.csv"
    for table in (
        pandas.read_csv(path),
        pandas.read_json(tmp_path / "results.json", orient="table"),
        numpy.genfromtxt(
            path, delimiter=",", names=True, dtype=None, deletechars="", encoding=None
        ),
    ):
        numpy.testing.assert_allclose(table["time_ns"], expected, rtol=1e-12)
        assert list(table["wpq.entries"]) == [16, 32, 16, 32]
    saved = json.loads((tmp_path / "results.json").read_bytes())
    assert (saved["format"], saved["varied"], saved["data"]) == (1, ["wpq.entries"], rows)


def test_the_manual_s_numpy_line_gives_a_failed_run_no_count(tmp_path, troubled, trace):
    manual = (Path(__file__).parents[2] / "docs" / "studies.md").read_text()
    [options] = re.findall(r'numpy.genfromtxt\(\s*"seeds/results.csv",(.*?)\)', manual, re.DOTALL)
    traces = [trace.rename(tmp_path / "run#1.trace")]
    grid = {"schemes": GRID["schemes"], "traces": traces, "vary": GRID["vary"]}
    rows = secnvm.sweep(grid, tmp_path)["data"]
    array = numpy.genfromtxt(tmp_path / "results.csv", **eval(f"dict({options})"))
    writes = [row["nvm.writes.total"] for row in rows]
    assert array["nvm.writes.total"].tolist() == writes
    assert writes[:2] == [None, None]


@pytest.mark.parametrize(
    ("grid", "unlike"),
    [
        ({"schemes": ["anubis", "secpm"], "machine": "secpm"}, False),
        ({"schemes": ["anubis", "secpm"], "vary": {"machine": ["secpm", "thoth"]}}, True),
        ({"together": {"scheme": ["anubis", "secpm"], "wpq.entries": [16, 32]}}, True),
        ({"together": {"scheme": ["anubis", "secpm"], "machine": ["thoth", "secpm"]}}, False),
    ],
)
def test_unlike_queues_are_noticed_anywhere_in_the_grid(tmp_path, trace, grid, unlike):
    caveats = secnvm.sweep(grid | {"traces": [trace]}, tmp_path)["caveats"]
    assert ["differ in wpq.merge" in caveat for caveat in caveats] == [True] * unlike


def test_a_bad_folder_for_the_plots_is_refused_before_any_run(tmp_path):
    (tmp_path / "plots").touch()
    with pytest.raises(InputError, match="cannot put pictures"):
        secnvm.sweep(GRID, tmp_path, plots=True)
    assert not stored(tmp_path)


def test_results_that_cannot_be_drawn_are_said_to_be_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("secnvm.pictures.source._MOST_NAMES", 1)
    with pytest.raises(InputError, match=r"tables are written.*it has 2 schemes"):
        secnvm.sweep(GRID | {"vary": {}}, tmp_path, plots=True)
    assert (tmp_path / "results.csv").exists()


def test_a_trace_s_name_stays_text(tmp_path, trace, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = '=1+1,"é"\r.trace'
    trace.rename(name)
    assert secnvm.sweep({"schemes": "anubis", "traces": name}, "out")["data"][0]["workload"] == name
    with Path("out/results.csv").open(encoding="utf-8", newline="") as file:
        assert [row["workload"] for row in csv.DictReader(file)] == [f"'{name}"]


def test_crashes_and_attacks_are_stored_like_runs(tmp_path, trace):
    small = {"nvm.capacity": "16MiB", "tree.min_levels": 1}
    small |= {f"{kind}_cache.size": "4KiB" for kind in ("counter", "mac", "tree")}
    description = {"schemes": "anubis", "traces": [trace], "set": small}
    works = choose_work("crash", points=2), choose_work("attack", tries=1), choose_work("run")
    grids = [make_grid(description, work) for work in works]
    with open_store(tmp_path / "out") as store:
        assert run_grids(grids, store, InProcess()).ran == 3
        batch = run_grids(grids, store, InProcess())
        [crash], [attack] = (tidy_rows(grid, batch) for grid in grids[:2])
    assert (batch.ran, crash["crash.points"], crash["crash.failures"]) == (0, 2, 0)
    alone = secnvm.attack("anubis", traces=trace, settings=small, tries=1)["attacks"]
    assert attack["attack.detected"] == sum(each["detected"] for each in alone) > 0
