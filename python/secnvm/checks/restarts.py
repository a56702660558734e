"""Starts a recovered machine, gives it the rest of the run, and crashes it once more."""

import os

from secnvm import _native
from secnvm.checks.recording import Recording
from secnvm.running.plan import RECORD_KEYS
from secnvm.running.results import Document, failure_of


def carry_on(recording: Recording, explorer: _native.Explorer) -> Document | None:
    """Gives the failure, if there is one."""
    names = {
        key: str(recording.folder / f"{key}-of-restart-by-{os.getpid()}")
        for key in ("boot.journal", *RECORD_KEYS)
    }
    explorer.write_recovered_journals(names["boot.journal"])
    settings = names | {"audit.resume_ps": str(explorer.next_instant_ps)}
    for channel in range(recording.channels):
        if reason := failure_of(recording.audit(channel, settings)):
            return _failure(f"after recovery, {reason}", channel)
    if recording.plan.contract == "none":
        return None

    # What the restart took over wrongly may show only in the next recovery.
    again = _native.Explorer(_native.WatchedSettings(recording.plan.config | names), 0)
    for point in (min(1, again.commits), again.commits // 2 + 1, again.commits):
        again.advance_to(min(point, again.commits))
        if not again.inside_epoch and (failure := again.crash(0).failure):
            return _failure(
                f"after a restart and a second crash, {failure['reason']}", failure["channel"]
            )
    return None


def _failure(reason: str, channel: int) -> Document:
    return {
        "check": "carry-on",
        "reason": reason,
        "channel": channel,
        "block": None,
        "symptoms": [],
        "stale": [],
        "second_crash": None,
    }
