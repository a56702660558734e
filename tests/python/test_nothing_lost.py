"""No output replaces an input, a read-only file or a foreign one, and a file keeps its mode.

A run that is to be refused is endless, so a refusal that came after the work would hang.
"""

import errno
import json
import os
import stat
import subprocess
from pathlib import Path

import pytest

import secnvm
from recorded import needs_recorder
from secnvm import InputError
from secnvm.configuration import plugins
from secnvm.pictures.picture import Picture, panels
from secnvm.pictures.report import Report
from secnvm.running.sst_engine import sst_command
from secnvm.sweeps.own_files import looks_like_ours
from secnvm.sweeps.store import open_store
from secnvm.system.replacing import put_in_place
from support import lengths, needs_sst, refusal, tables, toml_lines

TINY = {"cores": 1, **lengths(2), "workload.footprint": "1MiB"}
ENDLESS = {"workload": "random", **lengths(10**12)}
GRID = {"schemes": ["anubis"], "set": TINY}
ENDLESS_GRID = 'schemes = ["mine.toml"]\n[set]\n' + toml_lines(lengths(10**12))
INPUTS = {
    "mine.toml": 'base = "base.toml"\n',
    "base.toml": 'base = "anubis"\n',
    "box.toml": 'base = "thoth"\n',
    "edges": "0 1\n",
}


@pytest.fixture(autouse=True)
def _in_a_folder_of_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in INPUTS.items():
        Path(name).write_text(text)


def file(name, text="mine", mode=0o644):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return path


