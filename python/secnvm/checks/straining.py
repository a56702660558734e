"""Chooses sizes and a length at which every mechanism fires, where the user left them open.

A machine of a paper's size evicts nothing in a run that is short enough to crash at every point.
"""

from collections.abc import Iterator

from secnvm.checks.recording import shortened
from secnvm.configuration.catalog import STRAINED
from secnvm.configuration.config import Config, trace_files
from secnvm.configuration.model import canonical, facts_of
from secnvm.configuration.quantities import whole_number
from secnvm.running.engine import Engine
from secnvm.running.execution import execute
from secnvm.running.plan import RECORD_KEYS, Plan
from secnvm.running.results import Document

_CACHE_BLOCKS = {
    "l1": 8,
    "l2": 16,
    "llc": 32,
    "counter_cache": 4,
    "mac_cache": 32,  # So that a block can stay dirty for longer than its updates stay in the PUB.
    "tree_cache": 8,
    "metadata_cache": 32,
}
_PUB_BLOCKS = 4
_LEAST_QUEUE = 8
# With as long a warm-up, enough transactions to overflow the commit record's 7-bit minor counter.
_OPERATIONS = 70
# A recorded transaction counts as so many, since its stack and its heap overflow the caches too.
_RECORDED = 35
_LONG_RUN = 50_000  # Commits. The user has chosen such a length, and would wait for each try.
# Each is tried only if those before it leave a mechanism idle. None changes a scheme's formats.
AGED = {"counters.age": "1000", "counters.age_spread": "0"}  # Apart from a memoization table.
_SCATTERED = {"page_size": "4KiB"}
_SMALL_HEAP = {"workload.footprint": "256KiB"}
_LONGER = {"workload.operations": str(4 * _OPERATIONS)}
_TINY_CACHES = {"counter_cache": 2, "tree_cache": 2, "metadata_cache": 4}
_STEPS: tuple[tuple[Config, dict[str, int]], ...] = (
    ({}, {}),
    (AGED, {}),
    ({}, _TINY_CACHES),
    (AGED | _SCATTERED, {}),
    (AGED | _SCATTERED, _TINY_CACHES),
    (AGED | _SMALL_HEAP, _TINY_CACHES),
    (_LONGER, {}),
    (_LONGER | AGED | _SCATTERED, _TINY_CACHES),
    (_LONGER | AGED | _SMALL_HEAP, _TINY_CACHES),
)


def strain(plan: Plan, chosen_keys: set[str], engine: Engine) -> Config:
    """The keys to change. Those that the user chose, or put in a file of their own, are kept."""
    kept = chosen_keys | plan.scheme_definition.own_keys | plan.machine_definition.own_keys
    best: tuple[int, Config] | None = None
    for changes in _candidates(plan, kept):
        result = execute(shortened(changed(plan, changes | dict.fromkeys(RECORD_KEYS, ""))), engine)
        idle = sum(first is None for first in result["mechanisms"].values())
        if best is None or idle < best[0]:
            best = idle, _in_effect(changes, plan, result)
        if not idle or result["failure"] or result["stats"]["wpq.commits"] > _LONG_RUN:
            break
    return best[1] if best else {}


def changed(plan: Plan, changes: Config) -> Plan:
    return plan.with_config(canonical(plan.config | changes))


def _candidates(plan: Plan, kept: set[str]) -> Iterator[Config]:
    tried: list[Config] = [{}]
    if trace_files(plan.config):  # A trace decides these.
        kept = kept | {key for key in plan.config if key == "cores" or key.startswith("workload.")}
    for step, blocks in _STEPS:
        wanted = _small_sizes(plan.config, _CACHE_BLOCKS | blocks) | step
        if plan.program:
            wanted["workload.operations"] = str(int(wanted["workload.operations"]) // _RECORDED)
        changes = {key: value for key, value in wanted.items() if key not in kept}
        if changes not in tried:
            tried.append(changes)
            yield changes


def _small_sizes(config: Config, cache_blocks: dict[str, int]) -> Config:
    block, groups = whole_number(config, "block_bytes"), whole_number(config, "core_groups")
    sizes = {"pub.size": _PUB_BLOCKS * block, "workload.operations": _OPERATIONS}
    sizes["cores"] = min(whole_number(config, "cores"), groups * -(-2 // groups))
    for cache, blocks in cache_blocks.items():
        ways = whole_number(config, f"{cache}.ways")
        # A metadata cache of fewer blocks than ways is fully associative.
        whole_sets = blocks if "_" in cache and blocks < ways else -(-blocks // ways) * ways
        sizes[f"{cache}.size"] = whole_sets * block * (groups if cache == "llc" else 1)
    queue = "wpq.write_queue" if config["wpq.two_step"] == "true" else "wpq.entries"
    # Room for little more than the largest commit, beside a combining buffer.
    sizes[queue] = _LEAST_QUEUE
    while sizes[queue] < facts_of(config | {queue: str(sizes[queue])}).reserved_entries + 2:
        sizes[queue] += _LEAST_QUEUE // 2
    return {key: str(size) for key, size in sizes.items()} | STRAINED


def _in_effect(changes: Config, plan: Plan, result: Document) -> Config:
    spelled = canonical(plan.config | changes)
    return {
        key: spelled[key]
        for key in sorted(changes)
        if key not in result["unread_keys"] and spelled[key] != plan.config[key]
    }
