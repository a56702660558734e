"""A grid's results as tidy rows: one for each run, with nothing that depends on the host."""

from secnvm.catalog import STATISTICS
from secnvm.results import Document
from secnvm.sweeps.batch import Batch
from secnvm.sweeps.grid import Grid
from secnvm.sweeps.jobs import Job, run_in

_FINDINGS = {
    "run": (),
    "crash": ("points", "failures"),
    "attack": ("tried", "detected", "harmless", "missed"),
}


def tidy_rows(grid: Grid, batch: Batch) -> list[Document]:
    """The labels, `failure`, `warnings`, and each statistic, which is None if the run failed."""
    return [labels | _cells(job, batch) for labels, job in zip(grid.labels, grid.jobs, strict=True)]


def _cells(job: Job, batch: Batch) -> Document:
    kind = job.work.kind
    numbers: Document = dict.fromkeys(
        [*(f"{kind}.{name}" for name in _FINDINGS[kind]), *STATISTICS]
    )
    if (result := batch.result(job)) is None:
        return {"failure": batch.error(job), "warnings": [], **numbers}
    run = run_in(result)
    if not run["failure"]:
        numbers |= {name: run["stats"][name] for name in STATISTICS}
        for name in _FINDINGS[kind]:
            numbers[f"{kind}.{name}"] = sum(each[name] for each in result.get("attacks", [result]))
    warnings = list(dict.fromkeys(run["warnings"] + result["warnings"]))
    return {"failure": run["failure"], "warnings": warnings, **numbers}
