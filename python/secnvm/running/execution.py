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
from secnvm.graph import Graph
from secnvm.running.engine import Engine
from secnvm.running.plan import RECORD_KEYS, Plan
from secnvm.running.results import Document, run_result
from secnvm.running.run_files import is_a_stream, record_files
from secnvm.system.outputs import drafts_beside, writing
from secnvm.system.progress import progress_line
from secnvm.system.replacing import put_in_place

_DRAFT = "draft"


def execute(plan: Plan, engine: Engine, label_prefix: str = "") -> Document:
    label = f"{label_prefix}{plan.scheme} on {plan.workload or 'the trace'}"
    with ExitStack() as stack:
        stack.enter_context(plan.scheme_definition.blamed_for_a_mix())
        drafts = {key: stack.enter_context(_drafted(plan.config, key)) for key in RECORD_KEYS}
        on_progress = stack.enter_context(progress_line(label))
        start = time.perf_counter()
        outcome, peak_bytes = engine.simulate(_writing_to(plan, drafts), on_progress)
        seconds = time.perf_counter() - start
        if outcome.status == "bad_input":
            raise InputError(outcome.message)
    return run_result(plan, engine, outcome, seconds, peak_bytes)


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


def _writing_to(plan: Plan, files: dict[str, str]) -> Plan:
    units = [
        replace(unit, settings={key: files.get(key, text) for key, text in unit.settings.items()})
        for unit in plan.graph.units
    ]
    return replace(plan, graph=Graph(units, plan.graph.links))
