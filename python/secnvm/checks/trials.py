"""Crashes and attacks a scheme on a strained machine, and holds it to its guarantees."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from secnvm.checks.attacks import attacks_tried
from secnvm.checks.examining import (
    FAILED,
    NOTHING_TESTED,
    ORDERLY_SHUTDOWN,
    PASSED,
    attack,
    crash,
)
from secnvm.checks.replays import command_for
from secnvm.checks.straining import AGED
from secnvm.configuration.channels import channels_keys
from secnvm.configuration.config import Config
from secnvm.configuration.definitions import Machine, Scheme
from secnvm.configuration.guarantees import Guarantees, guarantees_of
from secnvm.configuration.settings import chosen_settings
from secnvm.errors import InputError
from secnvm.running.plan import make_plan
from secnvm.running.results import Document
from secnvm.system.processes import in_a_child
from secnvm.warming.comparison import compare_with_detail

NOT_TRIED = "not tried"


@dataclass(frozen=True)
class Bench:
    """A machine and a workload. Whatever it leaves open is strained as `crash` would."""

    name: str
    workload: str
    settings: Config
    points: int | None = None
    second_crash: str = "sample"
    attacked: bool = False


_ROOMY = dict.fromkeys(("counter_cache.size", "mac_cache.size", "tree_cache.size"), "16KiB")
_ONE_CORE_64 = {"cores": "1", "block_bytes": "64"}
# The quick ones come first, for those who stop early.
BENCHES = (
    # Writes of one block follow each other, and merge in a combining buffer of several blocks.
    Bench(
        "one hot page",
        "random",
        _ONE_CORE_64
        | {"workload.footprint": "4KiB", "workload.store_share": "100%"}
        | {"workload.operations": "300", "wpq.entries": "32"},
    ),
    # Blocks stay dirty until something other than the cache has them written.
    Bench("roomy caches", "btree", _ROOMY | {"metadata_cache.size": "32KiB", "cores": "1"}),
    Bench("every second crash", "queue", {"cores": "1"}, points=60, second_crash="all"),
    # An old block's minor counter soon comes round again.
    Bench(
        "1-bit minors",
        "random",
        _ONE_CORE_64 | {"counters.minor_bits": "1", "workload.footprint": "16KiB"},
        points=300,
        attacked=True,
    ),
    # Few blocks, written again and again under a tree whose top is evicted too.
    Bench(
        "one cache, short tree",
        "random",
        {"metadata_cache.unified": "true", "nvm.capacity": "8MiB", "tree.min_levels": "1"}
        | {"workload.footprint": "256KiB", "workload.operations": "300"},
        attacked=True,
    ),
    Bench("tiny caches", "hashmap", {"mac_cache.size": "1KiB"}, points=2500, attacked=True),
    Bench(
        "two channels, aged",
        "array",
        {"block_bytes": "64", "nvm.channels": "2"} | AGED,
        points=600,
        attacked=True,
    ),
    # Many counter blocks turn dirty, and then clean, and then leave.
    Bench(
        "large items, aged",
        "array",
        _ONE_CORE_64
        | {"workload.transaction_size": "1KiB"}
        | AGED
        | {"workload.operations": "200", "workload.warmup": "0"}
        | {"counter_cache.size": "256B", "tree_cache.size": "512B"},
        points=30,
    ),
    # A cold block's write overflows a page in which other counters are far ahead.
    Bench(
        "hot and cold blocks",
        "synthetic",
        _ONE_CORE_64
        | {"workload.footprint": "8KiB", "workload.hot_set": "256B", "workload.cold_share": "30%"}
        | {"workload.operations": "20", "core.persistency": "strict"},
        points=30,
    ),
    # The bytes that a functional warm-up makes must stand up to all that a run's own do.
    Bench(
        "warmed functionally",
        "hashmap",
        {"warmup.mode": "functional", "workload.prefill": "16KiB", "workload.warmup": "200"}
        | {"workload.operations": "20", "workload.footprint": "256KiB", "cores": "1"},
        points=60,
        attacked=True,
    ),
)
_RESTARTS = 6
_POWER_FAILURES = 30  # Under eADR, each point takes a run of its own.


def trials(scheme: Scheme, machine: Machine, own: Config, bench: Bench) -> Iterator[Document]:
    """Rows for the crashes, the warm-up, and perhaps the attacks. `own` are the user's keys."""
    # The user's keys win, and so do those that define the scheme.
    plan = make_plan(scheme, machine, None, (), own)
    config = plan.config
    kept = {*scheme.preset.settings, *machine.own_keys}
    if config["core_groups"] != "1":  # Each group needs a core.
        kept.add("cores")
    if channels_keys(config):  # Each needs its channel.
        kept.add("nvm.channels")
    settings = {key: value for key, value in bench.settings.items() if key not in kept} | own
    promised = guarantees_of(config)
    workload = None if "workload" in own or "trace.files" in own else bench.workload
    crashed = partial(
        crash, scheme, machine=machine, workload=workload, carry_on=_RESTARTS, battery=False
    )
    where = f"{workload or own.get('workload', 'the trace')}, {bench.name}"
    if promised.contract == "none":
        shutdown = partial(crashed, settings=settings | ORDERLY_SHUTDOWN, at="last")
        row = _row("shutdown", where, shutdown, _of_crashes)
    else:
        points = _POWER_FAILURES if plan.has_eadr else bench.points
        crashes = partial(
            crashed, settings=settings, points=points, second_crash=bench.second_crash
        )
        row = _row("crashes", where, crashes, _of_crashes)
    run = row.pop("run")
    yield row
    if run and not run["failure"]:
        yield _blank_row("warm-up", where) | _of_the_warm_up(run)
    if bench.attacked and promised.protection != "nothing":
        attacks = partial(attack, scheme, machine=machine, workload=workload, settings=settings)
        row = _row("attacks", where, attacks, partial(_of_attacks, promised))
        del row["run"]
        yield row


