"""`kill -9` of `secnvm record` leaves no process and no draft."""

import os
import select
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

import secnvm
from recorded import needs_recorder
from support import COMMAND

# A child, an orphan in a session of its own that ignores `kill`, and then the program's own end.
FAMILY = """
sleep 300 &
(setsid sh -c 'trap "" TERM; echo ready; exec sleep 300' &)
"""
PATIENCE_SECONDS = 60


def descendants(process):
    children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    found = [int(child) for child in children]
    for child in children:
        with suppress(OSError):  # The subshell may just have ended.
            found += descendants(child)
    return found


@needs_recorder
@pytest.mark.parametrize("ending", ["while :; do :; done", "wait", "exec sleep 300"])
def test_every_descendant_ends(tmp_path, ending):
    words = [COMMAND, "record", "--out=t", "--", "sh", "-c", FAMILY + ending]
    handles = []
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"ready\n"
            for descendant in descendants(process.pid):
                with suppress(ProcessLookupError):
                    handles.append(os.pidfd_open(descendant))
            process.kill()
            assert len(handles) >= 4
            assert all(select.select([each], [], [], PATIENCE_SECONDS)[0] for each in handles)
        finally:
            process.kill()
            for handle in handles:
                with suppress(ProcessLookupError):
                    signal.pidfd_send_signal(handle, signal.SIGKILL)
                os.close(handle)
    assert list(tmp_path.iterdir()) == []


@needs_recorder
def test_the_program_gets_the_callers_signal_mask(tmp_path):
    recorded = secnvm.record(["sh", "-c", "kill -TERM $$; exit 0"], out=tmp_path / "t")
    assert recorded["exit_status"] == 128 + signal.SIGTERM
