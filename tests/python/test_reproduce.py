"""`secnvm reproduce`, at the smoke scale."""

import shlex
from dataclasses import replace

import pytest

import pins
import secnvm
from secnvm.reproduction import request
from secnvm.reproduction.drawings import draw
from secnvm.reproduction.markdown import Markdown
from secnvm.reproduction.pages import write_scorecard
from secnvm.reproduction.papers import Cause, Claim, Figure, Variant, load_paper
from support import command, document, refusal

FIGURE = ["reproduce", "thoth", "--scale=smoke", "--figure=V-F", "--seeds=2", "--jobs=1"]
# What thoth/scales.toml calls the smoke scale.
SMOKE = {
    "workload.prefill": 0,
    "workload.warmup": 100,
    "workload.operations": 100,
    "counter_cache.size": "4KiB",
    "mac_cache.size": "8KiB",
    "pub.size": "8KiB",
    "warmup.fill_pub": True,
}
OWN = {
    "array": {"workload.footprint": "19KiB"},
    "btree": {"workload.update_share": "0%", "workload.delete_share": "0%"},
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("reproduction")


@pytest.fixture(scope="module")
def scorecard(out):
    return document(*FIGURE, f"--out={out}")


@pytest.mark.long
def test_a_claim_is_what_separate_runs_give(scorecard):
    def slowdown(seed, workload):
        settings = SMOKE | OWN[workload] | {"seed": seed}
        found = secnvm.compare(["anubis-ecc", "thoth"], workloads=[workload], settings=settings)
        return 1 / found["means"][1]["speedup"]

    by_seed = sorted((slowdown(seed, "array") * slowdown(seed, "btree")) ** 0.5 for seed in (1, 2))
    [claim] = scorecard["claims"]
    assert (claim["paper"], claim["where"], claim["claimed"]) == ("thoth", "§V-F", 1.07)
    assert claim["spread"] == pytest.approx(by_seed)
    assert claim["measured"] == pytest.approx(sum(by_seed) / 2)
    assert scorecard["totals"][claim["verdict"]] == 1


def test_every_output_names_the_scale_and_a_second_time_runs_nothing(scorecard, out):
    stored = {path: path.stat().st_mtime_ns for path in (out / "runs").iterdir()}
    assert len(stored) == scorecard["ran"] == 8
    process = command(*FIGURE, f"--out={out}")
    assert process.returncode == 0
    assert {path: path.stat().st_mtime_ns for path in (out / "runs").iterdir()} == stored
    pages = [(out / f"scorecard.{kind}").read_text() for kind in ("html", "md", "json")]
    assert all("smoke scale" in text for text in [process.stdout, *pages])
    assert pages[0].count("<svg") == 1
    assert (out / "thoth-section-v-f.pdf").read_bytes().startswith(b"%PDF")


def test_another_scheme_is_drawn_and_alters_no_claim(scorecard, out):
    found = pins.scorecard(out, "thoth", "v-f", schemes="triad", seeds=2)
    assert (found["claims"], found["ran"]) == (scorecard["claims"], 4)
    rows = {name: values for name, *values in draw(found["figures"][0], found).rows}
    assert list(rows) == ["thoth", "triad", "thoth, in the paper"]
    assert rows["thoth"][-1] == scorecard["claims"][0]["measured"]
    assert rows["thoth, in the paper"] == [None, None, 1.07]


def test_a_claim_alone_needs_only_its_own_runs(scorecard, out):
    found = pins.scorecard(out, "all", (), claims="over-e*", seeds=2)
    assert (found["claims"], found["figures"], found["ran"]) == (scorecard["claims"], [], 0)


def test_a_choice_of_workloads_is_measured_and_named(scorecard, out):
    found = pins.scorecard(out, "thoth", "v-f", workloads="btree", seeds=2)
    [point] = scorecard["figures"][0]["points"]
    assert found["claims"][0]["measured"] == point["workloads"]["btree"]["measured"]
    assert "only on btree" in found["label"]


def test_a_pub_that_has_not_turned_over_is_reported(scorecard, out):
    assert scorecard["papers"][0]["pub_turnovers_in_warmup"] > 1
    assert scorecard["warnings"] == []
    found = pins.scorecard(out, "thoth", "v-f", settings={"pub.size": "64MiB"})
    assert found["papers"][0]["pub_turnovers_in_warmup"] < 0.01
    assert "pub.size=64MiB" in found["label"]


def test_a_claim_with_nothing_to_divide_by_is_counted_apart(scorecard, out, monkeypatch):
    paper = load_paper("thoth")
    figure = replace(paper.figures["section-v-f"], value="time_ns / (0 * base.time_ns)")
    paper = replace(paper, figures={**paper.figures, figure.id: figure})
    monkeypatch.setattr(request, "load_paper", lambda _: paper)

    found = pins.scorecard(out, "thoth", "v-f", seeds=2)
    assert found["not_measured"] == [{"paper": "thoth", "id": "over-ecc"}]
    assert {name: count for name, count in found["totals"].items() if count} == {"not measured": 1}
    page = Markdown("")
    write_scorecard(page, found, {})
    assert "| thoth | 1 | 0 | 0 | 0 | 0 | 1 |" in page.markdown()
    assert "| n/a | not measured |" in page.markdown()
    assert scorecard["not_measured"] == []


def write_through(monkeypatch, causes=(), **claim):
    """SecPM with one claim: without reduction, each write brings exactly one counter block."""
    paper = load_paper("secpm")
    at = {"scheme": "secpm-no-cwr"}
    claim = Claim("writes", "4", "only", "Writes", unit="ratio", tolerance=0.125, at=at, **claim)
    figure = Figure(
        "only", "Figure 1", "", "ratio", "nvm.writes.total / nvm.writes.data", ["secpm-no-cwr"]
    )
    scales = dict.fromkeys(paper.scales, paper.scales["smoke"])
    paper = replace(paper, claims=[claim], figures={"only": figure}, causes=causes, scales=scales)
    monkeypatch.setattr(request, "load_paper", lambda _: paper)


def test_a_cause_gives_a_range_and_a_command_that_shows_it(tmp_path, monkeypatch):
    write_back = Variant("write-back", {"policy.counter_persistence": "write-back"})
    causes = [
        Cause("banks", "", ["writ*"], [Variant("4", {"nvm.banks": 4})]),
        Cause("counters", "", ["writ*"], [write_back], left_open=True),
    ]
    write_through(monkeypatch, causes, claimed=1)

    found = pins.scorecard(tmp_path, "secpm", (), "quick")
    [claim] = found["claims"]
    variants = [each["variants"][0] for each in found["experiments"]]
    assert [claim["measured"], *(each["measured"]["writes"] for each in variants)] == [2, 2, 1]
    assert (claim["verdict"], claim["range"]) == ("differs", [1, 2])
    assert claim["cause"] == {"experiments": ["banks", "counters"]}
    assert shlex.split(variants[1]["command"]) == [
        *("secnvm", "reproduce", "secpm", "--scale", "quick", "--claim", "writ*"),
        *("--set", "policy.counter_persistence=write-back"),
    ]
    page = Markdown("")
    write_scorecard(page, found, {})
    assert "| differs | banks; counters |" in page.markdown()


@pytest.mark.parametrize(("claimed", "counted"), [(2, "by construction"), (3, "differs")])
def test_a_claim_by_construction_is_no_match_and_can_miss(claimed, counted, out, monkeypatch):
    write_through(monkeypatch, claimed=claimed, by_construction="It is written through.")
    totals = pins.scorecard(out, "secpm", ())["totals"]
    assert {name: count for name, count in totals.items() if count} == {counted: 1}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["toth"], "did you mean 'thoth'"),
        (["thoth", "--scale=huge"], "unknown scale"),
        (["scue", "--figure=8"], "the choices are Figure 9, Figure 10"),
        (["thoth", "--scheme=nothing"], "unknown scheme"),
        (["thoth", "--claim=speedup128"], "did you mean 'speedup-128'"),
        (["thoth", "--claim=recovery", "--figure=8"], "give no figure"),
        (["thoth", "--seeds=0"], "from 1 to 100"),
        (["thoth", "--set=seed=3"], "seed cannot be set"),
        (["thoth", "--set=nvm.banks=0"], "nvm.banks"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(words, cause, tmp_path):
    assert cause in refusal("reproduce", *words, cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "places"),
    [
        (13, ["Figure 13a", "Figure 13b"]),
        ("Fig. 13B", ["Figure 13b"]),
        ("figure-15", ["Figure 15"]),
    ],
)
def test_a_figure_is_chosen_by_its_number(name, places):
    wanted = request.make_request("secpm", figures=name).wants
    figures = load_paper("secpm").figures.values()
    assert [figure.where for figure in figures if wanted(figure.where)] == places
