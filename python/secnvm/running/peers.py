"""Runs schemes that are to be compared, for the same lengths and on all of the computer's cores."""

from collections.abc import Sequence
from functools import partial

from secnvm.running.engine import Engine
from secnvm.running.execution import execute, own_lengths
from secnvm.running.plan import Plan
from secnvm.running.results import Document
from secnvm.system.cores import usable_cores
from secnvm.system.processes import side_by_side
from secnvm.warming.lengths import needs_a_walk, shared


def execute_as_peers(groups: Sequence[Sequence[Plan]], engine: Engine) -> list[Document]:
    """The results, group by group."""
    plans = [plan for group in groups for plan in group]
    prefixes = [f"[{number}/{len(plans)}] " for number in range(1, len(plans) + 1)]
    finding = [
        partial(own_lengths, plan, prefix + plan.label)
        for plan, prefix in zip(plans, prefixes, strict=True)
    ]
    walks = any(needs_a_walk(plan.config) for plan in plans)
    found = iter(side_by_side(finding, usable_cores() if walks else 1))
    lengths = [each for group in groups for each in shared([next(found) for _ in group])]
    runs = [
        partial(execute, plan.with_values(its), engine, prefix)
        for plan, its, prefix in zip(plans, lengths, prefixes, strict=True)
    ]
    return side_by_side(runs, usable_cores() // engine.ranks)
