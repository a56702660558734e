"""`secnvm check`: holds a scheme to the guarantees that its policies declare."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from secnvm.config import Config, Settings
from secnvm.definitions import Machine, Named, Scheme
from secnvm.errors import InputError
from secnvm.examining import (
    FAILED,
    NOTHING_TESTED,
    ORDERLY_SHUTDOWN,
    PASSED,
    attack,
    crash,
    verdict_of,
)
from secnvm.guarantees import Guarantees, guarantees_of
from secnvm.laws import LAWS, Subject
from secnvm.plan import make_plan
from secnvm.presets import DEFAULT_MACHINE
from secnvm.results import Document, document
from secnvm.settings import chosen_settings

ADVICE, NOT_TRIED = "advice", "not tried"


@dataclass(frozen=True)
class _Bench:
    """A machine and a workload. Whatever it leaves open is strained as `crash` would."""

    name: str
    workload: str
    settings: Config
    points: int | None = None
    second_crash: str = "sample"
    attacked: bool = False


_ROOMY = dict.fromkeys(("counter_cache.size", "mac_cache.size", "tree_cache.size"), "16KiB")
_BENCHES = (
    _Bench("tiny caches", "hashmap", {"mac_cache.size": "1KiB"}, points=2500, attacked=True),
    # Blocks stay dirty until something other than the cache has them written.
    _Bench("roomy caches", "btree", _ROOMY | {"metadata_cache.size": "32KiB", "cores": "1"}),
    _Bench(
        "64 B, two channels, aged",
        "array",
        {"block_bytes": "64", "nvm.channels": "2", "counters.age": "1000"},
        points=600,
        attacked=True,
    ),
    # Few blocks, written again and again under a tree whose top is evicted too.
    _Bench(
        "one cache, short tree",
        "random",
        {"metadata_cache.unified": "true", "nvm.capacity": "8MiB", "tree.min_levels": "1"}
        | {"workload.footprint": "256KiB", "workload.operations": "300"},
        attacked=True,
    ),
    _Bench("every second crash", "queue", {"cores": "1"}, points=60, second_crash="all"),
)
_RESTARTS = 6
_LAWS_RUN = {"workload.operations": "100"}


def check(
    scheme: Named,
    *,
    machine: Named = DEFAULT_MACHINE,
    settings: Settings | None = None,
    stop_early: bool = False,
) -> Document:
    """Crashes and attacks a scheme on several strained machines, and tries the memory's laws.

    `holds` is whether it kept its guarantees. `stop_early` ends at a failure, and gives no advice.
    """
    scheme, machine, own = Scheme.of(scheme), Machine.of(machine), chosen_settings(settings)
    plan = make_plan(scheme, machine, None, (), own)
    plan.check()
    promised = guarantees_of(plan.config)

    rows: list[Document] = []
    fired: dict[str, bool] = {}
    for row in _trials(scheme, machine, own, promised):
        for name, did in row.pop("mechanisms").items():
            fired[name] = fired.get(name, False) or did
        rows.append(row)
        if stop_early and row["verdict"] == FAILED:
            break
    failed = any(row["verdict"] == FAILED for row in rows)
    tested = any(row["verdict"] == PASSED for row in rows)
    if not failed and not stop_early:
        rows += _advice(Subject(scheme, machine, "hashmap", _LAWS_RUN | own))
    untried = [name for name, did in sorted(fired.items()) if not did]
    return document(
        scheme=plan.scheme,
        machine=plan.machine,
        guarantees=promised._asdict(),
        verdict=verdict_of(failed, tested, untried),
        holds=tested and not failed,
        rows=rows,
        mechanisms=dict(sorted(fired.items())),
    )


def _trials(
    scheme: Scheme, machine: Machine, own: Config, promised: Guarantees
) -> Iterator[Document]:
    for bench in _BENCHES:
        # The user's keys win, and so do those that define the scheme.
        settings = {
            k: v for k, v in bench.settings.items() if k not in scheme.preset.settings
        } | own
        workload = None if "workload" in own or "trace.files" in own else bench.workload
        crashed = partial(crash, scheme, machine=machine, workload=workload, carry_on=_RESTARTS)
        where = f"{own.get('workload', bench.workload)}, {bench.name}"
        if promised.contract == "none":
            shutdown = partial(crashed, settings=settings | ORDERLY_SHUTDOWN, at="last")
            yield _row("shutdown", where, shutdown, _of_crashes)
        else:
            crashes = partial(
                crashed, settings=settings, points=bench.points, second_crash=bench.second_crash
            )
            yield _row("crashes", where, crashes, _of_crashes)
        if bench.attacked and promised.protection != "nothing":
            attacks = partial(attack, scheme, machine=machine, workload=workload, settings=settings)
            yield _row("attacks", where, attacks, partial(_of_attacks, promised))


# How many were tried, and if one failed, why and how to see it again.
_Reading = tuple[int, str | None, str | None]


def _row(
    test: str, where: str, trial: Callable[[], Document], read: Callable[[Document], _Reading]
) -> Document:
    row: Document = {"test": test, "on": where, "tried": 0, "replay": None, "mechanisms": {}}
    try:
        found = trial()
    except InputError as error:  # A scheme may refuse one of the machines.
        return row | {"verdict": NOT_TRIED, "reason": str(error)}
    except RuntimeError as error:  # A policy has broken its header's contract.
        return row | {"verdict": FAILED, "reason": str(error)}
    tried, reason, replay = read(found)
    reason = reason or found["run"]["failure"]
    # An attack that the scheme never promised to stop fails `attack`, but not this.
    verdict = FAILED if reason else NOT_TRIED if found["verdict"] == NOTHING_TESTED else PASSED
    return row | {
        "tried": tried,
        "verdict": verdict,
        "reason": reason,
        "replay": (replay or found["replay"]) if reason else None,
        "mechanisms": found["mechanisms"],
    }


def _of_crashes(found: Document) -> _Reading:
    failure = found["first_failure"]
    if not failure:
        return found["points"], None, None
    return found["points"], f"at point {failure['point']}, {failure['reason']}", failure["replay"]


def _of_attacks(promised: Guarantees, found: Document) -> _Reading:
    owed = [row for row in found["attacks"] if not promised.may_miss(row["kind"])]
    missed = [
        f"{row['kind']} of {row['target']} while {row['when']}" for row in owed if row["missed"]
    ]
    reasons = [f"wrong data was accepted after a {', a '.join(missed)}"] if missed else []
    reasons += [found["leak"]] if found["leak"] else []
    reasons += ["a point did not recover, even without tampering"] if found["failures"] else []
    # Listening for a pad that repeats is one try.
    return 1 + sum(row["tried"] for row in owed), "; ".join(reasons) or None, None


def _advice(subject: Subject) -> Iterator[Document]:
    for name, law in LAWS.items():
        row: Document = {"test": "law", "on": name, "tried": 0, "reason": None, "replay": None}
        try:
            findings = list(law(subject))
        except InputError as error:  # A smaller queue may not hold the scheme's commits.
            yield row | {"verdict": NOT_TRIED, "reason": str(error)}
            continue
        broken = [f"{each.excess:.1%} with {each.compared}" for each in findings if not each.holds]
        verdict = ADVICE if broken else PASSED if findings else NOT_TRIED
        reason = (
            f"on {subject.workload} it is out by {', and by '.join(broken)}" if broken else None
        )
        yield row | {"tried": len(findings), "verdict": verdict, "reason": reason}
