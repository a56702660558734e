"""The claims as data, and the rule that judges them. Nothing is simulated here."""

from dataclasses import replace
from fnmatch import filter as matching

import pytest

import secnvm
from secnvm.configuration.config import configure
from secnvm.reproduction.formulas import evaluate
from secnvm.reproduction.measurements import over_seeds, points, summarised
from secnvm.reproduction.papers import PAPERS, Claim, load_paper
from secnvm.reproduction.request import SCALES
from secnvm.reproduction.setups import Setup
from secnvm.reproduction.verdicts import verdict

each_paper = pytest.mark.parametrize("paper", [*map(load_paper, PAPERS)], ids=PAPERS)

SPEEDUP = Claim("", "", "", "", 1.2, "ratio", 0.05, {}, no_effect=1)
HITS = Claim("", "", "", "", 0.92, "share", 0.02, {}, no_effect=0)
ORDER = Claim("", "", "", "", 1, "ratio", 0, {}, bound="below")


@each_paper
def test_every_tolerance_follows_the_rule(paper):
    for claim in paper.claims:
        if claim.bound in ("below", "above"):
            assert claim.tolerance == 0, claim.id
            continue
        limits = [0, claim.no_effect or 0, *([1] if claim.unit == "share" else [])]
        effect = min(abs(claim.claimed - limit) for limit in limits)
        least = 0.01 if claim.unit in ("ratio", "share", "points") else 0
        assert claim.tolerance == pytest.approx(max(effect / 4, least), abs=1e-6), claim.id


@each_paper
def test_every_claim_is_a_point_of_its_figure(paper):
    assert len({claim.id for claim in paper.claims}) == len(paper.claims)
    for claim in paper.claims:
        figure = paper.figures[claim.figure]
        for axis, step in [*claim.at.items(), *(claim.minus or {}).items()]:
            assert axis in ("scheme", "workload") or step in figure.axes[axis], claim.id
        assert (claim.divided_by or {}).keys() <= {"workload", *figure.axes}
        assert claim.unit == figure.unit or claim.divided_by or claim.minus, claim.id


@each_paper
def test_every_formula_names_statistics(paper):
    known = {*secnvm.reference()["stats"], "recovery.time_ns", "recovery.reads.total"}
    known |= {"on_chip.roots", "on_chip.status_register"}
    for figure in paper.figures.values():
        for point in points(figure.axes):
            names = []
            evaluate(figure.formula(point), names.append)
            assert {name.removeprefix("base.") for name in names} <= known
            assert any(name.startswith("base.") for name in names) == bool(figure.baseline)


@each_paper
def test_every_scale_and_cause_sets_real_keys(paper):
    assert list(paper.scales) == list(SCALES)
    for scale in paper.scales.values():
        for figure in paper.figures.values():
            setup = Setup(paper, scale, 1)
            for point in points(figure.axes):
                sweep = setup.sweep(figure, point, setup.workloads(figure)[-1])
                configure(point["scheme"], sweep["machine"], settings=sweep["set"])
    for cause in paper.causes:
        for pattern in cause.claims:
            assert matching([claim.id for claim in paper.claims], pattern), pattern
        for variant in cause.variants:
            configure("insecure", paper.machine, settings=variant.set)


@each_paper
def test_the_full_scale_is_the_papers_machine(paper):
    assert paper.scales["full"].machine is None


def settings(scale, figure, changes=None, **point):
    paper = load_paper("thoth")
    setup = Setup(paper, paper.scales[scale], 1, changes or {})
    point = {"scheme": "thoth", "block_bytes": 128, **point}
    return setup.sweep(paper.figures[figure], point, "btree")["set"]


def test_a_scale_shrinks_what_a_figure_varies_and_the_full_one_does_not():
    assert settings("quick", "figure-11", caches="1MiB/2MiB")["mac_cache.size"] == f"{2**21 // 4}B"
    assert settings("full", "figure-11", caches="1MiB/2MiB")["mac_cache.size"] == "2MiB"
    assert "pub.size" in settings("quick", "figure-8")
    assert (configure("thoth", "thoth") | settings("full", "figure-8"))["pub.size"] == "64MiB"


def test_shrinking_keeps_one_operation_and_adds_no_warm_up():
    paper = load_paper("secpm")
    setup = Setup(paper, paper.scales["quick"], 1)
    found = setup.sweep(paper.figures["section-3-5"], {"scheme": "secpm"}, "array")["set"]
    assert (found["workload.warmup"], found["workload.operations"]) == (0, 1)


def test_a_change_is_not_shrunk_and_leaves_a_figure_its_axis():
    found = settings("quick", "figure-8", {"mac_cache.size": "8KiB", "block_bytes": 64})
    assert (found["mac_cache.size"], found["block_bytes"]) == ("8KiB", 128)


@pytest.mark.parametrize(
    ("claim", "by_seed", "expected"),
    [
        (SPEEDUP, [1.23, 1.26], "matches"),
        (SPEEDUP, [1.25, 1.26], "same-direction"),
        (SPEEDUP, [1.101], "same-direction"),
        (SPEEDUP, [1.099], "differs"),
        (SPEEDUP, [1.399], "same-direction"),
        (SPEEDUP, [1.401], "differs"),
        (replace(SPEEDUP, claimed=1.96, tolerance=0.24), [22.0], "differs"),
        (HITS, [0.85], "same-direction"),
        (HITS, [0.83], "differs"),
        (HITS, [0.97], "differs"),
        (ORDER, [0.9, 0.999], "matches"),
        (ORDER, [0.9, 1.001], "differs"),
        (replace(ORDER, bound="above"), [1], "differs"),
        (SPEEDUP, [0.99, 1.41], "differs"),
        (SPEEDUP, [1.2, None], "differs"),
        (replace(SPEEDUP, claimed=0.8), [0.65], "same-direction"),
        (replace(SPEEDUP, claimed=0.8), [1.2], "differs"),
        (replace(SPEEDUP, claimed=1.01, tolerance=0.01), [1.0005], "differs"),
        (replace(SPEEDUP, claimed=1), [0.96], "matches"),
        (replace(SPEEDUP, no_effect=None), [1.3], "differs"),
        (replace(SPEEDUP, bound="at most"), [0.5], "matches"),
        (replace(SPEEDUP, bound="at most"), [1.3], "differs"),
        (replace(SPEEDUP, bound="at least"), [1.1], "differs"),
    ],
)
def test_a_verdict_follows_the_rule(claim, by_seed, expected):
    assert verdict(claim, by_seed) == expected


def test_an_interval_is_students():
    # Three seeds with a standard deviation of 1, and t = 4.303 for two degrees of freedom.
    margin = 4.303 / 3**0.5
    assert over_seeds([1, 2, 3])["interval"] == pytest.approx([2 - margin, 2 + margin], abs=1e-3)
    assert over_seeds([2])["interval"] is None


def test_workloads_are_summarised_seed_by_seed_and_never_in_part():
    terms = [[1, 2], [4, None]]
    assert summarised(terms, "mean", "ratio") == [2, None]
    assert summarised(terms, "mean", "share") == [2.5, None]
    assert summarised(terms, "smallest", "share") == [1, None]
    assert summarised(terms, "largest", "share") == [4, None]


def test_a_formula_is_arithmetic_and_has_no_value_if_it_divides_by_zero():
    numbers = {"a.b": 3, "base.a.b": 4, "zero": 0}
    assert evaluate("1 - a.b\n / (2 * base.a.b)", numbers.get) == 0.625
    assert evaluate("1 + a.b / zero", numbers.get) is None
