"""What the crash explorer and the attacker really find, on a cramped machine."""

from collections.abc import Iterable, Sequence

from secnvm.configuration.guarantees import Guarantees
from secnvm.running.results import Document
from secnvm.surveys.conditions import Scale
from secnvm.surveys.entrants import Entrant
from secnvm.surveys.trials import Trials, fault_in
from secnvm.sweeps.jobs import Work, choose_work

_ANYWHERE = choose_work("crash", anywhere=True)
_COVERED = choose_work("crash")
_OUTCOMES = ("tried", "detected", "harmless", "missed")


def stress(entrants: Iterable[Entrant], scale: Scale, trials: Trials) -> dict[Entrant, Document]:
    """For each: "failure" if it breaks a promise, and otherwise "crashes" and "attacks" too."""
    stage = scale.stress
    jobs = {
        entrant: {
            name: [
                trials.job(work, entrant, stage, workload, seed)
                for workload in stage.workloads
                for seed in stage.seeds
            ]
            for name, work in _works(entrant.guarantees.contract, scale.tries).items()
        }
        for entrant in entrants
    }
    batch = trials.run(job for its in jobs.values() for each in its.values() for job in each)
    findings = {}
    for entrant, its in jobs.items():
        errors = [error for each in its.values() for job in each if (error := batch.error(job))]
        results = {name: [batch.result(job) or {} for job in each] for name, each in its.items()}
        findings[entrant] = (
            {"failure": errors[0]} if errors else judge(entrant.guarantees, **results)
        )
    return findings


def _works(contract: str, tries: int) -> dict[str, Work]:
    works = {"anywhere": _ANYWHERE, "attacked": choose_work("attack", tries=tries)}
    return works | ({"covered": _COVERED} if contract == "epoch" else {})


def judge(
    promised: Guarantees,
    anywhere: Sequence[Document],
    attacked: Sequence[Document],
    covered: Sequence[Document] = (),
) -> Document:
    """From the results of crashes at all points, of attacks, and of crashes between epochs."""
    failures = sum(result["failures"] for result in anywhere)
    between_epochs = covered and not any(result["failures"] for result in covered)
    found = "any-instant" if not failures else "epoch" if between_epochs else "none"
    held_to = {"any-instant": anywhere, "epoch": covered, "none": []}[promised.contract]
    faults = [fault_in(result) for result in (*held_to, *attacked)]
    rows = [row for result in attacked for row in result["attacks"]]
    faults += [
        f"it misses a {row['kind']} of {row['target']} while {row['when']}"
        for row in rows
        if row["missed"] and not promised.may_miss(row["kind"])
    ]
    return {
        "failure": next(filter(None, faults), None),
        "crashes": {
            "found": found,
            "points": sum(result["points"] for result in anywhere),
            "failures": failures,
        },
        "attacks": {name: sum(row[name] for row in rows) for name in _OUTCOMES},
    }
