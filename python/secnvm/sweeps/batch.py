"""Runs the jobs that a store lacks, each distinct one once, and gives back any job's result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from secnvm.configuration import plugins
from secnvm.running.outcome import Outcome
from secnvm.running.results import Document, run_result
from secnvm.sweeps.grid import Grid
from secnvm.sweeps.identity import Identifier, Identity
from secnvm.sweeps.jobs import Job, run_in
from secnvm.sweeps.progress import progress_bar
from secnvm.sweeps.store import Store
from secnvm.sweeps.tasks import Reply, Task, Workers

_SECONDS_BETWEEN_UPDATES = 0.5
_WHY_STALE = {
    "model": "from another build of the model",
    "inputs": "from input files that have changed since",
    "damaged": "damaged",
}
# The members of a run's result that depend on what things are called, and on no simulation.
_NAMING = ("scheme", "machine", "changed_policies", "traces", "config", "warnings")


@dataclass(frozen=True)
class Batch:
    """What run_grids() did. Results stay on disk until they are asked for."""

    ran: int
    reused: int
    stale: dict[str, int]  # How many stored results could not be used, by cause.
    _store: Store
    _identify: Identifier
    _errors: Mapping[Identity, str]

    def error(self, job: Job) -> str | None:
        """Why the computer could not finish the job. The next sweep will try it again."""
        return self._errors.get(self._identify(job))

    def result(self, job: Job) -> Document | None:
        """What the API's function returns for this job, or None if there is an error."""
        if (identity := self._identify(job)) in self._errors:
            return None
        record = self._store.load(identity)
        result: Document = record["result"]
        if record["asked_as"] != _asked_as(job):
            run, naming = run_in(result), _naming(job)
            own = [each for each in run["warnings"] if each not in record["preset_warnings"]]
            run |= naming | {"warnings": naming["warnings"] + own}
            result["scheme"] = naming["scheme"]
        return result

    @property
    def warnings(self) -> list[str]:
        return _stale_notes(self.stale)


def run_grids(grids: Iterable[Grid], store: Store, workers: Workers) -> Batch:
    identify = Identifier()
    wanted: dict[Identity, Job] = {}
    for job in (job for grid in grids for job in grid.jobs):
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
    return Batch(len(missing), len(wanted) - len(missing), stale, store, identify, errors)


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
    return [*presets, config["trace.files"], config["workload.graph"]]


def _naming(job: Job) -> Document:
    blank = run_result(job.plan(), job.engine, Outcome("stalled", "", {}, []), 0, 0)
    return {name: blank[name] for name in _NAMING}
