"""Guards the topology's own caches against a flush that would not be durable. Runs inside sst.

The guard is a port module, and takes no simulated time. It misses a cache with a subcomponent in
its slot highlink, and one made before sst.secnvm was imported that no global variable holds.
"""

from functools import cache
from typing import Any

from secnvm.topologies.names import for_every_component


@cache
def refuse_whole_flushes() -> None:
    """It never reaches the memory, so only the cache that a core sends it to can tell."""
    for_every_component(_guard)


def _guard(component: Any) -> None:
    if component.getType() == "memHierarchy.Cache":
        # memHierarchy has two names for the port.
        for port in ("highlink", "high_network_0"):
            component.addPortModule(port, "secnvm.FlushGuard", {})
