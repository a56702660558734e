"""`secnvm survey` from end to end, at a scale of the tests' own."""

import json
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import pytest

import secnvm
from recorded import needs_examples
from secnvm.cli.main import main
from secnvm.configuration.definitions import Scheme
from secnvm.surveys import command, programs, trials
from secnvm.surveys.conditions import HELD_EQUAL, SCALES, Stage
from secnvm.surveys.overview import overview
from support import SCHEMES, refusal


def shortened(stage, operations, seeds):
    length = {"workload.warmup": "0", "workload.operations": str(operations)}
    return Stage(stage.settings | length, ("hashmap",), seeds)


QUICK = SCALES["quick"]
TINY = replace(
    QUICK,
    screening=shortened(QUICK.screening, 4, (0,)),
    measuring=shortened(QUICK.measuring, 10, (1, 2)),
    stress=shortened(QUICK.stress, 1, (1,)),
    tries=1,
)


@pytest.fixture(scope="module", autouse=True)
def _tiny_scale_and_no_examples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(SCALES, "tiny", TINY)
        patch.setattr(programs, "EXAMPLES", Path("absent"))
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("survey")


@pytest.fixture(scope="module")
def findings(folder):
    return secnvm.survey(folder, scale="tiny", schemes=["thoth", "secpm-no-cwr"], jobs=1)


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing costs more than the runs do."""
    monkeypatch.setattr(command, "_save", lambda _findings, _store: ["survey.html"])


@pytest.mark.long
def test_the_scores_are_those_of_plain_runs_on_one_machine(findings):
    def stats(scheme, seed):
        settings = HELD_EQUAL | TINY.measuring.settings | {"seed": seed}
        return secnvm.run(scheme, workload="hashmap", settings=settings)["stats"]

    assert [row["name"] for row in findings["schemes"]] == ["insecure", "thoth", "secpm-no-cwr"]
    for row in findings["schemes"][1:]:
        for at, seed in enumerate((1, 2)):
            own, plain = stats(row["name"], seed), stats("insecure", seed)
            owed = own["metadata_cache.dirty_at_end"]
            assert owed > 0 or row["name"] != "thoth"
            writes = (own["nvm.writes.total"] + owed) / plain["nvm.writes.total"]
            assert row["scores"]["writes"][at] == pytest.approx(writes)
            assert row["scores"]["time"][at] == pytest.approx(own["time_ns"] / plain["time_ns"])


def test_crashes_and_attacks_are_really_tried(findings):
    insecure, thoth, secpm = findings["schemes"]
    assert thoth["crashes"]["found"] == "any-instant"
    assert thoth["crashes"]["points"] > 10
    assert thoth["attacks"]["missed"] == 0 < thoth["attacks"]["detected"]
    assert secpm["attacks"]["detected"] == 0 < secpm["attacks"]["missed"]
    assert insecure["scores"]["recovery_seconds"] == [0, 0]


def test_every_combination_is_accounted_for(findings):
    census = findings["census"]
    fates = ("merged", "refused", "unrecoverable", "set_aside", "crossed")
    # The two differ in MACs, tree, recovery aid, and both persistences.
    assert census["combinations"] == 2**5 == sum(census[fate] for fate in fates)
    assert census["passed"] == len(findings["screened"]) == census["crossed"] - 2 > 0
    assert findings["failed"] == []


def test_a_mixs_recipe_runs_it(findings):
    row = findings["mixes"][0]
    settings = HELD_EQUAL | TINY.measuring.settings | {"seed": 1}
    own, plain = (
        secnvm.run(scheme, workload="hashmap", settings=settings | changes)["stats"]["time_ns"]
        for scheme, changes in ((row["scheme"], row["changes"]), ("insecure", {}))
    )
    assert row["changes"]
    assert row["scores"]["time"][0] == pytest.approx(own / plain)


def test_what_would_flatter_is_said(findings):
    warnings = " ".join(findings["warnings"])
    assert "a PUB did not turn over" in warnings
    assert "no recorded program was run" in warnings


def test_the_files_and_the_overview(findings, folder):
    assert all(Path(path).stat().st_size for path in findings["files"])
    assert json.loads((folder / "survey.json").read_text())["classes"] == findings["classes"]
    drawn = {name: cells for name, *cells in overview(findings).rows}
    assert drawn.keys() == {"insecure", "thoth", "secpm-no-cwr"}
    assert drawn["insecure"] == [1, 1, 1, 0, 64 * 128, 0, 1]


def test_the_command_resumes_and_takes_a_trace_and_an_own_scheme(findings, folder, undrawn, capsys):
    trace, own = folder / "one.trace", folder / "roomy.toml"
    trace.write_text("".join(f"W {at}000\nF {at}000\nS\n" for at in ("0x1", "0x2") * 20))
    own.write_text('base = "secpm"\n[set]\nwpq.entries = 128\n')
    words = ["survey", f"--out={folder}", "--scale=tiny", "--jobs=1", "--scheme=secpm-no-cwr"]
    assert main([*words, f"--scheme={own}", "--trace", str(trace)]) == 0
    out, errors = capsys.readouterr()
    assert "Encryption alone; recovers at any instant" in out
    assert max(map(len, out.splitlines()[:-1])) <= 100
    assert "roomy also sets wpq.entries=128" in errors
    assert "no recorded program" not in errors

    again = secnvm.survey(folder, scale="tiny", schemes=["secpm-no-cwr", own], traces=trace)
    assert again["ran"] == 0
    secpm, roomy = again["schemes"][1:]
    assert roomy["resources"]["non_volatile"]["write-pending queue"] == 128 * 128
    assert secpm["by_workload"]["hashmap"] == findings["schemes"][2]["by_workload"]["hashmap"]
    before = findings["schemes"][2]["scores"]["time"][0]
    traced = secpm["by_workload"]["your trace"]["time"]
    assert secpm["scores"]["time"][0] == pytest.approx(geometric_mean([before, traced]))


def test_a_scheme_that_fails_is_reported_and_not_ranked(folder, undrawn, monkeypatch, capsys):
    def fault_in(result):
        return "it is broken" if result["scheme"] == "secpm-no-cwr" else None

    monkeypatch.setattr(trials, "fault_in", fault_in)
    words = ["survey", f"--out={folder}", "--scale=tiny", "--scheme=secpm-no-cwr", "--json"]
    assert main(words) == 1
    document = json.loads(capsys.readouterr().out)
    assert document["failed"] == ["secpm-no-cwr: on hashmap, it is broken"]
    assert [row["name"] for row in document["schemes"]] == ["insecure"]


@pytest.mark.parametrize("scale", ["quick", "full"])
def test_every_scheme_fits_the_machine(scale):
    for scheme in Scheme.each_of(SCHEMES):
        trials.plan_for(scheme, SCALES[scale].measuring, "hashmap").check()
    assert not set(SCALES[scale].screening.seeds) & set(SCALES[scale].measuring.seeds)


@needs_examples
def test_the_examples_are_recorded_once(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "EXAMPLES", Path(__file__).parents[2] / "build" / "examples")
    monkeypatch.setattr(programs, "_NAMES", ("hashmap",))
    [program], warnings = programs.example_programs(tmp_path, 2)
    assert (program.name, len(program.traces), warnings) == ("recorded hashmap", 4, [])
    monkeypatch.setattr(programs, "EXAMPLES", Path("absent"))
    assert programs.example_programs(tmp_path, 2) == ([program], [])


def test_bad_input(tmp_path):
    out, senseless = tmp_path / "out", tmp_path / "senseless.toml"
    senseless.write_text('[set]\npolicy.mac = "separate"\n')
    assert "did you mean 'quick'" in refusal("survey", f"--out={out}", "--scale=quik")
    for arguments, message in [
        ({"schemes": "thot"}, "did you mean 'thoth'"),
        ({"traces": tmp_path / "absent.trace"}, "cannot be read"),
        ({"traces": senseless}, "senseless.toml"),
        (
            {"schemes": ["secpm", senseless]},
            "'senseless' cannot be surveyed.*needs policy.pad",
        ),
    ]:
        with pytest.raises(secnvm.InputError, match=message):
            secnvm.survey(out, **arguments)
