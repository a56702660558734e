"""`secnvm plot` and `--plots`: real results, and sources that are damaged or foreign."""

import contextlib
import json
import math
import subprocess
import sys

import pytest

import secnvm
from pictured import row, table
from secnvm.cli.main import main
from secnvm.pictures.source import read_grid
from support import ENDLESS_OPTIONS, SHORT, SHORT_OPTIONS, refusal

GOOD = table([row("anubis", "btree", 2, cores=1), row("thoth", "btree", 1, cores=1)], ["cores"])


def test_a_comparisons_pictures_agree_with_its_statistics(tmp_path, capsys):
    words = ["compare", "--scheme=anubis", "--scheme=thoth", *SHORT_OPTIONS, "--json"]
    assert main([*words, f"--plots={tmp_path}"]) == 0
    comparison = json.loads(capsys.readouterr().out)
    anubis, thoth = (run["stats"] for run in comparison["runs"])
    last = {each["name"]: each["rows"][1][-1] for each in comparison["plots"]["pictures"]}
    over_time = {name: last.pop(name) for name in ("time-by-batch", "writes-by-batch")}
    writes = thoth["nvm.writes.total"] / anubis["nvm.writes.total"]
    energy = thoth["energy.total_nj"] / anubis["energy.total_nj"]
    assert last == pytest.approx(
        {
            "speedup": anubis["time_ns"] / thoth["time_ns"],
            "writes": writes,
            "writes-by-kind": writes,
            "read-latency": thoth["latency.read_ns"] if thoth["requests.reads"] else None,
            "persist-latency": thoth["latency.write_ns"],
            "energy": energy,
            "energy-delay": energy * thoth["time_ns"] / anubis["time_ns"],
        }
    )
    files = {f"{name}.{format}" for name in last | over_time for format in ("pdf", "svg", "png")}
    assert {path.name for path in tmp_path.iterdir()} == {*files, "report.html"}


def test_a_sweep_hands_its_settings_and_caveats_to_the_pictures(tmp_path, monkeypatch):
    monkeypatch.setattr("secnvm.sweeps.command.plot", lambda source, out: (read_grid(source), out))
    grid = {"schemes": ["anubis", "plp-sp"], "set": SHORT | {"policy.reach": "eager"}}
    drawn, out = secnvm.sweep(grid, tmp_path, jobs=1, plots=True)["plots"]
    assert (drawn, out) == (read_grid(tmp_path), tmp_path / "plots")
    assert drawn.schemes == ["anubis*", "plp-sp"]
    assert "wpq.two_step" in drawn.warnings[0]
    for run in drawn.runs.values():
        assert run.config == grid["set"] | {"machine": "thoth"}


def test_a_source_whose_runs_all_failed_still_gets_its_report(tmp_path, capsys):
    source = tmp_path / "results.json"
    source.write_text(json.dumps(table([row("thoth", "btree", 1, failure="it stalled")])))
    assert main(["plot", str(tmp_path), f"--out={tmp_path}", "--format=SVG"]) == 0
    assert "1 of the 1 runs failed" in capsys.readouterr().err
    assert "it stalled" in (tmp_path / "report.html").read_text()
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".svg", ".html"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_like_a_clean_one(tmp_path, encoding):
    path = tmp_path / "saved.json"
    path.write_text(json.dumps(GOOD, indent=1), encoding=encoding, newline="\r\n")
    assert read_grid(path) == read_grid(GOOD)


def damaged(**cells):
    return json.dumps(GOOD | {"data": [GOOD["data"][0], GOOD["data"][1] | cells]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a sweep's folder"),
        ("scheme,workload\n", "expected a sweep's folder"),
        ('{"data": []}', "expected a sweep's folder"),
        (json.dumps(secnvm.schemes()), "expected a sweep's folder"),
        ('{"a":' * 100_000, "expected a sweep's folder"),
        (json.dumps(GOOD)[:-9], "line 1 is not valid JSON"),
        (json.dumps(GOOD | {"format": 2}), "its format is '2'"),
        (json.dumps(GOOD | {"data": []}), "no runs"),
        (json.dumps(GOOD | {"varied": ["x"]}), "run 1: 'x' is missing"),
        (damaged(time_ns="1"), "run 2: 'time_ns' cannot be '1'"),
        (damaged(time_ns=math.nan), "run 2: 'time_ns' is 'nan'"),
        (damaged(scheme="anubis"), "run 2: an earlier run has its scheme"),
        (json.dumps(table([row(str(n), "w", 1) for n in range(65)])), "65 schemes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_damaged_or_foreign_source_is_refused(tmp_path, text, cause):
    (tmp_path / "results.json").write_text(text)
    with pytest.raises(secnvm.InputError, match=f"results.json': .*{cause}"):
        secnvm.plot(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_no_member_of_a_source_can_be_wrong_without_a_message():
    result = secnvm.run("insecure", settings=SHORT)
    comparison = {"format": 1, "version": "", "warnings": [], "runs": [result]}
    sweep = json.loads(json.dumps(GOOD))
    records = [(sweep, sweep), (sweep, sweep["data"][1]), (comparison, comparison)]
    for source, record in [*records, (comparison, result)]:
        for name, right in list(record.items()):
            for record[name] in (None, -1, "x", [[{}]], {"x": []}):
                with contextlib.suppress(secnvm.InputError):
                    assert read_grid(source).schemes
            record[name] = right


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"baseline": "thot"}, "did you mean 'thoth'"),
        ({"statistics": "time"}, "did you mean 'time_ns'"),
        ({"formats": "jpg"}, "unknown picture format"),
        ({"at": {"core": 1}}, "did you mean 'cores'"),
        ({"at": {"cores": 2}}, "no run is at cores = '2'; there is 1"),
    ],
)
def test_a_bad_option_is_refused(tmp_path, options, cause):
    with pytest.raises(secnvm.InputError, match=cause):
        secnvm.plot(GOOD, tmp_path, **options)


def test_a_bad_folder_is_refused_before_anything_runs(trace):
    assert "it is a file" in refusal(
        "compare", "--scheme=thoth", *ENDLESS_OPTIONS, f"--plots={trace}"
    )


def test_other_commands_do_not_wait_for_matplotlib():
    code = "import sys, secnvm.cli.main as cli; sys.exit(cli.main() or 'matplotlib' in sys.modules)"
    words = ["compare", "--scheme=insecure", *SHORT_OPTIONS]
    subprocess.run([sys.executable, "-c", code, *words], check=True)
