"""The runs of each stage, as a sweep's jobs, and what is read from their results."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from secnvm.configuration.definitions import Scheme
from secnvm.running.engine import choose_engine
from secnvm.running.plan import Plan, make_plan
from secnvm.running.results import Document, geometric_mean, pub_turnovers_in_warmup
from secnvm.surveys.conditions import HELD_EQUAL, MACHINE, Stage
from secnvm.surveys.entrants import Entrant
from secnvm.surveys.programs import Program
from secnvm.sweeps.batch import Batch, run_grids
from secnvm.sweeps.grid import Grid
from secnvm.sweeps.jobs import RUN, Job, Work, run_in
from secnvm.sweeps.store import Store
from secnvm.sweeps.tasks import Workers

RELATIVE = ("time", "writes", "wear")

Load = str | Program
Place = tuple[str, int]  # A workload's name, and a seed.


@dataclass(frozen=True)
class Reading:
    """What one run gives. Metadata that is left dirty is owed to the NVM, and counts as written."""

    time: float
    writes: int
    wear: int
    owed: int
    recovery_seconds: float | None
    pub_turnovers_in_warmup: float | None


@dataclass
class Trial:
    """One entrant's part in a stage. After a failure, it is incomplete."""

    readings: dict[Place, Reading] = field(default_factory=dict)
    failure: str | None = None


class Trials:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers = store, workers
        self._engine = choose_engine("embedded", 1, "builtin")
        self._plans: dict[tuple[str, int, Load], Plan] = {}
        self.ran = self.reused = 0
        self.warnings: list[str] = []

    def job(self, work: Work, entrant: Entrant, stage: Stage, load: Load, seed: int) -> Job:
        if (key := (entrant.scheme.name, id(stage), load)) not in self._plans:
            self._plans[key] = plan_for(entrant.scheme, stage, load)
        return Job(work, self._engine, self._plans[key], entrant.mix | {"seed": str(seed)})

    def run(self, jobs: Iterable[Job]) -> Batch:
        batch = run_grids([Grid([], [], {}, [], list(jobs))], self._store, self._workers)
        self.ran += batch.ran
        self.reused += batch.reused
        self.warnings += batch.warnings
        return batch

    def measure(
        self, entrants: Iterable[Entrant], stage: Stage, crash: Work, programs: Sequence[Program]
    ) -> dict[Entrant, Trial]:
        """A recording has no random choices left, so it runs once and stands for every seed."""
        jobs = {}
        for entrant in entrants:
            work = RUN if entrant.guarantees.contract == "none" else crash
            for seed in stage.seeds:
                for name in stage.workloads:
                    jobs[entrant, name, seed] = self.job(work, entrant, stage, name, seed)
                for each in programs:
                    jobs[entrant, each.name, seed] = self.job(RUN, entrant, stage, each, 1)
        batch = self.run(jobs.values())
        trials: dict[Entrant, Trial] = {}
        for (entrant, name, seed), job in jobs.items():
            trial, result = trials.setdefault(entrant, Trial()), batch.result(job)
            failure = fault_in(result) if result else batch.error(job)
            if result and not failure:
                trial.readings[name, seed] = _reading(result)
            elif not trial.failure:
                trial.failure = f"on {name}, {failure}"
        return trials


def plan_for(scheme: Scheme, stage: Stage, load: Load) -> Plan:
    settings = HELD_EQUAL | stage.settings
    if isinstance(load, str):
        return make_plan(scheme, MACHINE, load, (), settings)
    settings["trace.warmup"] = str(load.warmup)
    return make_plan(scheme, MACHINE, None, load.traces, settings)


def fault_in(result: Document) -> str | None:
    """A stall, a broken invariant, or a crash point that did not recover."""
    if lost := result.get("first_failure"):
        return f"it does not recover: {lost['reason']}; see `{lost['replay']}`"
    failure: str | None = run_in(result)["failure"]
    return failure


def _reading(result: Document) -> Reading:
    stats = run_in(result)["stats"]
    recovery = result.get("slowest_recovery")
    owed = stats["metadata_cache.dirty_at_end"]
    return Reading(
        time=stats["time_ns"],
        writes=stats["nvm.writes.total"] + owed,
        wear=stats["nvm.wear.max"],
        owed=owed,
        recovery_seconds=recovery["time_ns"] / 1e9 if recovery else None,
        pub_turnovers_in_warmup=pub_turnovers_in_warmup(stats),
    )


def ratios(trial: Trial, baseline: Trial, objective: str) -> dict[Place, float]:
    """A recording in which the baseline writes nothing has no ratio of writes."""
    return {
        place: getattr(reading, objective) / below
        for place, reading in trial.readings.items()
        if (below := getattr(baseline.readings[place], objective))
    }


def measured_scores(trial: Trial, baseline: Trial) -> dict[str, list[float]]:
    """For each seed: geometric means over the workloads, and the slowest recovery of any."""
    scores = {
        name: [geometric_mean(each) for each in _by_seed(ratios(trial, baseline, name))]
        for name in RELATIVE
    }
    readings = trial.readings.items()
    recoveries = {at: r.recovery_seconds for at, r in readings if r.recovery_seconds is not None}
    return scores | {"recovery_seconds": [max(each) for each in _by_seed(recoveries)]}


def _by_seed(values: Mapping[Place, float]) -> list[list[float]]:
    seeds = dict.fromkeys(seed for _, seed in values)
    return [[value for (_, its), value in values.items() if its == seed] for seed in seeds]
