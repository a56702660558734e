"""A secure memory for a topology that has its own cores and caches. Runs inside sst.

A topology has one. Link a controller's port highlink, or put a memHierarchy.MemNIC in its slot of
that name; another interface there that asks for a clock gets 1 GHz. No partitioner is chosen: the
links within a channel are marked not to be cut, and for sst.self the channels are dealt out.

A controller checks each read against the last value written there, and drops clean evictions. With
llc.write_backs of dirty ones uncommitted, all later requests wait. It answers a flush once every
write of the line is committed, and a FlushAll from a core with no cache once all writes are. It
refuses custom commands, and loading the memory before the run.

Below cores that bring their own work, time_ns lasts from the warm-up's end to that of SST's run.
requests.flushes counts all flushes that arrived; core.persists, llc.dirty_evictions and llc.misses
count dirty flushes, dirty evictions and reads. The other statistics of cores and caches are 0. On
several ranks, SST runs on until it next synchronises, so the last requests may count differently.
Under a fed Ariel, l1.*, l2.* and llc.hits are 0: enable memHierarchy's own statistics.
"""

import os
from typing import Any

import sst  # type: ignore[import-not-found]

from secnvm.configuration.config import Config, Settings, Traces, trace_files
from secnvm.configuration.definitions import DevicePath, Named, Scheme, equipped
from secnvm.configuration.model import canonical
from secnvm.configuration.presets import DEFAULT_MACHINE
from secnvm.configuration.quantities import size_bytes, whole_number
from secnvm.configuration.settings import chosen_keys
from secnvm.errors import InputError, exit_on_bad_input
from secnvm.graph import ARIEL_KEYS, build_graph, keys_that_shape_the_graph
from secnvm.programs.names import Workload, configure_topology
from secnvm.running.run_files import input_files
from secnvm.system.replacing import sparing
from secnvm.topologies.ariel import offer_pages
from secnvm.topologies.parts import Port
from secnvm.topologies.stock_graph import (
    control_latency,
    core_groups,
    with_a_controller_per_channel,
)
from secnvm.topologies.topology import (
    add_units,
    check_outputs,
    expect_reads,
    feed_group,
    link_latency,
    warm_graph,
)
from secnvm.topologies.whole_flushes import refuse_whole_flushes
from secnvm.warming.epochs import with_spread


class SecureMemory:
    """`controllers` has one for each channel, to link as a memHierarchy.MemController is linked.

    `components` has every unit by name.
    """

    def __init__(
        self, config: Config, own: Config, fed: bool, outcome_file: str | os.PathLike[str]
    ) -> None:
        graph = warm_graph(config, "ariel") if fed else build_graph(with_spread(canonical(config)))
        below = with_a_controller_per_channel(graph, "ariel" if fed else "foreign", own)
        self.components = add_units(below, outcome_file)
        self.controllers = [
            self.components[unit.name] for unit in below.units if unit.type == "MemController"
        ]
        self._base = int(own["memory.base"])
        self._last = self._base + size_bytes(config, "nvm.capacity") - 1
        # A page has as many blocks as a block has bytes.
        self._run = int(own["memory.interleave"]) or whole_number(config, "block_bytes") ** 2
        self._latency = link_latency(control_latency(graph))
        self._unfed = {}
        for index, group in enumerate(core_groups(graph) if fed else []):
            # SST refuses a link with one end, and shows its name.
            control = sst.Link(f"core_group_{index}_was_not_given_to_SecureMemory.feed")
            self.components["conductor"].addLink(control, f"front_end{index}", self._latency)
            self._unfed[index] = group, control

    def region(self, channel: int) -> dict[str, int | str]:
        """The parameters that give a directory or a cache the addresses of this channel."""
        return {
            "addr_range_start": self._base + channel * self._run,
            "addr_range_end": self._last,
            "interleave_size": f"{self._run}B",
            "interleave_step": f"{self._run * len(self.controllers)}B",
        }

    def feed(self, ariel: Any, group: int = 0) -> list[Port]:
        """Has an ariel.ariel run a core group's work. Gives each core's port to its cache."""
        with exit_on_bad_input():
            if group not in self._unfed:
                raise InputError(
                    f"there is no work for core group {group}: give add_secure_memory a workload "
                    "or traces, and call feed once for each of core_groups"
                )
            return feed_group(ariel, *self._unfed.pop(group), self._latency)


def add_secure_memory(
    scheme: Named,
    machine: Named = DEFAULT_MACHINE,
    *,
    device: DevicePath | None = None,
    settings: Settings | None = None,
    workload: Workload | None = None,
    traces: Traces = (),
    outcome_file: str | os.PathLike[str] = "",
    base: int = 0,
    interleave: int = 0,
    warmup_time: str = "0ps",
    warmup_requests: int = 0,
) -> SecureMemory:
    """Adds a scheme's channels. With a workload or traces, pass an Ariel to `feed` next.

    The last four are the controllers' parameters of the same names, after "memory.".
    """
    with exit_on_bad_input():
        scheme, (machine, settings) = Scheme.of(scheme), equipped(machine, device, settings)
        config, program = configure_topology(scheme, machine, workload, traces, settings)
        with sparing(input_files(config, scheme, machine, program)):
            check_outputs(config, outcome_file)
        fed = workload is not None or bool(trace_files(config))
        for name, value in (("base", base), ("interleave", interleave)):
            if not isinstance(value, int):
                raise InputError(f"{name} = {value!r}: expected a whole number of bytes")
        if fed and (base, warmup_time, warmup_requests) != (0, "0ps", 0):
            raise InputError(
                "a workload or a trace has its own addresses and its own warm-up, so it cannot "
                "go with base, warmup_time or warmup_requests"
            )
        own = {
            "memory.base": str(base),
            "memory.interleave": str(interleave),
            "memory.warmup_time": str(warmup_time),
            "memory.warmup_requests": str(warmup_requests),
        }
        memory = SecureMemory(config, own, fed, outcome_file)
    refuse_whole_flushes()
    offer_pages(base + size_bytes(config, "nvm.capacity"))
    # The caches are the user's own, even under an Ariel that is fed.
    shaping = keys_that_shape_the_graph(config, "builtin") | (ARIEL_KEYS if fed else set())
    expect_reads(memory.components, chosen_keys(settings) - shaping)
    return memory
