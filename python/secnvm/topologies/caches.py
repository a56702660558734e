"""A core group's caches, out of memHierarchy's parts. Runs inside sst's own interpreter.

Each core has an L1 and an L2, and a bus leads to the last level. Latencies are rounded up to
cycles, and each hop adds a cycle or so.

A level's hits, misses and dirty_evictions are memHierarchy's CacheHits, CacheMisses and
eventSent_PutM. An access that waits for a fill under way is a hit, so llc.merged_misses is 0. A
store to a line that is shared, or that a clwb has left clean, is a miss in the L1 and the L2.
"""

from typing import Any

from secnvm.configuration.quantities import cycle_ps, cycles, size_bytes, whole_number
from secnvm.errors import InputError, quoted
from secnvm.graph import Unit
from secnvm.topologies.parts import Parts, Port

_LEVEL_ABOVE = {"l2": "l1", "llc": "l2"}


def add_caches(parts: Parts, group: Unit, ariel: Any, cores: list[Port], controller: Any) -> None:
    """An L1 and an L2 for each core, and a bus to a last level: inclusive, under MESI."""

    def cache(name: str, level: str, above: Port) -> Port:
        component = parts.add(name, "memHierarchy.Cache", _cache_parameters(group, level))
        parts.link(f"into_{name}", above, (component, "highlink"))
        _count(component, level, ariel)
        return component, "lowlink"

    hertz = 10**12 // cycle_ps(group.settings)
    bus = parts.add("bus", "memHierarchy.Bus", {"bus_frequency": f"{hertz}Hz", "drain_bus": 1})
    for index, core in enumerate(cores):
        private = cache(f"l2_{index}", "l2", cache(f"l1_{index}", "l1", core))
        parts.link(f"into_bus{index}", private, (bus, f"highlink{index}"))
    parts.link("into_controller", cache("llc", "llc", (bus, "lowlink0")), (controller, "highlink"))


def _count(cache: Any, level: str, ariel: Any) -> None:
    """Has what the cache does go into the statistics of that Ariel's feed."""
    whose = {"ariel": ariel.getFullName()}
    cache.setSubComponent("listener", "secnvm.HitCounter").addParams(whose | {"level": level})
    # SST 15 skips a cache's last listener.
    cache.setSubComponent("listener", "memHierarchy.emptyCacheListener", 1)
    if above := _LEVEL_ABOVE.get(level):
        cache.addPortModule("highlink", "secnvm.EvictionCounter", whose | {"level": above})


def _cache_parameters(group: Unit, level: str) -> dict[str, Any]:
    settings = group.settings
    line, ways = whole_number(settings, "block_bytes"), whole_number(settings, f"{level}.ways")
    shares = whole_number(settings, "core_groups") if level == "llc" else 1
    sets = size_bytes(settings, f"{level}.size") // (line * ways) // shares
    if sets == 0:
        raise InputError(f"{level}.size = {quoted(settings[f'{level}.size'])}: is less than a set")
    if (latency := cycles(settings, f"{level}.latency")) == 0:
        raise InputError(f"{level}.latency: SST's stock caches need more than 0")
    return {
        "cache_frequency": f"{cycle_ps(settings)}ps",
        "cache_size": f"{sets * ways * line}B",
        "cache_line_size": line,
        "associativity": ways,
        "access_latency_cycles": latency,
        "mshr_latency_cycles": 1,
        "coherence_protocol": "MESI",
        "replacement_policy": "lru",
        "L1": int(level == "l1"),
    }
