"""Puts a machine into SST. Runs inside sst's own interpreter, so it needs no other package."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import sst  # type: ignore[import-not-found]

from secnvm.configuration.catalog import PARAMETERS
from secnvm.configuration.config import Config, Settings, Traces
from secnvm.configuration.definitions import DevicePath, Named, Scheme, equipped
from secnvm.configuration.model import ask, canonical
from secnvm.configuration.presets import DEFAULT_MACHINE
from secnvm.configuration.settings import chosen_keys
from secnvm.errors import InputError, exit_on_bad_input, known_name, quoted
from secnvm.graph import FRONTENDS, Graph, Partition, Unit, build_graph, keys_that_shape_the_graph
from secnvm.programs.names import Workload, configure_topology
from secnvm.running.run_files import input_files, is_a_stream, require_writable_records
from secnvm.system.replacing import require_replaceable, sparing
from secnvm.topologies.ariel import add_feed
from secnvm.topologies.caches import add_caches
from secnvm.topologies.elements import find_library, require
from secnvm.topologies.names import guard_component_names
from secnvm.topologies.parts import Components, Parts, Place, Port
from secnvm.topologies.saved_graph import load_graph, place_partitions
from secnvm.topologies.stock_graph import control_latency, core_groups, with_a_controller_per_group
from secnvm.topologies.stock_memory import add_stock_memory
from secnvm.warming.lengths import lengths_of
from secnvm.warming.stages import AUTO, KEYS_OF_THE_WARMUP
from secnvm.warming.start import warm_start
from secnvm.warming.walk import unseen

guard_component_names()


def add_machine(
    scheme: Named,
    machine: Named = DEFAULT_MACHINE,
    workload: Workload | None = None,
    traces: Traces = (),
    settings: Settings | None = None,
    outcome_file: str | os.PathLike[str] = "",
    frontend: str = "builtin",
    device: DevicePath | None = None,
) -> Components:
    """Adds what `secnvm run` would simulate."""
    with exit_on_bad_input():
        scheme, (machine, settings) = Scheme.of(scheme), equipped(machine, device, settings)
        config, program = configure_topology(scheme, machine, workload, traces, settings)
        with sparing(input_files(config, scheme, machine, program)):
            check_outputs(config, outcome_file)
        graph = warm_graph(config, known_name("front end", frontend, FRONTENDS))
    with sparing(input_files(config, scheme, machine, program)):
        components = add_graph(graph, outcome_file, frontend)
    shaping = keys_that_shape_the_graph(config, known_name("front end", frontend, FRONTENDS))
    expect_reads(components, chosen_keys(settings) - shaping)
    return components


def warm_graph(config: Config, frontend: str) -> Graph:
    """Warms the machine here and now, and warns of what that leaves drifting."""
    config = canonical(config)
    if config["placements"] not in ("1", AUTO):
        raise InputError("one run of sst has one placement of pages: vary seed, and not placements")
    config |= lengths_of(config | {"placements": "1"}, unseen)
    with warm_start(config, frontend, unseen, until_exit=True) as start:
        for warning in start.warnings:
            print(f"secnvm: warning: {warning}", file=sys.stderr)
        for drift in start.drift:
            if drift.change is not None:  # That a short warm-up is short is no news.
                print(f"secnvm: warning: not steady: {drift.text}", file=sys.stderr)
        return build_graph(config | start.settings)


def add_graph(
    graph: Graph, outcome_file: str | os.PathLike[str] = "", frontend: str = "builtin"
) -> Components:
    """Adds the units and links, spread over the ranks and threads that sst was started with.

    Channel C is on rank (core_groups + C) modulo the number of ranks, and the conductor on the
    first. To wire units by hand instead, link the control port of each to one secnvm.Conductor,
    with one latency for all, and give every link at least 1 ps. Only placement.*, timeline.* and a
    channel's own keys may differ between the units of one conductor.
    """
    # SST's partitioners weigh the links but may still cut one of 1 ps, and then crawl.
    sst.setProgramOption("partitioner", "sst.self")
    with exit_on_bad_input():
        config = {key: text for unit in graph.units for key, text in unit.settings.items()}
        check_outputs(config, outcome_file)
        if known_name("front end", frontend, FRONTENDS) == "ariel":
            return _add_with_ariel(graph, outcome_file)
        return add_units(graph, outcome_file)


def add_saved_graph(folder: str | os.PathLike[str]) -> Components:
    """Adds the graph that sst_engine.write_topology left in the folder."""
    saved = json.loads(Path(folder, "graph.json").read_bytes())
    with exit_on_bad_input():
        if sst.getMPIRankCount() != saved["ranks"]:
            raise InputError(
                f"sst sees {sst.getMPIRankCount()} of {saved['ranks']} ranks: "
                "it needs to be built with MPI, and the same MPI's mpirun first on the PATH"
            )
        graph = load_graph(saved)
    return add_graph(graph, Path(folder, "outcome.json"), saved["frontend"])


def check_outputs(config: Config, outcome_file: str | os.PathLike[str]) -> None:
    """The units empty their files as they are made, and know of no other file."""
    name = os.fspath(outcome_file)
    topology = getattr(sys.modules["__main__"], "__file__", "")
    with sparing({**input_files(config), topology: "the topology file"}):
        records = require_writable_records(config)
        if name and not is_a_stream([name]):
            with sparing(records):
                require_replaceable(name, f"sst.outcome_file = {quoted(name)}")


def add_units(graph: Graph, outcome_file: str | os.PathLike[str]) -> Components:
    """Whatever the partitioner, each core group and each channel stays in one piece."""
    graph.require_distinct_names()
    _require_picoseconds()
    find_library()
    places = _places(graph)
    components = {}
    for unit in graph.units:
        settings = _parameters(unit)
        if unit.type == "Conductor":
            settings["sst.outcome_file"] = _utf8("sst.outcome_file", os.fspath(outcome_file))
        elif unit.type == "MemController":
            require("memHierarchy.MemLink", "secnvm.MemController")
        component = components[unit.name] = sst.Component(unit.name, f"secnvm.{unit.type}")
        component.addParams(settings)
        component.setRank(*places[unit.partition])
        if unit.type == "StockNvm":
            components |= add_stock_memory(unit, component, places[unit.partition])
    partitions = {unit.name: unit.partition for unit in graph.units}
    for link in graph.links:
        latency = link_latency(link.latency)
        joint = sst.Link(f"{link.a.unit}.{link.a.port}")
        joint.connect(*((components[end.unit], end.port, latency) for end in (link.a, link.b)))
        if partitions[link.a.unit] == partitions[link.b.unit]:
            joint.setNoCut()
    return components


def expect_reads(components: Components, keys: set[str]) -> None:
    """Has the conductor warn of those that no unit reads."""
    components["conductor"].addParam(
        "sst.chosen_keys", " ".join(sorted(keys - {*KEYS_OF_THE_WARMUP}))
    )


def feed_group(ariel: Any, group: Unit, control: Any, latency: str) -> list[Port]:
    """Has Ariel run the group's work. `control` is an sst.Link from the conductor."""
    feed, cores = add_feed(ariel, group)
    feed.addParams(_parameters(group))
    feed.addLink(control, "control", latency)
    return cores


