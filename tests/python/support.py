"""What the tests share: the installed command, and settings for a short run."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import secnvm

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("secnvm")

SCHEMES = [scheme["name"] for scheme in secnvm.schemes()["schemes"]]
TRANSACTIONS = ["array", "queue", "btree", "hashmap", "rbtree", "ctree"]
KINDS = ["data", "counter", "mac", "tree", "pub", "shadow"]

SHORT = {"workload.operations": 20, "workload.footprint": "1MiB"}
SHORT_OPTIONS = [f"--set={key}={value}" for key, value in SHORT.items()]
ENDLESS_OPTIONS = ["--workload=random", "--set=workload.operations=1000000000000"]

# Only the absence of SST skips these. An SST that the build failed to use makes them fail.
needs_sst = pytest.mark.skipif(not shutil.which("sst-config"), reason="SST is not installed")
ENGINES = ["embedded", pytest.param("sst", marks=needs_sst)]


def command(*words, **options):
    return subprocess.run(
        [COMMAND, *words], capture_output=True, text=True, timeout=300, check=False, **options
    )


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
