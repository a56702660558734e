"""A grid's results as tidy rows: one for each run, with nothing that depends on the computer."""

from secnvm.configuration.catalog import STATISTICS
from secnvm.configuration.guarantees import guarantees_of
from secnvm.running.results import RECOVERY_COSTS, Document, crash_numbers, crash_warnings
from secnvm.sweeps.batch import Batch
from secnvm.sweeps.grid import Grid
from secnvm.sweeps.jobs import Job, run_in

_OUTCOMES = ("tried", "detected", "harmless", "missed")
_FINDINGS = {
    "run": (),
    "crash": ("crash.points", "crash.failures", *RECOVERY_COSTS),
    "attack": tuple(f"attack.{name}" for name in _OUTCOMES),
}


def tidy_rows(grid: Grid, batch: Batch) -> list[Document]:
    """The labels, `failure`, `warnings`, the guarantees, and numbers (None if the run failed)."""
    return [labels | _cells(job, batch) for labels, job in zip(grid.labels, grid.jobs, strict=True)]


def _cells(job: Job, batch: Batch) -> Document:
    result = batch.result(job)
    promised = run_in(result)["guarantees"] if result else guarantees_of(job.config)._asdict()
    cells = {f"guarantees.{name}": value for name, value in promised.items()}
    cells |= dict.fromkeys([*_FINDINGS[job.work.kind], *STATISTICS])
    if result is None:
        return {"failure": batch.error(job), "warnings": [], **cells}
    run = run_in(result)
    warnings = run["warnings"] + result["warnings"]
    if not run["failure"]:
        cells |= {name: run["stats"][name] for name in STATISTICS}
        if job.work.kind == "crash":
            cells |= crash_numbers(result)
            warnings += crash_warnings(result)
        if job.work.kind == "attack":
            for name in _OUTCOMES:
                cells[f"attack.{name}"] = sum(each[name] for each in result["attacks"])
    return {"failure": run["failure"], "warnings": list(dict.fromkeys(warnings)), **cells}
