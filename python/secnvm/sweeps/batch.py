"""Runs the jobs that a store lacks, each distinct one once, and gives back any job's result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from secnvm.configuration import plugins
from secnvm.configuration.config import Config
from secnvm.running.outcome import Outcome
from secnvm.running.results import Document, run_result
from secnvm.sweeps.grid import Grid
from secnvm.sweeps.identity import Identifier, Identity
from secnvm.sweeps.jobs import LENGTHS, RUN, Job, run_in
from secnvm.sweeps.progress import progress_bar
from secnvm.sweeps.store import Store
from secnvm.sweeps.tasks import Reply, Task, Workers
from secnvm.warming.epochs import AGE
from secnvm.warming.lengths import needs_a_walk, open_keys, shared

_SECONDS_BETWEEN_UPDATES = 0.5
_WHY_STALE = {
    "model": "from another build of the model",
    "inputs": "from input files that have changed since",
    "damaged": "damaged",
}
# The members of a run's result that depend on what things are called, and on no simulation.
_NAMING = (
    "scheme",
    "machine",
    "devices",
    "workload",
    "changed_policies",
    "traces",
    "config",
    "warnings",
)


@dataclass(frozen=True)
class Batch:
    """What run_grids() did. Results stay on disk until they are asked for."""

    ran: int
    reused: int
    stale: dict[str, int]  # How many stored results could not be used, by cause.
    _store: Store
    _identify: Identifier
    _errors: Mapping[Identity, str]
    _lengths: Mapping[int, Config]

    def error(self, job: Job) -> str | None:
        """Why the computer could not finish the job. The next sweep will try it again."""
        return self._errors.get(self._identify(_with(job, self._lengths)))

    def result(self, job: Job) -> Document | None:
        """What the API's function returns for this job, or None if there is an error."""
        job = _with(job, self._lengths)
        if (identity := self._identify(job)) in self._errors:
            return None
        record = self._store.load(identity)
        result: Document = record["result"]
        if record["asked_as"] != _asked_as(job):
            run, naming = run_in(result), _naming(job)
            own = [each for each in run["warnings"] if each not in record["preset_warnings"]]
            lengths = {key: run["config"][key] for key in open_keys(job.config)}
            run |= naming | {
                "warnings": naming["warnings"] + own,
                "config": naming["config"] | lengths,
            }
            result["scheme"] = naming["scheme"]
        return result

    @property
    def warnings(self) -> list[str]:
        return _stale_notes(self.stale)


def run_grids(grids: Sequence[Grid], store: Store, workers: Workers) -> Batch:
    identify = Identifier()
    lengths = _shared_lengths(grids, store, workers, identify)
    jobs = (_with(job, lengths) for grid in grids for job in grid.jobs)
    return replace(_run(jobs, store, workers, identify), _lengths=lengths)


def _shared_lengths(
    grids: Sequence[Grid], store: Store, workers: Workers, identify: Identifier
) -> dict[int, Config]:
    """By the id of each job that has to walk for them. They are stored like results."""

    def walks(job: Job) -> bool:
        return job.work == RUN and needs_a_walk(job.config)

    waiting = [grid for grid in grids if any(map(walks, grid.jobs))]
    asked = {
        id(job): replace(job, work=LENGTHS) for grid in waiting for job in filter(walks, grid.jobs)
    }
    error = _run(asked.values(), store, workers, identify).error
    # One that has failed will fail again as a run, and say why.
    lengths = {
        key: store.load(identify(job))["result"] for key, job in asked.items() if not error(job)
    }

    def share(jobs: Iterable[Job], *keys: Sequence[str]) -> None:
        known = [id(job) for job in jobs if id(job) in lengths]
        lengths.update(zip(known, shared([lengths[key] for key in known], *keys), strict=True))

    for grid in waiting:
        for peers in grid.peers():
            share(peers)
        # Times and counts are read along every axis.
        for workload in {run["workload"] for run in grid.labels}:
            runs = zip(grid.labels, grid.jobs, strict=True)
            jobs = (job for run, job in runs if run["workload"] == workload)
            share(jobs, ["workload.operations", AGE])
    return lengths


def _with(job: Job, lengths: Mapping[int, Config]) -> Job:
    return replace(job, changes=job.changes | lengths[id(job)]) if id(job) in lengths else job


def _run(jobs: Iterable[Job], store: Store, workers: Workers, identify: Identifier) -> Batch:
    wanted: dict[Identity, Job] = {}
    for job in jobs:
        wanted.setdefault(identify(job), job)
    missing, stale = _missing(wanted, store)

    errors = {}
    with progress_bar(len(missing), _stale_notes(stale)) as advance:
        for replies in _replies(missing, workers):
            for reply in replies:
                if reply.result is None:
                    errors[reply.identity] = reply.error or "the run gave no result"
                else:
                    store.save(reply.identity, _record(missing[reply.identity], reply.result))
            advance(replies)
    return Batch(len(missing), len(wanted) - len(missing), stale, store, identify, errors, {})


def _missing(
    wanted: Mapping[Identity, Job], store: Store
) -> tuple[dict[Identity, Job], dict[str, int]]:
    stored = store.identities()
    missing = {}
    stale = Counter(dict.fromkeys(_WHY_STALE, 0))
    for identity, job in wanted.items():
        alike = stored.get(identity.request, set())
        if identity in alike:
            if store.is_intact(identity):
                continue
            stale["damaged"] += 1
        elif older := [other for other in alike if other not in wanted]:
            stale["inputs" if any(o.model == identity.model for o in older) else "model"] += 1
        missing[identity] = job
    return missing, dict(stale)


def _stale_notes(stale: Mapping[str, int]) -> list[str]:
    return [
        f"{count:,} stored {'result was' if count == 1 else 'results were'} {_WHY_STALE[cause]}, "
        "and had to be run again"
        for cause, count in stale.items()
        if count
    ]


def _replies(jobs: Mapping[Identity, Job], workers: Workers) -> Iterator[list[Reply]]:
    """Often an empty list, so that the progress bar's clock keeps going."""
    tasks = (Task(identity, job, plugins.loaded()) for identity, job in jobs.items())
    task, awaited = next(tasks, None), len(jobs)
    while awaited:
        while task and workers.has_room(task):
            workers.start(task)
            task = next(tasks, None)
        replies = workers.collect(_SECONDS_BETWEEN_UPDATES)
        awaited -= len(replies)
        yield replies


def _record(job: Job, result: Document) -> Document:
    """Equal configurations share a result, so it notes what another name would change."""
    presets = _naming(job)["warnings"]
    return {"asked_as": _asked_as(job), "preset_warnings": presets, "result": result}


def _asked_as(job: Job) -> list[object]:
    scheme, machine, config = job.base.scheme_definition, job.base.machine_definition, job.config
    presets = [scheme.name, scheme.preset.settings, machine.name, machine.preset.caveat]
    program = [job.base.program.name, job.base.program.argument] if job.base.program else []
    devices = [device.document() for device in machine.devices]
    return [*presets, config["trace.files"], config["workload.graph"], *program, *devices]


def _naming(job: Job) -> Document:
    blank = run_result(job.plan(), job.engine, Outcome("stalled", "", {}, []), 0, 0)
    return {name: blank[name] for name in _NAMING}
