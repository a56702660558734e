"""A grid's results as tidy rows: one for each run, with nothing that depends on the computer.

The columns are scheme, workload, seed, each varied key, failure, warnings, guarantees.NAME, each
statistic, steady, drift, warmup.operations, and NAME.low and NAME.high for each interval.

Crash runs add crash.points, crash.failures, and the slowest recovery's recovery.time_ns,
recovery.reads.total and recovery.writes.total, which are empty if a point failed or the contract
is none. Under eADR they add the time_ns, writes and energy_nj of worst_drain and full_drain.
Attacks add attack.tried, .detected, .harmless and .missed. `failure` is about the run alone: a
failed point is under first_failure in the stored result, with a command that replays it.
"""

from secnvm.configuration.catalog import ENERGY, STATISTICS
from secnvm.configuration.guarantees import guarantees_of
from secnvm.running.intervals import ENDS, names_with_intervals
from secnvm.running.results import (
    DRAIN_COSTS,
    RECOVERY_COSTS,
    Document,
    crash_numbers,
    crash_warnings,
)
from secnvm.sweeps.batch import Batch
from secnvm.sweeps.grid import Grid
from secnvm.sweeps.jobs import Job, run_in

_OUTCOMES = ("tried", "detected", "harmless", "missed")
_PAIRED = ("placement", "operations", "time_ns", "nvm.writes.total", ENERGY)
_FINDINGS = {
    "run": (),
    "crash": ("crash.points", "crash.failures", *RECOVERY_COSTS, *DRAIN_COSTS),
    "attack": tuple(f"attack.{name}" for name in _OUTCOMES),
}


def tidy_rows(grid: Grid, batch: Batch) -> list[Document]:
    """The labels, `failure`, `warnings`, the guarantees, and numbers (None if the run failed)."""
    return [labels | _cells(job, batch) for labels, job in zip(grid.labels, grid.jobs, strict=True)]


def paired_batches(grid: Grid, batch: Batch) -> list[Document | None]:
    """For each row, as much of its run's `batches` as a ratio's interval needs."""
    found = (result and run_in(result).get("batches") for result in map(batch.result, grid.jobs))
    return [{name: its[name] for name in _PAIRED if name in its} if its else None for its in found]


def _certainty(run: Document) -> Document:
    intervals = run.get("intervals", {})
    cells = {
        "steady": run.get("steady"),
        "drift": [each["text"] for each in run.get("drift", [])],
        "warmup.operations": run.get("warmup", {}).get("operations"),
    }
    for name in names_with_intervals():
        values = intervals.get(name) or [None, None]
        cells |= {f"{name}.{end}": value for end, value in zip(ENDS, values, strict=True)}
    return cells


def _drain_numbers(crashes: Document) -> Document:
    """Under eADR. A drain that lost data would look the cheapest, so it has none."""
    cells = {}
    for name, (member, cost) in DRAIN_COSTS.items():
        if (drain := crashes.get(member)) and not crashes["failures"]:
            cells[name] = drain[cost]["total"] if cost == "writes" else drain[cost]
    return cells


def _cells(job: Job, batch: Batch) -> Document:
    result = batch.result(job)
    promised = run_in(result)["guarantees"] if result else guarantees_of(job.config)._asdict()
    cells = {f"guarantees.{name}": value for name, value in promised.items()}
    cells |= dict.fromkeys([*_FINDINGS[job.work.kind], *STATISTICS]) | _certainty({})
    if result is None:
        return {"failure": batch.error(job), "warnings": [], **cells}
    run = run_in(result)
    warnings = run["warnings"] + result["warnings"]
    if not run["failure"]:
        cells |= {name: run["stats"][name] for name in STATISTICS} | _certainty(run)
        if job.work.kind == "crash":
            cells |= crash_numbers(result) | _drain_numbers(result)
            warnings += crash_warnings(result)
        if job.work.kind == "attack":
            for name in _OUTCOMES:
                cells[f"attack.{name}"] = sum(each[name] for each in result["attacks"])
    return {"failure": run["failure"], "warnings": list(dict.fromkeys(warnings)), **cells}
