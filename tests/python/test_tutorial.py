"""Follows docs/own-schemes.md in an empty folder: its files, its fix and all of its commands."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys

from support import COMMAND, ROOT

PAGE = (ROOT / "docs" / "own-schemes.md").read_text(encoding="utf-8")
EXAMPLES = ROOT / "examples" / "plugins"
# Each block, with the name of the file that it is to be saved as.
BLOCKS = re.findall(r"(?:as `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)

# Measurements are cut short. Crashes and checks run as they stand.
SHORT = "--set workload.operations=10 --set workload.warmup=10 --set workload.prefill=0"
PRELUDE = f"""
secnvm() {{
  case $1 in run | compare) set -- "$@" {SHORT} ;; esac
  {shlex.quote(str(COMMAND))} "$@"
}}
"""

SWEEP = """\
schemes = ["mac-trial.toml"]
workloads = ["queue"]
set.cores = 1
set.workload = { operations = 50, warmup = 0, prefill = 0 }
vary.mac_trial.interval = [1, 6, 32]
"""


def shell(script, folder):
    """Gives the output. The plug-ins are not optimised, which halves the time to build them."""
    done = subprocess.run(
        ["bash", "-e", "-c", PRELUDE + script],
        cwd=folder,
        env=os.environ | {"CXXFLAGS": "-Werror", "CMAKE_BUILD_TYPE": "None"},
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def commands(text):
    if not shutil.which("sst-config"):
        text = re.sub(r".*--engine sst.*", "", text)
    return re.sub(r"(.*)# fails", r"status=0; \1 || status=$?; test $status = 1", text)


def add_lines(source, diff):
    """The diff's added lines go before its last, which is the context."""
    lines = [line[1:] for line in diff.splitlines(keepends=True)]
    source.write_text(source.read_text().replace(lines[-1], "".join(lines)))


def test_the_chapter_leads_to_a_protocol_that_passes_the_check(tmp_path):
    output = ""
    for file, language, text in BLOCKS:
        if file:
            (tmp_path / file).write_text(text)
        elif language == "diff":
            add_lines(tmp_path / "static_forest.cc", text)
        elif language == "sh":
            output = shell(commands(text), tmp_path)
        elif language == "python":
            output = shell(shlex.join([sys.executable, "-c", text]), tmp_path)
        else:
            assert language == "text"
            assert text in output

    assert ("", "text", "Verdict: passed.\n") in BLOCKS
    for name in ("static_forest.cc", "static-forest.toml"):
        assert (tmp_path / name).read_text() == (EXAMPLES / name).read_text()


def test_the_example_persistence_recovers_and_its_statistic_reaches_a_study(tmp_path):
    shutil.copy(EXAMPLES / "mac-trial.toml", tmp_path)
    (tmp_path / "intervals.toml").write_text(SWEEP)
    script = f"""
        cmake -S {shlex.quote(str(EXAMPLES))} -B build -Dsecnvm_DIR="$(secnvm --cmake-dir)"
        cmake --build build --target mac_trial
        secnvm crash --scheme mac-trial.toml --workload queue --set cores=1
        secnvm attack --scheme mac-trial.toml --workload queue --set cores=1 --tries 1
        secnvm sweep intervals.toml --out study --jobs 1
        secnvm plot study --out study/plots --statistic mac_trial.skipped --format svg
    """
    assert shell(script, tmp_path).count("Verdict: passed.\n") == 2  # And not just in part.

    with (tmp_path / "study" / "results.csv").open() as table:
        rows = list(csv.DictReader(table))
    skipped = [int(row["mac_trial.skipped"]) for row in rows]
    assert 0 == skipped[0] < skipped[1] < skipped[2] < int(rows[2]["requests.writes"])
    assert "mac_trial.skipped" in (tmp_path / "study" / "plots" / "report.html").read_text()
