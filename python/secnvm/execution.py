"""Runs a plan on an engine, and gives its result."""

import time

from secnvm.engine import Engine
from secnvm.errors import InputError
from secnvm.plan import Plan
from secnvm.progress import progress_line
from secnvm.results import Document, run_result


def execute(plan: Plan, engine: Engine, label_prefix: str = "") -> Document:
    label = f"{label_prefix}{plan.scheme} on {plan.workload or 'the trace'}"
    with progress_line(label) as on_progress, plan.scheme_definition.blamed_for_a_mix():
        start = time.perf_counter()
        outcome, peak_bytes = engine.simulate(plan, on_progress)
        seconds = time.perf_counter() - start
    if outcome.status == "bad_input":
        raise InputError(outcome.message)
    return run_result(plan, engine, outcome, seconds, peak_bytes)
