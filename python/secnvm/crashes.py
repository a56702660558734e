"""Crashes a recorded run at chosen points, recovers each time, and gathers the verdicts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from secnvm import _native
from secnvm.errors import InputError, known_name, quoted, require_count
from secnvm.progress import counted
from secnvm.recording import Recording
from secnvm.replays import replay_command
from secnvm.results import Document, failure_of

SECOND_CRASHES = ("none", "sample", "all")


@dataclass(frozen=True)
class Exploration:
    """The options of `secnvm crash`, checked before the run starts."""

    points: int | None
    at: int | str | None
    anywhere: bool
    second_crash: str
    carry_on: int

    def __post_init__(self) -> None:
        known_name("second crash", self.second_crash, SECOND_CRASHES)
        require_count("carry-on", self.carry_on, 0)
        if self.points is not None:
            require_count("points", self.points, 1)
        if self.at is None:
            return
        if self.points is not None:
            raise InputError("give a number of points or one point to crash at, not both")
        if self.at != "last" and not (isinstance(self.at, int) and self.at >= 0):
            raise InputError(f"at = {quoted(str(self.at))}: expected a point from 0 up, or 'last'")


def explore(recording: Recording, options: Exploration) -> Document:
    start = time.perf_counter()
    explorer = recording.explorer()
    points = _chosen_points(recording, options, explorer.commits)
    restarts = set(Random(recording.seed).sample(points, min(options.carry_on, len(points))))
    second_crash = SECOND_CRASHES.index(options.second_crash.strip().lower())

    tally = dict.fromkeys(("failures", "second_crashes", "carried_on"), 0)
    first_failure = slowest = None
    for point in counted(points, "crash points"):
        explorer.advance_to(point)
        verdict = explorer.crash(second_crash)
        tally["second_crashes"] += verdict.second_crashes
        failure = verdict.failure
        if not failure and point in restarts:
            tally["carried_on"] += 1
            failure = _carry_on(recording, explorer)
        if failure:
            tally["failures"] += 1
            first_failure = first_failure or _describe(failure, point, explorer, recording)
        elif not slowest or verdict.recovery_seconds * 1e9 > slowest["time_ns"]:
            slowest = {"point": point, "time_ns": verdict.recovery_seconds * 1e9}
            slowest |= verdict.recovery_cost
    return {
        "commits": explorer.commits,
        "points": len(points),
        **tally,
        "last_point_ps": explorer.instant_ps,
        "first_failure": first_failure,
        "slowest_recovery": slowest,
        "replay": replay_command("crash", recording),
        "warnings": _warnings(recording, explorer.commits),
        "host": {"seconds": time.perf_counter() - start},
    }


def _chosen_points(recording: Recording, options: Exploration, commits: int) -> Sequence[int]:
    if options.at is not None:
        point = options.at if isinstance(options.at, int) else commits
        if point > commits:
            raise InputError(f"at = {point}: this run's points are 0 to {commits}")
        return [point]
    points = range(commits + 1) if options.anywhere else recording.covered_points()
    if options.points is None or options.points >= len(points):
        return points
    return sorted(Random(recording.seed).sample(points, options.points))


def _carry_on(recording: Recording, explorer: _native.Explorer) -> Document | None:
    """Starts each channel from its recovered state, and gives it the rest of the run."""
    journal = str(recording.folder / "recovered")
    explorer.write_recovered_journals(journal)
    settings = {"boot.journal": journal, "audit.resume_ps": str(explorer.next_instant_ps)}
    for channel in range(recording.channels):
        if reason := failure_of(recording.audit(channel, settings)):
            return {
                "check": "carry-on",
                "reason": f"after recovery, {reason}",
                "channel": channel,
                "block": None,
                "symptoms": [],
                "stale": [],
                "second_crash": None,
            }
    return None


def _describe(
    failure: Document, point: int, explorer: _native.Explorer, recording: Recording
) -> Document:
    return {
        "point": point,
        "instant_ns": explorer.instant_ps / 1000,
        **failure,
        "last_commits": explorer.last_commits,
        "replay": replay_command("crash", recording, "--second-crash=all", f"--at={point}"),
    }


def _warnings(recording: Recording, commits: int) -> list[str]:
    stats = recording.result["stats"]
    if commits == 0:
        return ["no write reached memory, so there was nothing that a crash could lose"]
    if stats["pub.blocks_per_turnover"] and stats["pub.turnovers"] < 1:
        return [
            "the configured PUB has not turned over, so recovery is billed the most that an entry "
            "can cost for each that it started with"
        ]
    return []
