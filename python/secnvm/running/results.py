"""The result of a run, and how results are set against each other.

The members of a result:

- format (1) and version; scheme, machine, engine, ranks, frontend, workload (None with traces) and
  traces, as chosen; plugins, if any are loaded; persistency: explicit, strict or epoch.
- changed_policies: each policy that differs from the named scheme's, with its value.
- guarantees: contract (any-instant, epoch or none; also a member of its own), battery (whether
  eADR keeps the contract), spare_pins, and protection: nothing, confidentiality with a pad,
  integrity with MACs too, or freshness with a tree as well.
- failure, warnings, stats. config has counts as numbers, flags as booleans and the rest as text.
- mechanisms: the picosecond at which each of the scheme's first fired, or None.
- unread_keys: every key that the run did not read, whether or not it was set.
- per_core: instructions, time_ns and ipc. per_channel: timing, link_ns, requests, traffic, and
  latencies at the controller. lifetime: see lifetime.py.
- devices: for each device file, its file, format, channel, settings, unused, defaulted and notes.
- warmup: its mode, and the operations of each core. placements: how many differed.
- intervals: [low, high], or None if the run failed or has under 10 batches. batches: see
  batches.py. steady: whether drift is empty. drift: each cause's what, change and text (drift.py).
- windows, only of weighted windows: each one's result. timeline, only with one: its file, format,
  slices, end_ps and cut.
- host: real seconds, warm-up included, and peak_bytes, which on the embedded engine is the whole
  process's so far.

A comparison has runs, warnings and means. Each of the means has scheme, guarantees, steady,
speedup, relative_writes and relative_energy with NAME_interval for each, relative_energy_delay,
a mix's weighted_speedup and worst_slowdown, and the ratios for each workload under workloads.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, overload

from secnvm.configuration import plugins
from secnvm.configuration.catalog import ENERGY, ENERGY_DELAY, VERSION
from secnvm.configuration.channels import keys_hidden_by_channels
from secnvm.configuration.config import Settings, trace_files
from secnvm.configuration.guarantees import guarantees_of
from secnvm.configuration.model import ask
from secnvm.configuration.quantities import whole_number
from secnvm.configuration.settings import chosen_keys, typed
from secnvm.configuration.trace_facts import keys_behind_the_clock
from secnvm.graph import keys_that_shape_the_graph
from secnvm.running.batches import batch_columns
from secnvm.running.drift import Drift
from secnvm.running.engine import Engine
from secnvm.running.intervals import (
    around_ratio,
    intervals_of,
    names_with_intervals,
    noise_of_ratio,
)
from secnvm.running.lifetime import lifetime_of
from secnvm.running.noise import weighted
from secnvm.running.outcome import Outcome
from secnvm.running.per_channel import per_channel
from secnvm.running.per_core import for_like_work, per_core, weighted_speedup, worst_slowdown
from secnvm.running.plan import Plan
from secnvm.running.trend import drift_in
from secnvm.warming.stages import KEYS_OF_THE_WARMUP

Document = dict[str, Any]

CHANGED_POLICIES = "this is not "  # How the warning about them begins.
RECOVERY_TIME = "recovery.time_ns"
RECOVERY_COSTS = (RECOVERY_TIME, "recovery.reads.total", "recovery.writes.total")
# Of a sweep that crashes: the member of its result, and the cost.
DRAIN_COSTS = {
    f"{drain}.{cost}": (drain, cost)
    for drain in ("worst_drain", "full_drain")
    for cost in ("time_ns", "writes", "energy_nj")
}
_FORMAT = 1
_ALL_IN_BATCHES = "batches.all"
_RATIOS = {"speedup": "time_ns", "relative_writes": "nvm.writes.total", "relative_energy": ENERGY}
_ZERO_IN_A_HEALTHY_RUN = (
    "integrity.failures",
    "pad.reuses",
    "core.wrong_values",
    "audit.wrong_values",
)


def document(**members: object) -> Document:
    return {"format": _FORMAT, "version": VERSION, **members}


def run_result(
    plan: Plan,
    engine: Engine,
    outcome: Outcome,
    seconds: float,
    peak_bytes: int,
    drift: Sequence[Drift] = (),
    warmed: int = 0,
) -> Document:
    """`drift` is what a warm-up of `warmed` operations left unsettled. Batches may add to it."""
    changed = plan.changed_policies
    changes = ", ".join(f"{key}={value}" for key, value in changed.items())
    modified = (
        [f"{CHANGED_POLICIES}'{plan.scheme}' as defined, since it has {changes}"] if changed else []
    )
    caveat = plan.machine_definition.preset.caveat
    devices = plan.machine_definition.devices
    of_devices = [warning for device in devices for warning in device.warnings()]
    read = set(outcome.keys_read)
    read -= keys_hidden_by_channels(plan.config, whole_number(plan.config, "nvm.channels"), read)
    read |= keys_that_shape_the_graph(plan.config, engine.frontend)
    read |= keys_behind_the_clock(trace_files(plan.config), plan.config)
    return document(
        scheme=plan.scheme,
        changed_policies=changed,
        contract=plan.contract,
        guarantees=guarantees_of(plan.config)._asdict(),
        machine=plan.machine,
        devices=[device.document() for device in devices],
        workload=plan.workload,
        traces=trace_files(plan.config),
        persistency=plan.config["core.persistency"],
        engine=engine.name,
        ranks=engine.ranks,
        frontend=engine.frontend,
        **({"plugins": plugins.loaded()} if plugins.loaded() else {}),
        failure=failure_of(outcome),
        warnings=modified + ([caveat] if caveat else []) + of_devices + outcome.warnings,
        config={key: typed(key, value) for key, value in plan.config.items()}
        | ({"workload": plan.program.argument} if plan.program else {}),
        unread_keys=sorted(plan.config.keys() - read - {_ALL_IN_BATCHES, *KEYS_OF_THE_WARMUP}),
        mechanisms=outcome.mechanisms,
        stats=outcome.stats,
        per_core=per_core(outcome),
        per_channel=per_channel(plan.config, outcome),
        lifetime=None if failure_of(outcome) else lifetime_of(outcome.stats),
        warmup={"mode": plan.config["warmup.mode"], "operations": warmed},
        **_certainty(plan, outcome, drift),
        host={"seconds": seconds, "peak_bytes": peak_bytes},
    )


def _certainty(plan: Plan, outcome: Outcome, drift: Sequence[Drift]) -> Document:
    """The members that say how far the statistics can be trusted."""
    batches = batch_columns(outcome.batches, plan.config[_ALL_IN_BATCHES] == "true", outcome.stats)
    if failure_of(outcome):
        intervals = dict.fromkeys(names_with_intervals())
        drift = [Drift("failure", None, "the run failed")]
    else:
        intervals = intervals_of(outcome.stats, batches)
        known = {each.what for each in drift}
        drift = [*drift, *(each for each in drift_in(batches) if each.what not in known)]
    placements = outcome.batches
    return {
        "placements": sum(each not in placements[:at] for at, each in enumerate(placements)),
        "intervals": intervals,
        "steady": not drift,
        "drift": [asdict(each) for each in drift],
        "batches": batches,
    }


def failure_of(outcome: Outcome) -> str | None:
    if outcome.status == "stalled":
        return outcome.message
    stats = outcome.stats
    faults = [f"{name} is {stats[name]}" for name in _ZERO_IN_A_HEALTHY_RUN if stats.get(name)]
    return "the simulated memory failed: " + ", ".join(faults) if faults else None


def pub_turnovers_in_warmup(stats: Mapping[str, float]) -> float | None:
    """None if there is no PUB."""
    if not (turnover := stats.get("pub.blocks_per_turnover")):
        return None
    return stats["pub.blocks_appended_in_warmup"] / turnover


def crash_numbers(crashes: Mapping[str, Any]) -> dict[str, float | None]:
    """What `crash` found, named like statistics.

    Recovery has no cost if a point failed, or if the scheme promises none: the points that passed
    by luck would make it look the cheapest.
    """
    numbers = {f"crash.{name}": crashes[name] for name in ("points", "failures")}
    slowest = crashes["slowest_recovery"]
    if not slowest or crashes["failures"] or crashes["contract"] == "none":
        return numbers | dict.fromkeys(RECOVERY_COSTS)
    costs = slowest["time_ns"], slowest["reads"]["total"], slowest["writes"]["total"]
    return numbers | dict(zip(RECOVERY_COSTS, costs, strict=True))


def crash_warnings(crashes: Mapping[str, Any]) -> list[str]:
    """Why crash_numbers() has no cost of recovery, if it has none."""
    if crashes["failures"]:
        return ["a crash point failed, so there is no recovery time"]
    if crashes["contract"] == "none":
        return ["the scheme does not promise to recover, so there is no recovery time"]
    if not crashes["slowest_recovery"]:
        return ["no recovery was timed on the machine as configured"]
    return []


def relative(pairs: Sequence[tuple[Document, Document]]) -> Document:
    """The ratios of results to their baselines: a geometric mean, if there are several pairs.

    A ratio is None if a run failed, or if there is nothing to divide by. Its interval is None then
    too, or if a run has too few batches.
    """
    members: Document = {}
    for name, statistic in _RATIOS.items():
        fractions = [pair[::-1] if name == "speedup" else pair for pair in pairs]
        mean = geometric_mean(_ratio(above, below, statistic) for above, below in fractions)
        noises = [
            noise_of_ratio(above["batches"], below["batches"], statistic)
            for above, below in fractions
        ]
        noise = weighted((1 / len(pairs), each) for each in noises if each)
        members[name] = mean
        members[f"{name}_interval"] = (
            around_ratio(mean, noise) if mean is not None and all(noises) else None
        )
    slowdowns = [worst_slowdown(*pair) for pair in pairs]
    return members | {
        "relative_energy_delay": geometric_mean(_ratio(*pair, ENERGY_DELAY) for pair in pairs),
        "weighted_speedup": geometric_mean(weighted_speedup(*pair) for pair in pairs),
        "worst_slowdown": None if None in slowdowns else max(filter(None, slowdowns)),
        "steady": all(run["steady"] for pair in pairs for run in pair),
    }


def _ratio(above: Document, below: Document, name: str) -> float | None:
    if above["failure"] or below["failure"] or not below["stats"].get(name):
        return None
    if name in (ENERGY, ENERGY_DELAY) and not above["stats"].get(name):  # It is unknown.
        return None
    ratio = above["stats"][name] / below["stats"][name]
    return float(ratio * for_like_work(name, above["stats"], below["stats"]))


def unlike_queues(runs: Sequence[Document]) -> list[str]:
    """Some schemes bring their paper's queue along, which the baseline may not have."""
    return [
        f"the schemes differ in {key} too, which is part of the machine; use their paper's "
        f"machine, or set {key} for all"
        for key in ("wpq.merge", "wpq.two_step")
        if len({run["config"][key] for run in runs}) > 1
    ]


