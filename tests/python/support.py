"""What the tests share: the installed command, and settings for a short run."""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import secnvm
import secnvm.cli.commands  # Once, and not in each copy of this process that `command` makes.
from secnvm.cli.main import main

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("secnvm")

SECONDS_FOR_A_COMMAND = 300
SCHEMES = [scheme["name"] for scheme in secnvm.schemes()["schemes"]]
TRANSACTIONS = ["array", "queue", "btree", "hashmap", "rbtree", "ctree"]
KINDS = ["data", "counter", "mac", "tree", "pub", "shadow", "parity"]


def lengths(operations):
    """So many are measured, after as many or Thoth's 5000, from empty structures."""
    warmup = {"workload.warmup": min(operations, 5000), "warmup.mode": "detailed"}
    return {"workload.operations": operations, "workload.prefill": "0B", **warmup}


def as_options(settings):
    return [f"--set={key}={value}" for key, value in settings.items()]


def toml_lines(settings):
    return "".join(f'"{key}" = {json.dumps(value)}\n' for key, value in settings.items())


SHORT = lengths(20) | {"workload.footprint": "1MiB"}
# It settles within some thousand operations.
SMALL_MACHINE = {"l1.size": "2KiB", "l2.size": "8KiB", "llc.size": "64KiB", "pub.size": "64KiB"}
SMALL_MACHINE |= {f"{kind}_cache.size": "4KiB" for kind in ("counter", "mac", "tree")}
SMALL_MACHINE |= {"workload.footprint": "1MiB"}
SHORT_OPTIONS = as_options(SHORT)
ENDLESS_OPTIONS = ["--workload=random", "--set=workload.operations=1000000000000"]
ENDLESS_OPTIONS += ["--set=workload.warmup=0"]

# Only the absence of SST skips these. An SST that the build failed to use makes them fail.
needs_sst = pytest.mark.skipif(not shutil.which("sst-config"), reason="SST is not installed")
ENGINES = ["embedded", pytest.param("sst", marks=needs_sst)]


def campaign(cases, every):
    """Like cases, of which `make test` runs one in so many, and `make test-long` the others."""
    return [
        pytest.param(case, marks=pytest.mark.long if at % every else ())
        for at, case in enumerate(cases)
    ]


def command(*words, **options):
    """Runs secnvm. With no option but `cwd`, that takes no new interpreter."""
    if options.keys() <= {"cwd"}:
        return _command_in_a_fork(*words, **options)
    options = {"capture_output": True, "text": True, "timeout": SECONDS_FOR_A_COMMAND} | options
    return subprocess.run([COMMAND, *words], check=False, **options)


def _command_in_a_fork(*words, cwd="."):
    """An interpreter's start is most of a short command's time."""

    def obey():
        os.chdir(cwd)
        tempfile.tempdir = None  # The test may have set TMPDIR.
        os.dup2(out.fileno(), 1)
        os.dup2(errors.fileno(), 2)
        sys.stdout, sys.stderr = out, errors
        sys.exit(main([os.fspath(word) for word in words]))

    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        process = multiprocessing.get_context("fork").Process(target=obey)
        process.start()
        try:
            process.join(SECONDS_FOR_A_COMMAND)
        finally:
            process.kill()
            process.join()
        out.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(words, process.exitcode, out.read(), errors.read())


def document(*words, **options):
    """What a command prints with --json. It must succeed, and keep standard error empty."""
    process = command(*words, "--json", **options)
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


def refusal(*words, **options):
    """The one line with which a command refuses bad input."""
    process = command(*words, **options)
    assert (process.returncode, process.stdout) == (2, "")
    [message] = process.stderr.splitlines()
    assert message.startswith("secnvm: ")
    return message


def without_host(result):
    return {name: value for name, value in result.items() if name != "host"}


def tables(out):
    """A sweep's two tables, byte for byte."""
    return [(out / name).read_bytes() for name in ("results.csv", "results.json")]
