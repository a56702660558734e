"""Files in format 1 as the first release wrote them, without the members that came later.

release_1/ was written by that release's Python, with its keys and statistics, over a later model.
"""

import json
import shutil
from pathlib import Path

import pytest

import secnvm
from secnvm.pictures.source import read_grid

STORED = Path(__file__).with_name("release_1")
PICTURES = ["speedup", "writes", "writes-by-kind", "read-latency", "persist-latency"]


def stored(name):
    return json.loads((STORED / name).read_text())


def plotted(name, out):
    document = secnvm.plot(STORED / name, out, formats="svg")
    pictures = {each["name"]: each["rows"] for each in document["pictures"]}
    return pictures, (out / "report.html").read_text()


def test_a_comparison_is_drawn_with_the_guarantees_that_its_policies_give(tmp_path):
    insecure, anubis = (run["stats"]["time_ns"] for run in stored("compare.json")["runs"])
    pictures, report = plotted("compare.json", tmp_path)
    assert list(pictures) == PICTURES
    assert pictures["speedup"][1] == ["anubis", pytest.approx(insecure / anubis)]
    assert "<td>insecure</td><td>recovers at any instant</td><td>nothing</td>" in report


def test_a_run_keeps_every_statistic_even_if_its_plugin_is_not_loaded():
    result = stored("compare.json")["runs"][1]
    result["config"]["policy.mac"] = "mine"
    [run] = read_grid(result).runs.values()
    assert (run.stats, run.guarantees) == (result["stats"], None)


def test_crashes_are_drawn(tmp_path):
    time = stored("crash.json")["slowest_recovery"]["time_ns"]
    assert plotted("crash.json", tmp_path)[0] == {"recovery-time": [["anubis", time / 1e6]]}


def test_a_sweeps_folder_is_drawn_and_no_guarantees_are_made_up(tmp_path):
    insecure, anubis = (row["time_ns"] for row in stored("sweep/results.json")["data"])
    pictures, report = plotted("sweep", tmp_path)
    assert list(pictures) == PICTURES
    assert pictures["speedup"][1] == ["anubis", pytest.approx(insecure / anubis)]
    assert "does not record the guarantees of insecure, anubis" in report


def test_a_sweeps_file_runs_in_its_folder_and_loses_no_result_or_column(tmp_path):
    folder = shutil.copytree(STORED / "sweep", tmp_path / "sweep")
    before = {path: path.read_bytes() for path in (folder / "runs").iterdir()}
    document = secnvm.sweep(STORED / "sweep.toml", folder, jobs=1)
    assert (document["ran"], document["failures"], document["stale"]["damaged"]) == (2, 0, 0)
    assert document["data"][0].keys() >= stored("sweep/results.json")["data"][0].keys()
    assert {path: path.read_bytes() for path in before} == before