def unread_warnings(chosen: Iterable[str], results: Iterable[Document | None]) -> list[str]:
    """Names the chosen keys that none of the runs read. One with no result may have read any."""
    unread = set(chosen)
    for result in results:
        unread.intersection_update(result["unread_keys"] if result else ())
        if not unread:
            break
    return [ask("unread", ", ".join(sorted(unread)))] if unread else []


def with_unread_warning(result: Document, settings: Settings | None) -> Document:
    result["warnings"] += unread_warnings(chosen_keys(settings), [result])
    return result


def means(by_workload: Sequence[Sequence[Document]]) -> list[Document]:
    """For each scheme, its ratios to the first: their geometric mean, and each workload's."""
    rows = []
    for index, first in enumerate(by_workload[0]):
        pairs = [(runs[index], runs[0]) for runs in by_workload]
        workloads = [{"workload": pair[0]["workload"], **relative([pair])} for pair in pairs]
        rows.append({"scheme": first["scheme"], **relative(pairs), "workloads": workloads})
    return rows


@overload
def geometric_mean(ratios: Iterable[float]) -> float: ...
@overload
def geometric_mean(ratios: Iterable[float | None]) -> float | None: ...
def geometric_mean(ratios: Iterable[float | None]) -> float | None:
    # Leaving out a workload that has no ratio would pass a partial mean off as the whole.
    values = []
    for ratio in ratios:
        if ratio is None:
            return None
        values.append(ratio)
    # A few at a time, since the product of hundreds can leave the range of a float.
    products = (math.prod(values[at : at + 16]) for at in range(0, len(values), 16))
    return math.prod(math.pow(product, 1 / len(values)) for product in products)
