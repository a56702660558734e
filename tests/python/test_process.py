"""How the command behaves as a process: exit statuses, signals, pipes and terminals."""

import dataclasses
import fcntl
import json
import os
import pty
import signal
import struct
import subprocess
import termios
from pathlib import Path

import pytest

from secnvm.cli.main import main
from secnvm.running.engine import Engine
from support import COMMAND, ENDLESS_OPTIONS, SHORT_OPTIONS


def spoil_outcomes(monkeypatch, change):
    """A healthy model never fails, so failures are put in behind it."""
    simulate = Engine.simulate

    def spoiled(*arguments):
        outcome, peak_bytes = simulate(*arguments)
        return dataclasses.replace(outcome, **change(outcome)), peak_bytes

    monkeypatch.setattr(Engine, "simulate", spoiled)


@pytest.mark.parametrize("name", ["integrity.failures", "pad.reuses", "core.wrong_values"])
def test_a_fault_in_the_simulated_memory_exits_1(monkeypatch, capsys, name):
    spoil_outcomes(monkeypatch, lambda outcome: {"stats": outcome.stats | {name: 3}})
    assert main(["run", "--scheme=thoth", "--json", *SHORT_OPTIONS]) == 1
    assert f"{name} is 3" in json.loads(capsys.readouterr().out)["failure"]


@pytest.mark.parametrize("name", ["run", "compare"])
def test_a_stall_exits_1_and_says_who_waits(monkeypatch, capsys, name):
    spoil_outcomes(monkeypatch, lambda _: {"status": "stalled", "message": "stalled\n  A waits"})
    assert main([name, "--scheme=thoth", *SHORT_OPTIONS]) == 1
    printed = capsys.readouterr()
    assert "failed: stalled\n  A waits" in printed.err
    assert "failed" in printed.out
    assert "1.00x" not in printed.out


def test_a_broken_invariant_is_not_blamed_on_the_scheme(monkeypatch, capsys):
    def break_down(*_):
        raise RuntimeError("invariant broken")

    monkeypatch.setattr(Engine, "simulate", break_down)
    assert main(["run", "--scheme=thoth", *SHORT_OPTIONS]) == 3
    assert capsys.readouterr() == ("", "secnvm: invariant broken\n")


def test_a_terminal_sees_progress_and_ctrl_c_ends_the_run_quietly():
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    process = subprocess.Popen(
        [COMMAND, "run", "--scheme=thoth", *ENDLESS_OPTIONS],
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    try:
        shown = b""
        while b"ms simulated" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        while b"secnvm: interrupted" not in shown:
            shown += os.read(screen, 1024)
        assert process.wait(timeout=60) == 130
        assert b"Traceback" not in shown
    finally:
        process.kill()
        process.wait()
        os.close(screen)


def test_a_closed_pipe_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    process = subprocess.run([COMMAND, "schemes"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.returncode, process.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("w") as full:
        process = subprocess.run([COMMAND, "schemes"], stdout=full, stderr=subprocess.PIPE)
    assert (process.returncode, len(process.stderr.splitlines())) == (3, 1)
