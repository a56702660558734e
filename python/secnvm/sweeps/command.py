"""`secnvm sweep`: one grid, from its description to its tables.

Its document is that of results.json (table.py), and also has: ran and reused, which count distinct
runs; stale, which counts stored results that could not be used, by model, inputs or damaged;
failures, the number of failed rows, and failed, each distinct reason; warnings; files; and plots.

A simulated system that fails is stored like any result. A run that breaks down or is killed is
tried again by the next sweep. One sweep uses a folder at a time.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from secnvm.errors import InputError
from secnvm.pictures.plot import plot, prepare_folder
from secnvm.running.results import Document, unlike_queues, unread_warnings
from secnvm.running.run_files import input_files
from secnvm.sweeps.batch import run_grids
from secnvm.sweeps.grid import Description, Grid, Labels, described, make_grid
from secnvm.sweeps.rows import paired_batches, tidy_rows
from secnvm.sweeps.store import open_store
from secnvm.sweeps.table import save_tables, table_of
from secnvm.sweeps.tasks import Workers
from secnvm.sweeps.workers import with_workers
from secnvm.system.replacing import Roles, sparing

_PLOTS = "plots"


def sweep(
    grid: Description, out: str | os.PathLike[str], *, jobs: int | None = None, plots: bool = False
) -> Document | None:
    """Runs what the folder `out` lacks of a grid, and writes results.csv and results.json there.

    `grid` is a TOML file, or a mapping with the same members. `jobs` is the number of workers.
    With `plots`, `secnvm.plot` then draws the results into its folder plots/.
    Under mpirun, the first rank gets the document and the others get None.
    """
    document = with_workers(lambda workers: _sweep(grid, out, workers, plots), jobs)
    if document and plots:
        try:
            document["plots"] = plot(document, Path(out, _PLOTS))
        except InputError as error:
            raise InputError(f"the tables are written, but cannot be drawn: {error}") from None
    return document


def _sweep(
    description: Description, out: str | os.PathLike[str], workers: Workers, plots: bool
) -> Document:
    grid = make_grid(description)
    inputs = _inputs(description, grid)
    with sparing(inputs), open_store(out) as store:
        if plots:
            prepare_folder(Path(out, _PLOTS), inputs)
        batch = run_grids([grid], store, workers)
        rows = tidy_rows(grid, batch)
        chosen = {key for job in grid.jobs for key in job.changes}
        unread = unread_warnings(chosen, map(batch.result, grid.jobs))
        table = table_of(grid, rows, paired_batches(grid, batch), _unfair(grid))
        files = save_tables(table, store)
    warnings = _each_once(grid.labels, (row["warnings"] for row in rows))
    failed = _each_once(grid.labels, ([row["failure"]] if row["failure"] else [] for row in rows))
    return table | {
        "files": files,
        "ran": batch.ran,
        "reused": batch.reused,
        "stale": batch.stale,
        "failures": sum(bool(row["failure"]) for row in rows),
        "failed": failed,
        "warnings": batch.warnings + table["caveats"] + unread + warnings,
    }


def _inputs(description: Description, grid: Grid) -> Roles:
    files = {} if isinstance(description, Mapping) else {os.fspath(description): "the sweep file"}
    for job in grid.jobs:
        files |= {**job.base.inputs, **input_files(job.changes)}
    return files


def _each_once(labels: Sequence[Labels], messages: Iterable[Sequence[str]]) -> list[str]:
    """Each distinct message, with the runs that it concerns."""
    concerned = defaultdict(list)
    for run, its_messages in zip(labels, messages, strict=True):
        for message in its_messages:
            concerned[message].append(run)
    return [f"{message} ({_scope(runs, len(labels))})" for message, runs in concerned.items()]


def _scope(runs: Sequence[Labels], total: int) -> str:
    if len(runs) == 1:
        return described(runs[0])
    return (
        "every run" if len(runs) == total else f"{len(runs):,} runs, such as {described(runs[0])}"
    )


def _unfair(grid: Grid) -> list[str]:
    """What `compare` would say of runs that differ in their scheme alone, each thing once."""
    caveats = (unlike_queues([{"config": j.config} for j in jobs]) for jobs in grid.peers())
    return list(dict.fromkeys(chain.from_iterable(caveats)))
