"""Runs a plan with a log for each unit, and joins the logs into the timeline."""

import heapq
import os
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from secnvm.configuration.catalog import VERSION
from secnvm.configuration.config import Config, TracePath
from secnvm.configuration.quantities import size_bytes
from secnvm.errors import InputError, quoted
from secnvm.graph import Graph, Unit
from secnvm.running.engine import Engine
from secnvm.running.execution import execute
from secnvm.running.plan import Plan
from secnvm.running.results import Document
from secnvm.running.run_files import require_writable_records
from secnvm.system.outputs import drafts_beside, require_room, writing
from secnvm.system.replacing import put_in_place, require_replaceable, sparing
from secnvm.timeline.follower import Follower, Post
from secnvm.timeline.logs import read_log
from secnvm.timeline.trace_file import FullError, TraceFile

_FORMAT = 1
_LOG_KEY = "placement.timeline_log"


def execute_with_timeline(plan: Plan, engine: Engine, timeline: TracePath) -> Document:
    """The file appears whole or not at all."""
    name = os.fspath(timeline)
    if not name or "\0" in name:
        raise InputError(f"{quoted(name)} cannot be the name of a timeline")
    place, what = Path(os.path.realpath(name)), f"the timeline {quoted(name)}"
    if name == "-" or name.endswith(os.sep):
        raise InputError(f"{what} must be a regular file")
    with sparing({**plan.inputs, **require_writable_records(plan.config)}):
        require_replaceable(name, what)
    with writing(what):
        require_room(place.parent)
    # Beside the file, where all ranks can be expected to write.
    with drafts_beside(place, what) as folder:
        graph = _with_logs(plan, engine, folder)
        result = execute(replace(plan, graph=graph), engine)
        draft = Path(folder, "draft")
        with writing(what):
            about = _join_logs(plan, graph, draft)
            put_in_place({place: draft})
    result["warnings"] += _warnings(about, plan.config)
    return result | {"timeline": {"file": name, **about}}


def _with_logs(plan: Plan, engine: Engine, folder: Path) -> Graph:
    window = {key: value for key, value in plan.config.items() if key.startswith("timeline.")}

    def logged(unit: Unit) -> Unit:
        # Ariel's cores and caches stand in for a group, and are not units.
        replaced = unit.type == "CoreGroup" and engine.frontend == "ariel"
        if replaced or unit.type == "Conductor":
            return unit
        return replace(unit, settings=unit.settings | window | {_LOG_KEY: f"{folder}/{unit.name}"})

    return Graph([logged(unit) for unit in plan.graph.units], plan.graph.links)


def _join_logs(plan: Plan, graph: Graph, draft: Path) -> Document:
    units = [unit for unit in graph.units if _LOG_KEY in unit.settings]
    logs = [read_log(unit.name, Path(unit.settings[_LOG_KEY])) for unit in units]
    with draft.open("w", encoding="ascii") as file:
        most_bytes = size_bytes(plan.config, "timeline.max_size")
        trace, post = TraceFile(file, [unit.name for unit in units], most_bytes), Post(graph)
        followers = {unit.name: Follower(unit, trace, post) for unit in units}
        end, cut = 0, False
        try:
            for event in heapq.merge(*logs, key=attrgetter("time")):
                end = event.time
                if event.verb == "stop":
                    cut = event.words == ["size"]
                    break
                followers[event.unit].take(event)
        except FullError:
            cut = True
        trace.end_all(end)
        about: Document = {"format": _FORMAT, "slices": trace.slices, "end_ps": end, "cut": cut}
        run = {"scheme": plan.scheme, "machine": plan.machine, "workload": plan.workload}
        trace.close(about | {"version": VERSION} | run)
    return about


def _warnings(about: Document, config: Config) -> list[str]:
    if about["cut"]:
        return [
            f"the timeline is cut at {about['end_ps'] // 1000} ns, to stay within "
            f"timeline.max_size = {config['timeline.max_size']}; timeline.start and "
            "timeline.length choose what it shows"
        ]
    if about["slices"] == 0:
        return ["the timeline is empty: no request falls within timeline.start and timeline.length"]
    return []
