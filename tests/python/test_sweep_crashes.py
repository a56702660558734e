"""A sweep file that asks for crash runs."""

import csv

import pytest

import secnvm
from secnvm.sweeps.grid import make_grid
from support import command, lengths

TINY = {"cores": 1, **lengths(5), "workload.footprint": "1MiB"}
SET = '[set]\ncores = 1\nworkload.operations = 5\nworkload.footprint = "1MiB"\n'


def work_of(tmp_path, text):
    (tmp_path / "grid.toml").write_text(f'schemes = ["anubis"]\n{text}\n')
    return make_grid(tmp_path / "grid.toml").jobs[0].work


@pytest.mark.parametrize(
    ("text", "kind", "options"),
    [
        ("", "run", {}),
        ("crash = false", "run", {}),
        ("crash = true", "crash", {"points": None, "carry_on": 2}),
        ("[crash]", "crash", {"points": None}),
        ('[crash]\nat = "last"\ncarry-on = 0', "crash", {"at": "last", "carry_on": 0}),
        ("crash = { points = 3, anywhere = true }", "crash", {"points": 3, "anywhere": True}),
    ],
)
def test_the_file_chooses_the_work(tmp_path, text, kind, options):
    work = work_of(tmp_path, text)
    assert work.kind == kind
    assert work.options.items() >= options.items()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("crash = 3", "line 2: crash = '3': expected true, false, or a table"),
        ("[crash]\npoint = 3", "line 3: .*did you mean 'points'"),
        ("[crash]\nkind = 3", "line 3: unknown option of crash"),
        ("[crash]\ncarry_on = 1\npoints = 0", "line 4: points = '0'"),
        ("[crash]\npoints = true", "line 3: .*cannot be true or false"),
        ("[crash]\npoints = [1, 2]", "line 3: .*expected a whole number"),
        ('[crash]\nanywhere = "no"', "line 3: .*expected true or false"),
        ("[crash]\npoints = 1\nat = 1", "line 4: .*not both"),
        ("[crash]\nwpq.entries = 8", r"line 3: .*belongs in \[set\]"),
        ("[crash]\nseeds = [1]", "line 3: seeds must come before the first table"),
        ("[set]\ncrash = true", "line 3: crash must come before the first table"),
    ],
)
def test_a_mistake_gets_its_line(tmp_path, text, cause):
    with pytest.raises(secnvm.InputError, match=cause):
        work_of(tmp_path, text)


def test_the_tables_and_the_picture_have_the_recovery_that_crash_gives(tmp_path):
    sizes = ["4KiB", "16KiB"]
    grid = {"schemes": "thoth", "crash": {"at": "last"}, "set": TINY, "vary": {"pub.size": sizes}}
    rows = secnvm.sweep(grid, tmp_path, jobs=1)["data"]
    whole = [secnvm.run("thoth", settings=TINY | {"pub.size": size})["config"] for size in sizes]
    alone = [secnvm.crash("thoth", settings=each, at="last")["slowest_recovery"] for each in whole]
    times = [each["time_ns"] for each in alone]
    assert [row["recovery.time_ns"] for row in rows] == times
    assert [row["recovery.reads.total"] for row in rows] == [e["reads"]["total"] for e in alone]
    assert 0 < times[0] < times[1]  # Recovery reads the whole PUB.
    with (tmp_path / "results.csv").open() as file:
        assert [float(row["recovery.time_ns"]) for row in csv.DictReader(file)] == times
    pictures = secnvm.plot(tmp_path, tmp_path / "plots", formats="svg")["pictures"]
    [line] = [each for each in pictures if each["name"] == "recovery-time-against-pub.size"]
    assert line["rows"] == [["btree", *(time / 1e6 for time in times)]]


def test_a_point_that_fails_gives_status_1_and_no_recovery_time(tmp_path):
    text = f'schemes = ["anubis", "write-back"]\n[crash]\nat = "last"\n{SET}'
    (tmp_path / "grid.toml").write_text(text)
    process = command("sweep", "grid.toml", "--out=.", "--jobs=1", cwd=tmp_path)
    assert process.returncode == 1
    assert "1 did not recover" in process.stdout
    with (tmp_path / "results.csv").open() as file:
        anubis, unsafe = csv.DictReader(file)
    assert (anubis["guarantees.contract"], unsafe["guarantees.contract"]) == ("any-instant", "none")
    assert (unsafe["crash.failures"], unsafe["recovery.time_ns"]) == ("1", "")
    assert float(anubis["recovery.time_ns"]) > 0
    assert float(unsafe["time_ns"]) > 0