def _add_with_ariel(graph: Graph, outcome_file: str | os.PathLike[str]) -> Components:
    below = with_a_controller_per_group(graph)
    components = add_units(below, outcome_file)
    places, latency = _places(below), link_latency(control_latency(graph))
    for index, group in enumerate(core_groups(graph)):
        control = sst.Link(f"conductor.front_end{index}")
        components["conductor"].addLink(control, f"front_end{index}", latency)
        parts = Parts(group.name, places[group.partition])
        ariel = parts.add("ariel", "ariel.ariel", {})
        cores = feed_group(ariel, group, control, latency)
        add_caches(parts, group, ariel, cores, components[f"{group.name}.controller"])
        components |= parts.components
    return components


def _require_picoseconds() -> None:
    """SST's own answer to a time that it cannot count is to abort."""
    timebase = sst.getProgramOptions()["timebase"]
    if sst.UnitAlgebra(timebase) > sst.UnitAlgebra("1ps"):
        raise InputError(f"SST's timebase is {quoted(timebase)}, but secnvm needs 1ps or less")


def _places(graph: Graph) -> dict[Partition, Place]:
    ranks, threads = sst.getMPIRankCount(), sst.getThreadCount()
    dealt = place_partitions(graph, ranks * threads)
    return {partition: (place % ranks, place // ranks) for partition, place in dealt.items()}


def _parameters(unit: Unit) -> dict[str, str]:
    return {key: _utf8(key, value) for key, value in unit.settings.items()}


def link_latency(text: str) -> str:
    amounts = ask("quantity", _utf8("interconnect.latency", text))
    if "time" not in amounts:
        allowed = PARAMETERS["interconnect.latency"]["allowed"]
        raise InputError(f"interconnect.latency = {quoted(text)}: expected a time, {allowed}")
    return f"{amounts['time']}ps"


def _utf8(key: str, value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f"{key} = {quoted(value)}: SST takes UTF-8 text only") from None
    return value
