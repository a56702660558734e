"""`check` catches seeded faults. experiments/seeded_faults.py tries them all, on five seeds."""

import subprocess
import sys

import pytest

from support import ROOT

pytestmark = pytest.mark.long

# One for each way in which a check can fail, or mechanism that it must reach.
FAULTS = {
    "macs-never-logged": "crashes",  # The PUB turns over.
    "loses-evicted-nodes": "crashes",
    "skips-zero-minors": "crashes",  # A counter overflows.
    "trial-erases-first": "crashes",  # Power fails again in recovery.
    "table-resumes-full": "crashes",  # The machine carries on.
    "node-minor-wraps": "shutdown",
    "forgets-its-count": "warm-up",
    "pad-ignores-counter": "attacks",
    "trusts-zeros": "attacks",
}
SOUND = "sound-thoth"


@pytest.fixture(scope="module")
def rows():
    """The words of each scheme's row. A process of its own keeps the plug-in out of pytest's."""
    script = ROOT / "experiments" / "seeded_faults.py"
    command = [sys.executable, script, *FAULTS, SOUND, "--seeds=1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.stdout, done.stderr
    return {name: words for name, _base, *words in map(str.split, done.stdout.splitlines())}


@pytest.mark.parametrize(("fault", "test"), FAULTS.items())
def test_a_fault_is_caught(rows, fault, test):
    assert rows[fault][:2] == ["1/1", test]


def test_wrappers_with_no_fault_pass(rows):
    assert rows[SOUND] == ["0/1", "1"]
