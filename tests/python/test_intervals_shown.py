"""Intervals and drift in tables, sweeps and pictures."""

import copy
import csv
import json
import math
from functools import cache

import pytest

import secnvm
from batched import batches, zigzag
from pictured import collisions, drawn, note_of, row, table, whiskers_of
from secnvm.cli.text import RENDERERS
from secnvm.running.results import means

LENGTHS = {"cores": 1, "workload.operations": 1000, "workload.warmup": 500, "pub.size": "4KiB"}
SCHEMES = ["anubis", "thoth"]
GROWING = {"what": "size", "change": 0.12, "text": "the <tree> grew by 12%, and more"}


@cache
def _comparison():
    """As if so short a warm-up had been shown to be enough."""
    found = secnvm.compare(SCHEMES, workloads=["array", "random"], settings=LENGTHS)
    runs = [run | {"steady": True, "drift": []} for run in found["runs"]]
    rows = zip(found["means"], means([runs[:2], runs[2:]]), strict=True)
    return found | {"runs": runs, "means": [row | steady for row, steady in rows]}


@pytest.fixture
def comparison():
    return copy.deepcopy(_comparison())


def line_of(text, start):
    return next(line.split() for line in text.splitlines() if line.lstrip().startswith(start))


def tildes_of(picture):
    lines = picture.figure.axes[0].lines
    return sum(len(each.get_xdata()) for each in lines if not isinstance(each.get_marker(), str))


def test_a_runs_table_gives_the_margin_the_warm_up_and_the_placements(comparison):
    result = comparison["runs"][0]
    result["stats"]["time_ns"], result["intervals"]["time_ns"] = 2000, [1950, 2050]
    result |= {"warmup": {"mode": "functional", "operations": 40_000}, "placements": 3}
    text = RENDERERS["run"](result)
    assert line_of(text, "time_ns") == ["time_ns", "2,000.0", "+-2.5%"]
    assert "Warm-up: 40,000 operations a core, functional. Measured: 1,000. Over 3" in text
    assert "~" not in text


def test_a_table_marks_what_is_not_steady_and_says_why(comparison):
    comparison["runs"][1] |= {"steady": False, "drift": [GROWING]}
    assert line_of(RENDERERS["run"](comparison["runs"][1]), "time_ns")[1].startswith("~")
    comparison["means"] = means([comparison["runs"][:2], comparison["runs"][2:]])
    lines = RENDERERS["compare"](comparison).splitlines()
    # Its time and both its ratios, and both of their means.
    assert [line.count("~") for line in lines[3:9]] == [0, 3, 0, 0, 0, 2]
    assert f"~ not steady (thoth on array): {GROWING['text']}" in lines


def test_a_comparisons_whiskers_are_its_intervals(comparison):
    thoth = comparison["means"][1]
    for name, ratio in (("speedup", "speedup"), ("writes", "relative_writes")):
        expected = [each[f"{ratio}_interval"] for each in (*thoth["workloads"], thoth)]
        picture = drawn(comparison, name)
        assert list(map(list, whiskers_of(picture))) == list(map(pytest.approx, expected))
        assert "95% intervals" in note_of(picture)


def test_a_picture_marks_what_is_not_steady_and_the_report_says_why(comparison, tmp_path):
    assert tildes_of(drawn(comparison, "speedup")) == 0
    comparison["runs"][0] |= {"steady": False, "drift": [GROWING]}
    picture = drawn(comparison, "speedup")
    assert (tildes_of(picture), collisions(picture)) == (1, [])
    assert [text.get_text()[0] for text in picture.figure.axes[0].texts] == ["1", "~"]
    secnvm.plot(comparison["runs"][0], tmp_path, formats="svg")
    assert "the &lt;tree&gt; grew by 12%" in (tmp_path / "report.html").read_text()


def seeded(*times):
    """A sweep in which Thoth's batches take about these times, a seed each, and Anubis's 100."""
    runs = [
        (scheme, seed, each)
        for seed, time in enumerate(times)
        for scheme, each in (("anubis", zigzag(100, 0)), ("thoth", zigzag(time, time / 100)))
    ]
    rows = [row(scheme, "btree", sum(each), seed=seed) for scheme, seed, each in runs]
    return table(rows, ["seed"], batches=[batches(each) for _, _, each in runs])


def test_whiskers_include_the_spread_between_seeds():
    picture = drawn(seeded(50 / 1.1, 50, 50 * 1.1), "speedup")
    factor = 1.1 ** (4.303 / math.sqrt(3))  # The logarithms are one standard deviation apart.
    assert whiskers_of(picture) == [pytest.approx((2 / factor, 2 * factor), rel=1e-4)]
    assert "with the spread between seeds" in note_of(picture)


def test_seeds_that_changed_nothing_are_not_replication():
    picture = drawn(seeded(50, 50, 50), "speedup")
    assert whiskers_of(picture) == whiskers_of(drawn(seeded(50), "speedup"))
    assert (
        note_of(picture)
        == "The 3 seeds changed nothing, and count as one. Whiskers are 95% intervals."
    )


def test_a_count_is_drawn_over_time_per_operation():
    picture = drawn(seeded(50), "time-by-batch")
    _, thoth = picture.figure.axes[0].lines
    assert list(thoth.get_xdata()) == list(range(100, 2001, 100))
    assert list(thoth.get_ydata()) == pytest.approx([0.495, 0.505] * 10)


def test_a_mean_is_drawn_over_time_as_it_is():
    name = "latency.write.queue_ns"
    result = secnvm.run("thoth", workload="random", settings=LENGTHS | {"batches.all": True})
    [line] = drawn(result, f"{name}-by-batch", None, statistics=[name]).figure.axes[0].lines
    assert list(line.get_ydata()) == result["batches"][name]


def test_a_sweep_has_the_intervals_of_a_comparison_and_says_what_is_not_steady(
    tmp_path, comparison
):
    lengths = {"workload.operations": [1000, 20]}
    fixed = {key: value for key, value in LENGTHS.items() if key not in lengths}
    grid = {"schemes": SCHEMES, "workloads": ["array"], "set": fixed, "vary": lengths}
    secnvm.sweep(grid, tmp_path, jobs=1)
    with (tmp_path / "results.csv").open() as file:
        long, short, *_ = csv.DictReader(file)
    ends = [float(long[f"time_ns.{end}"]) for end in ("low", "high")]
    assert ends == comparison["runs"][0]["intervals"]["time_ns"]
    assert (short["steady"], "run is too short" in short["drift"]) == ("False", True)
    assert long["drift"] == "the warm-up is too short to show a steady state"
    [whisker] = whiskers_of(drawn(json.loads((tmp_path / "results.json").read_text()), "speedup"))
    assert whisker == pytest.approx(comparison["means"][1]["workloads"][0]["speedup_interval"])


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"batches": {"placement": [0], "operations": [1, 1]}}, "unlike lengths"),
        ({"batches": {"placement": [0], "operations": [0]}}, "no operations"),
        ({"batches": {"placement": [0], "operations": ["many"]}}, "no statistic can be"),
        ({"batches": {"placement": [0]}}, "operations"),
        ({"intervals": {"time_ns": [1]}}, "two ends"),
        ({"drift": [3]}, "text"),
    ],
)
def test_a_damaged_result_is_refused(comparison, tmp_path, damage, words):
    with pytest.raises(secnvm.InputError, match=words):
        secnvm.plot(comparison["runs"][0] | damage, tmp_path)
