"""An output that cannot be written is reported before the work, or as soon as the disk fills.

The runs are endless, so one that noticed only at its end would hang.
"""

import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

import secnvm
from support import COMMAND, ENDLESS_OPTIONS, ENGINES, SHORT, refusal

RUN = ["run", "--scheme=anubis", *ENDLESS_OPTIONS]
COMPARE = ["compare", "--scheme=anubis", *ENDLESS_OPTIONS]
OUTPUTS = [
    [*RUN, "--set=wpq.journal={}"],
    [*RUN, "--set=engine.boundary_log={}"],
    [*RUN, "--timeline={}"],
    [*COMPARE, "--plots={}"],
]
ROOM = 4096


def on_a_small_disk(folder, *words, **options):
    """The refusal of a command whose files cannot grow. It must leave no file behind."""
    before = set(folder.rglob("*"))
    message = refusal(
        *words,
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, ROOM)),
        **options,
    )
    assert not [path for path in set(folder.rglob("*")) - before if path.is_file()]
    assert ".secnvm-" not in message
    return message


def naming(words, output):
    return [word.format(output) for word in words]


@pytest.mark.parametrize("words", OUTPUTS, ids=lambda words: words[-1])
def test_a_place_that_cannot_be_written_is_refused_at_the_start(trace, words):
    message = refusal(*naming(words, "one.trace/out"), cwd=trace.parent)
    assert "one.trace/out" in message
    assert "Not a directory" in message


@pytest.mark.parametrize("words", OUTPUTS, ids=lambda words: words[-1])
def test_a_disk_that_fills_ends_the_run(tmp_path, words):
    message = on_a_small_disk(tmp_path, *naming(words, "my-output"))
    assert "my-output" in message
    assert "File too large" in message


@pytest.mark.parametrize("engine", ENGINES)
def test_a_device_is_written_to_and_not_replaced(engine):
    message = refusal(*RUN, "--set=wpq.journal=/dev/full", f"--engine={engine}")
    assert "/dev/full: No space left" in message


def test_each_channels_journal_takes_its_name_and_spares_the_trace(tmp_path, trace):
    settings = {"nvm.channels": 2, "wpq.journal": tmp_path / "j"}
    secnvm.run("anubis", settings=SHORT | settings)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["j.0", "j.1", "one.trace"]
    with pytest.raises(secnvm.InputError, match="would overwrite a trace"):
        secnvm.run("anubis", traces=trace.replace(tmp_path / "j.1"), settings=settings)


def test_a_full_temporary_folder_says_how_to_choose_another(tmp_path):
    assert "TMPDIR" in on_a_small_disk(tmp_path, "crash", "--as-configured", *RUN[1:])
    piped = ["run", "--scheme=anubis", "--trace", "-"]
    assert "TMPDIR" in on_a_small_disk(tmp_path, *piped, input="R 0x1000\n" * ROOM)


def test_a_conversion_that_does_not_fit_leaves_no_file(tmp_path):
    (tmp_path / "big").write_text("".join(f"R {7**n % 2**32:#x}\n" for n in range(ROOM)))
    assert "'out'" in on_a_small_disk(tmp_path, "trace", "convert", "big", "out")


@pytest.mark.skipif(not shutil.which("valgrind"), reason="Valgrind is not installed")
def test_a_recording_that_does_not_fit_ends_its_program(tmp_path):
    endless = ["sh", "-c", "while :; do :; done"]
    assert "'out' cannot be written" in on_a_small_disk(
        tmp_path, "record", "--out=out", "--", *endless
    )


@pytest.mark.parametrize(("path", "mode"), [("/dev/full", "w"), ("/dev/null", "r")])
def test_standard_output_is_tried_before_the_run(path, mode):
    with Path(path).open(mode) as output:
        process = subprocess.run([COMMAND, *RUN], stdout=output, stderr=subprocess.PIPE, timeout=60)
    assert process.returncode == 3
    assert process.stderr.startswith(b"secnvm: standard output cannot be written: ")
