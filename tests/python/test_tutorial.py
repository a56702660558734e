"""Follows docs/tutorial.md in an empty folder: its files, its fix and its commands."""

import csv
import os
import re
import shlex
import shutil
import subprocess

from support import COMMAND, ROOT

PAGE = (ROOT / "docs" / "tutorial.md").read_text()
EXAMPLES = ROOT / "examples" / "plugins"
# A block, with the name of the file that it is to be saved as.
BLOCK = re.compile(r"(?:as `(\S+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def script_of_the_page():
    for file, language, text in BLOCK.findall(PAGE):
        if file:
            yield f"printf %s {shlex.quote(text)} > {file}"
        elif language == "diff":
            added, context = (line[1:] for line in text.splitlines())
            [first] = [code for name, _, code in BLOCK.findall(PAGE) if name == "mac_trial.cc"]
            fixed = first.replace(context, f"{added}\n{context}")
            yield f"printf %s {shlex.quote(fixed)} > mac_trial.cc"
        elif language == "sh" and (shutil.which("sst-config") or "--engine sst" not in text):
            yield re.sub(r"(.*)# fails", r"status=0; \1 || status=$?; test $status = 1", text)


def test_the_tutorial(tmp_path):
    done = subprocess.run(
        ["bash", "-e", "-c", "\n".join(script_of_the_page())],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{COMMAND.parent}:{os.environ['PATH']}", "CXXFLAGS": "-Werror"},
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]

    shown = [text for _, language, text in BLOCK.findall(PAGE) if language == "text"]
    assert len(shown) == 3
    for text in shown:
        assert text in done.stdout
    for name in ("mac_trial.cc", "mac-trial.toml", "static_forest.cc", "static-forest.toml"):
        assert (tmp_path / name).read_text() == (EXAMPLES / name).read_text()
    assert len((EXAMPLES / "mac_trial.cc").read_text().splitlines()) < 100

    with (tmp_path / "study" / "results.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["scheme"] == "mac-trial"]
    skipped = [int(row["mac_trial.skipped"]) for row in rows]
    assert 0 == skipped[0] < skipped[1] < skipped[2] < int(rows[2]["requests.writes"])
    assert "mac_trial.skipped" in (tmp_path / "study" / "plots" / "report.html").read_text()