def _blank_row(test: str, where: str) -> Document:
    return {"test": test, "on": where, "tried": 0, "replay": None, "mechanisms": {}, "attacks": {}}


def _of_the_warm_up(run: Document) -> Document:
    """On the machine that was crashed, which is strained until its mechanisms fire."""
    operations = run["stats"]["core.operations"] // run["config"]["cores"]
    length = 4 * operations if run["workload"] else operations // 2
    try:
        requests, difference = in_a_child(
            partial(compare_with_detail, chosen_settings(run["config"]), length)
        )
    except InputError as error:
        return {"verdict": NOT_TRIED, "reason": str(error)}
    except RuntimeError as error:
        return {"verdict": FAILED, "reason": str(error)}
    verdict = FAILED if difference else PASSED if requests else NOT_TRIED
    return {"tried": requests, "verdict": verdict, "reason": difference or None}


# How many were tried, and if one failed, why and how to see it again.
_Reading = tuple[int, str | None, str | None]


def _row(
    test: str, where: str, trial: "partial[Document]", read: Callable[[Document], _Reading]
) -> Document:
    row = _blank_row(test, where) | {"run": None}
    try:
        found = trial()
    except InputError as error:  # A scheme may refuse one of the machines.
        return row | {"verdict": NOT_TRIED, "reason": str(error)}
    except RuntimeError as error:  # A policy has broken its header's contract.
        return row | {"verdict": FAILED, "reason": str(error), "replay": command_for(trial)}
    tried, reason, replay = read(found)
    reason = found["run"]["failure"] or reason
    # An attack that the scheme never promised to stop fails `attack`, but not this.
    verdict = FAILED if reason else NOT_TRIED if found["verdict"] == NOTHING_TESTED else PASSED
    return row | {
        "run": found["run"],
        "tried": tried,
        "verdict": verdict,
        "reason": reason,
        "replay": (replay or found["replay"]) if reason else None,
        "mechanisms": found["mechanisms"],
        "attacks": attacks_tried(found.get("attacks", [])),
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
