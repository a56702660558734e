"""Recovery times in pictures, and the sources that hold one run: crashes, and SST's outcome."""

import contextlib
import json
import math

import pytest

import secnvm
from pictured import drawn, note_of, row, table
from secnvm.pictures.source import read_grid
from support import SHORT, refusal

SLOWEST = {"time_ns": 2.5e6, "reads": {"total": 7}, "writes": {"total": 3}}


@pytest.fixture(scope="module")
def result():
    return secnvm.run("anubis", settings=SHORT)


@pytest.fixture
def crashes(result):
    found = {"points": 9, "failures": 0, "slowest_recovery": SLOWEST, "warnings": []}
    return {"format": 1, "version": "", "contract": "any-instant", **found, "run": result}


@pytest.fixture
def outcome(result):
    ending = {"status": "finished", "message": "", "warnings": [], "keys_read": ["seed"]}
    return {"format": 1, **ending, "stats": result["stats"]}


def plotted(source, tmp_path, **options):
    """The document of `plot`, and each picture's numbers."""
    (tmp_path / "saved.json").write_text(json.dumps(source))
    document = secnvm.plot(tmp_path / "saved.json", tmp_path, formats="svg", **options)
    return document, {each["name"]: each["rows"] for each in document["pictures"]}


def test_recovery_against_a_key_has_a_gap_where_a_run_does_not_recover():
    times = {"insecure": (0, 0), "anubis": (None, 1e6), "osiris": (2e9, 4e9)}
    rows = [
        row(scheme, "btree", 1, cores=cores) | {"crash.points": 1, "recovery.time_ns": time}
        for scheme, its in times.items()
        for cores, time in enumerate(its, 1)
    ]
    picture = drawn(table(rows, ["cores"]), "recovery-time-against-cores")
    assert picture.rows == [["insecure", 0, 0], ["anubis", None, 1], ["osiris", 2000, 4000]]
    [axes] = picture.figure.axes
    assert axes.get_yscale() == "log"
    assert all(map(math.isnan, axes.lines[0].get_ydata()))
    assert "does not recover. The scale has no place for the 0 of insecure" in note_of(picture)


def test_crashes_are_drawn_as_their_slowest_recovery(crashes, tmp_path):
    _, pictures = plotted(crashes, tmp_path, statistics="recovery.reads.total")
    assert pictures == {"recovery-time": [["anubis", 2.5]], "recovery.reads.total": [["anubis", 7]]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"slowest_recovery": None}, "no recovery was timed"),
        ({"failures": 1}, "a crash point failed"),
        ({"contract": "none"}, "does not promise to recover"),
    ],
)
def test_crashes_without_a_recovery_time_say_why(crashes, tmp_path, change, cause):
    assert plotted(crashes | change, tmp_path)[1] == {"recovery-time": [["anubis", None]]}
    assert cause in (tmp_path / "report.html").read_text()


def test_an_outcome_is_drawn_like_its_run_under_the_files_name(outcome, result, tmp_path):
    _, pictures = plotted(outcome, tmp_path)
    assert pictures["time"] == [["saved", result["stats"]["time_ns"]]]
    assert pictures["persist-latency"][0][-1] == pytest.approx(result["stats"]["latency.write_ns"])
    assert plotted(outcome | {"stats": {"time_ns": 1.0}}, tmp_path)[1] == {"time": [["saved", 1]]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"status": "stalled", "message": "the queue waits"}, "the queue waits"),
        ({"status": "bad_input", "message": "no such key", "stats": {}}, "no such key"),
        ({"stats": {"time_ns": 1, "pad.reuses": 2}}, "pad.reuses is 2"),
    ],
)
def test_the_outcome_of_a_failed_run_is_not_drawn_as_a_result(outcome, tmp_path, change, cause):
    document, pictures = plotted(outcome | change, tmp_path)
    assert (document["failed_runs"], pictures["time"]) == (1, [["saved", None]])
    assert cause in (tmp_path / "report.html").read_text()


def test_the_empty_outcome_of_a_run_that_was_stopped_is_refused(tmp_path):
    (tmp_path / "saved.json").touch()
    assert "stopped early" in refusal("plot", "saved.json", "--out=out", cwd=tmp_path)


def test_no_member_can_be_wrong_or_absent_without_a_message(crashes, outcome):
    crashes = json.loads(json.dumps(crashes))
    inner = (crashes["slowest_recovery"], crashes["run"], crashes["run"]["guarantees"])
    for source, record in [(outcome, outcome), *((crashes, each) for each in (crashes, *inner))]:
        for name, right in list(record.items()):
            for record[name] in (None, -1, "x", [[{}]], {"x": []}):
                with contextlib.suppress(secnvm.InputError):
                    read_grid(source)
            del record[name]
            with contextlib.suppress(secnvm.InputError):
                read_grid(source)
            record[name] = right