def mode_of(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def run_into(output, name, settings):
    arguments = {"timeline": name} if output == "timeline" else {}
    settings = settings | {"workload.graph": "edges"} | ({} if arguments else {output: name})
    secnvm.run("mine.toml", machine="box.toml", settings=settings, **arguments)


each_output_of_a_run = pytest.mark.parametrize(
    "output", ["timeline", "wpq.journal", "engine.boundary_log"]
)


@each_output_of_a_run
@pytest.mark.parametrize("name", INPUTS)
def test_a_run_spares_each_input_under_any_name(output, name):
    Path("soft").symlink_to(name)
    os.link(name, "hard")
    for spelling in (name, "soft", "hard"):
        with pytest.raises(InputError, match=r"would overwrite the (file of the|edge list)"):
            run_into(output, spelling, ENDLESS)
    assert Path(name).read_text() == INPUTS[name]


@each_output_of_a_run
def test_a_run_spares_a_read_only_file_and_keeps_the_mode_of_another(output):
    with pytest.raises(InputError, match="read-only"):
        run_into(output, file("out", mode=0o444), ENDLESS)
    run_into(output, file("other", mode=0o600), TINY)
    assert (Path("out").read_text(), mode_of("other")) == ("mine", 0o600)
    assert Path("other").read_bytes() != b"mine"


@each_output_of_a_run
def test_a_name_that_is_too_long_is_refused_at_the_start(output):
    with pytest.raises(InputError, match="too long"):
        run_into(output, "x" * 300, ENDLESS)


def test_the_journal_of_every_channel_is_checked():
    file("j.1", mode=0o444)
    with pytest.raises(InputError, match=r"j\.1' would overwrite a read-only"):
        run_into("wpq.journal", "j", ENDLESS | {"nvm.channels": 2})


def test_a_plug_in_is_spared(trace, monkeypatch):
    monkeypatch.setattr(plugins, "loaded", lambda: [str(file("own.so"))])
    with pytest.raises(InputError, match="would overwrite a plug-in"):
        run_into("timeline", "own.so", ENDLESS)
    with pytest.raises(InputError, match="would overwrite a plug-in"):
        secnvm.trace_convert(trace, "own.so")


@pytest.mark.parametrize("command", ["run", "crash"])
def test_a_trace_on_standard_input_is_spared(trace, command):
    with trace.open() as redirected:
        words = command, "--scheme=anubis", "--trace=-", f"--set=wpq.journal={trace}"
        assert "would overwrite a trace" in refusal(*words, stdin=redirected)


def test_a_conversion_heeds_modes(trace):
    with pytest.raises(InputError, match="read-only"):
        secnvm.trace_convert(trace, file("out", mode=0o444))
    secnvm.trace_convert(trace, file("other", mode=0o640))
    assert mode_of("other") == 0o640


@needs_recorder
def test_a_recording_is_refused_before_its_program_starts():
    program = file("program", "#!/bin/sh\n: > started\n", 0o755)
    file("t.1", mode=0o444)
    for out, cause in (("program", "names"), ("edges", "names"), ("t", "read-only")):
        with pytest.raises(InputError, match=cause):
            secnvm.record([program.absolute(), "--input=edges"], out=out)
    with Path("edges").open() as redirected:
        words = "record", "--out=edges", "--", "./program"
        assert "standard input" in refusal(*words, stdin=redirected)
    assert not Path("started").exists()
    secnvm.record("true", out=file("other", mode=0o600))
    assert mode_of("other") == 0o600


def test_plot_checks_every_file_before_it_writes_one():
    source = file("results.json", json.dumps(secnvm.run("anubis", settings=TINY)))
    drawn = secnvm.plot(source, "out", formats="svg")
    first, last = (Path(drawn["pictures"][at]["files"][0]) for at in (0, -1))
    file(first, mode=0o600)
    last.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        secnvm.plot(source, "out", formats="svg")
    last.unlink()
    last.symlink_to(source.absolute())
    for spelling in (source, "."):
        with pytest.raises(InputError, match="would overwrite the results to plot"):
            secnvm.plot(spelling, "out", formats="svg")
    assert first.read_text() == "mine"
    last.unlink()
    secnvm.plot(source, "out", formats="svg")
    assert (first.read_text() != "mine", mode_of(first)) == (True, 0o600)


def test_pictures_that_follow_runs_are_checked_before_them():
    file("plots/speedup.pdf", mode=0o444)
    with pytest.raises(InputError, match="read-only"):
        secnvm.compare("mine.toml", settings=ENDLESS, plots="plots")
    with pytest.raises(InputError, match="read-only"):
        secnvm.sweep(file("grid.toml", ENDLESS_GRID), ".", plots=True)
    Path("plots/speedup.pdf").unlink()
    Path("plots/report.html").symlink_to("../base.toml")
    with pytest.raises(InputError, match="the file of the scheme 'base'"):
        secnvm.compare("mine.toml", settings=ENDLESS, plots="plots")


def test_a_sweep_spares_its_inputs():
    with pytest.raises(InputError, match="would overwrite the sweep file"):
        secnvm.sweep(file("results.json", ENDLESS_GRID), ".")
    Path("results.json").rename("grid.toml")
    os.link("base.toml", "results.csv")
    with pytest.raises(InputError, match="the file of the scheme 'base'"):
        secnvm.sweep("grid.toml", ".")


def test_a_sweeps_tables_keep_their_modes_and_a_foreign_draft_stays():
    notes = file("out/.draft-notes")
    secnvm.sweep(GRID, "out", jobs=1)
    Path("out/results.csv").chmod(0o600)
    secnvm.sweep(GRID, "out", jobs=1)
    assert (mode_of("out/results.csv"), notes.exists()) == (0o600, True)
    Path("out/results.json").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        secnvm.sweep(file("grid.toml", ENDLESS_GRID), "out")


def test_if_the_second_table_does_not_fit_the_first_stays(monkeypatch):
    def lines_until_full(_table):
        yield "{"
        raise OSError(errno.ENOSPC, "No space left on device")

    secnvm.sweep(GRID, "out", jobs=1)
    before = tables(Path("out"))
    monkeypatch.setattr("secnvm.sweeps.table._json_lines", lines_until_full)
    with pytest.raises(RuntimeError, match=r"results\.json' cannot be written"):
        secnvm.sweep(GRID | {"schemes": ["thoth"]}, "out", jobs=1)
    assert tables(Path("out")) == before
    assert len(list(Path("out").iterdir())) == 4


@pytest.mark.parametrize("older", [["a", "b"], ["b"], []])
@pytest.mark.parametrize("renames", [1, 2, 3, 4])
def test_ctrl_c_after_any_rename_puts_the_older_files_back(monkeypatch, older, renames):
    def contents():
        return {path.name: path.read_text() for path in Path("out").glob("[ab]")}

    def interrupted(source, target):
        done.append(source)
        try:
            replace(source, target)
            assert len(set(contents().values())) <= 1  # Which is what `kill -9` would leave.
        finally:
            if len(done) == renames:
                raise KeyboardInterrupt

    drafts = {Path("out", name): file(f"out/draft-{name}", "new") for name in "ab"}
    for name in older:
        file(f"out/{name}", "old")
    replace, done = Path.replace, []
    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        put_in_place(drafts)
    assert contents() == dict.fromkeys(older, "old")


def one_figure(out):
    return secnvm.reproduce("thoth", out, scale="smoke", figures="V-F", workloads="btree")


@pytest.mark.parametrize("used_before", [False, True])
@pytest.mark.parametrize(
    "name", ["scorecard.md", "scorecard.html", "scorecard.json", "survey.html", "front-x.svg"]
)
def test_a_foreign_file_is_spared_even_in_a_folder_of_ours(name, used_before):
    if used_before:
        with open_store("out"):
            pass
    foreign = file(f"out/{name}", "# Scorecard\n")
    write = one_figure if "score" in name else secnvm.survey
    with pytest.raises(InputError, match=f"{name}' is not from a"):
        write("out")
    assert foreign.read_text() == "# Scorecard\n"


@pytest.mark.long
def test_a_reproduction_replaces_its_own_files_and_no_other_figure():
    unrelated = file("out/thoth-notes.pdf")
    files = one_figure("out")["files"]
    assert one_figure("out")["files"] == files
    assert unrelated.read_text() == "mine"
    panels(1, 1)[0].savefig(files[-1])
    with pytest.raises(InputError, match="pdf' is not from a"):
        one_figure("out")


@pytest.mark.parametrize("name", ["picture.pdf", "picture.svg"])
def test_our_pictures_are_told_from_others_of_matplotlib(name):
    figure = panels(1, 1)[0]
    Picture(figure, "", [], []).save(name)
    assert looks_like_ours(Path(name))
    figure.savefig(name)
    assert not looks_like_ours(Path(name))


def test_our_reports_are_recognised():
    Report("Any title").save("page.html")
    assert looks_like_ours(Path("page.html"))


@needs_sst
@pytest.mark.parametrize("call", ["add_machine", "add_secure_memory"])
@pytest.mark.parametrize(
    "output",
    [
        "outcome_file='base.toml'",
        "outcome_file='topology.py'",
        "outcome_file='kept'",
        "settings={'wpq.journal': 'mine.toml'}",
    ],
)
def test_a_topology_file_spares_the_same_files(call, output):
    file("kept", mode=0o444)
    topology = file("topology.py", f"from sst.secnvm import {call}\n{call}('mine.toml', {output})")
    done = subprocess.run([*sst_command(1), topology], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr.count("would overwrite")) == (2, 1)
