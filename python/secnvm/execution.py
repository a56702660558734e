"""Runs a plan on an engine, and gives its result."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from secnvm.engine import Engine
from secnvm.errors import InputError
from secnvm.graph import Graph
from secnvm.outputs import drafts_beside, writing
from secnvm.plan import RECORD_KEYS, Plan
from secnvm.progress import progress_line
from secnvm.results import Document, run_result

_DRAFT = "draft"


def execute(plan: Plan, engine: Engine, label_prefix: str = "") -> Document:
    label = f"{label_prefix}{plan.scheme} on {plan.workload or 'the trace'}"
    with ExitStack() as stack:
        stack.enter_context(plan.scheme_definition.blamed_for_a_mix())
        drafts = {key: stack.enter_context(_drafted(plan.config[key])) for key in RECORD_KEYS}
        on_progress = stack.enter_context(progress_line(label))
        start = time.perf_counter()
        outcome, peak_bytes = engine.simulate(_writing_to(plan, drafts), on_progress)
        seconds = time.perf_counter() - start
        if outcome.status == "bad_input":
            raise InputError(outcome.message)
    return run_result(plan, engine, outcome, seconds, peak_bytes)


@contextmanager
def _drafted(path: str) -> Iterator[str]:
    """Where to write a journal or a log, which takes its own name once the run has ended."""
    with writing(repr(path)):
        is_a_stream = Path(path).exists() and not Path(path).is_file()
    if not path or is_a_stream:
        yield path
        return
    with drafts_beside(Path(path), repr(path)) as folder:
        try:
            yield str(folder / _DRAFT)
        except InputError as error:
            raise InputError(str(error).replace(str(folder / _DRAFT), path)) from None
        with writing(repr(path)):
            for draft in folder.iterdir():  # One for each channel.
                shutil.move(draft, os.path.realpath(path + draft.name.removeprefix(_DRAFT)))


def _writing_to(plan: Plan, files: dict[str, str]) -> Plan:
    units = [
        replace(unit, settings={key: files.get(key, text) for key, text in unit.settings.items()})
        for unit in plan.graph.units
    ]
    return replace(plan, graph=Graph(units, plan.graph.links))
