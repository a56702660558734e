"""Runs a plan on an engine, and gives its result."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from secnvm.configuration.config import Config
from secnvm.errors import InputError
from secnvm.running.drift import Drift
from secnvm.running.engine import Engine
from secnvm.running.outcome import Outcome
from secnvm.running.plan import RECORD_KEYS, Plan
from secnvm.running.pooling import pooled
from secnvm.running.results import Document, run_result
from secnvm.running.run_files import is_a_stream, record_files
from secnvm.system.outputs import drafts_beside, writing
from secnvm.system.progress import progress_line, warming_line
from secnvm.system.replacing import put_in_place
from secnvm.warming.lengths import lengths_of
from secnvm.warming.placements import placements_of
from secnvm.warming.start import warm_start

_DRAFT = "draft"


def execute(plan: Plan, engine: Engine, label_prefix: str = "") -> Document:
    label, began = label_prefix + plan.label, time.perf_counter()
    with plan.scheme_definition.blamed_for_a_mix():
        engine.check(plan)
        plan = plan.with_values(own_lengths(plan, label))
        with ExitStack() as stack:
            drafts = {key: stack.enter_context(_drafted(plan.config, key)) for key in RECORD_KEYS}
            first, *others = (plan.with_values(each) for each in placements_of(plan.config))
            runs = [_simulated(first.with_values(drafts), engine, label)]
            runs += [_simulated(_without_files(other), engine, label) for other in others]
    outcomes, peaks, drifts = zip(*runs, strict=True)
    outcome = pooled(outcomes, average=plan.workload is None) if others else outcomes[0]
    drift = {each.what: each for its in reversed(drifts) for each in its}
    return run_result(
        plan, engine, outcome, time.perf_counter() - began, max(peaks), list(drift.values())
    )


def own_lengths(plan: Plan, label: str) -> Config:
    with plan.scheme_definition.blamed_for_a_mix(), warming_line(label) as progress:
        return lengths_of(plan.config, progress)


def _simulated(plan: Plan, engine: Engine, label: str) -> tuple[Outcome, int, list[Drift]]:
    with ExitStack() as stack:
        with warming_line(label) as progress:
            start = stack.enter_context(warm_start(plan.config, engine.frontend, progress))
        with progress_line(label) as progress_in_time:
            outcome, peak_bytes = engine.simulate(
                plan.with_values(start.settings), progress_in_time
            )
    if outcome.status == "bad_input":
        raise InputError(outcome.message)
    return replace(outcome, warnings=start.warnings + outcome.warnings), peak_bytes, start.drift


def _without_files(plan: Plan) -> Plan:
    """A journal, a log or a timeline is that of the first placement."""
    return plan.with_config(plan.config | dict.fromkeys(RECORD_KEYS, ""))


@contextmanager
def _drafted(config: Config, key: str) -> Iterator[str]:
    """Where to write a journal or a log, which takes its own name once the run has ended."""
    path = config[key]
    if not path or is_a_stream(record_files(config, key)):
        yield path
        return
    with drafts_beside(Path(path), repr(path)) as folder:
        try:
            yield str(folder / _DRAFT)
        except InputError as error:
            raise InputError(str(error).replace(str(folder / _DRAFT), path)) from None
        with writing(repr(path)), ExitStack() as stack:
            finished = {}
            for draft in list(folder.iterdir()):  # One for each channel.
                place = Path(os.path.realpath(path + draft.name.removeprefix(_DRAFT)))
                # A link may lead to another disk.
                beside = stack.enter_context(drafts_beside(place, repr(path)))
                finished[place] = Path(shutil.move(draft, beside))
            put_in_place(finished)
