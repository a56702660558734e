"""Puts a memHierarchy memory below a StockNvm. Runs inside sst's own interpreter.

Each channel has its own, which sees one request for each block, with zeros for data. A write stops
merging when it is sent, and leaves the write-pending queue when the memory acknowledges it. Messier
does that on entry to its own buffer, which so lengthens the queue. memHierarchy splits a block into
requests of 64 bytes that each take a bank, so blocks of 128 bytes get half the banks.

nvm.row_hits, nvm.write_row_hits and nvm.read_wait_ps stay 0. `secnvm crash` explores the run that
this memory timed, but a channel that it or `secnvm attack` runs again has the built-in device.
"""

from typing import Any

from secnvm.graph import Unit, nvm_timing
from secnvm.topologies.parts import Components, Parts, Place

# The StockNvm keeps the contents. None of these memories' timing depends on its size.
_CONTROLLER = {"clock": "1GHz", "backing": "none", "addr_range_start": 0}
_ROOM_FOR_ANY_CHANNEL = {"mem_size": "256TiB"}

# DDR4-2400 at 16-16-16: two ranks of 16 banks, rows of 8 KiB that stay open, in 1.2 GHz cycles.
_DDR4_CLOCK = {"clock": "1.2GHz"}
_DDR4 = {
    "id": 0,
    "addrMapper": "memHierarchy.roundRobinAddrMapper",
    "addrMapper.row_size": "8KiB",
    "channel.numRanks": 2,
    "channel.rank.numBanks": 16,
    "channel.rank.bank.CL": 16,
    "channel.rank.bank.CL_WR": 12,
    "channel.rank.bank.RCD": 16,
    "channel.rank.bank.TRP": 16,
    "channel.rank.bank.dataCycles": 4,
    "channel.rank.bank.pagePolicy": "memHierarchy.simplePagePolicy",
    "channel.rank.bank.pagePolicy.close": 0,
    "channel.rank.bank.transactionQ": "memHierarchy.reorderTransactionQ",
    **{f"{part}printconfig": 0 for part in ("", "channel.", "channel.rank.", "channel.rank.bank.")},
}

# The built-in device's times and banks, in 1 GHz cycles, with no limit on power.
_PCM = {
    "clock": "1GHz",
    "tRCD": 150,
    "tCL": 15,
    "tCL_W": 500,
    "tBURST": 5,
    "num_ranks": 2,
    "num_banks": 8,
    "row_buffer_size": 1024,
    "max_writes": 16,
    "read_weight": 1,
    "write_weight": 1,
}

# For each choice of nvm.timing: the backend, its parameters, and its controller's.
_BACKENDS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "simplemem": ("simpleMem", {"access_time": "150ns"}, {}),
    "timingdram": ("timingDRAM", _DDR4, _DDR4_CLOCK),
    "messier": ("Messier", {}, {}),
}


def add_stock_memory(unit: Unit, nvm: Any, place: Place) -> Components:
    """Adds what the unit's nvm.timing names, in the unit's own place."""
    parts = Parts(unit.name.rpartition(".")[0], place)
    timing = nvm_timing(unit.settings)
    bridge = parts.add("bridge", "secnvm.MemoryBridge", {})
    parts.link("nvm.bridge", (nvm, "bridge"), (bridge, "nvm"))
    if timing == "custom":
        return parts.components

    name, parameters, own_clock = _BACKENDS[timing]
    controller = parts.add("memory", "memHierarchy.MemController", _CONTROLLER | own_clock)
    parts.link("bridge.lowlink", (bridge, "lowlink"), (controller, "highlink"))
    backend = parts.keep("backend", controller.setSubComponent("backend", f"memHierarchy.{name}"))
    backend.addParams(_ROOM_FOR_ANY_CHANNEL | parameters)
    if timing == "messier":
        messier = parts.add("messier", "Messier.Messier", _PCM)
        parts.link("messier.bus", (messier, "bus"), (backend, "nvm_link"))
    return parts.components
