"""What the three formats say of a DRAM, as keys of the DDR4 device.

Of a controller, a file gives only whether rows stay open, and the address mapping if it is like
one of ours. Any other standard, burst or bus is refused.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from secnvm.configuration.devices.entries import Entries
from secnvm.configuration.settings import Config
from secnvm.errors import InputError

OPEN_PAGE, CLOSED_PAGE = {"ddr4.row_timeout": "1s"}, {"ddr4.row_timeout": "0ps"}
_LINEAR = ["row", "rank", "bank", "group", "column"]


class Organisation(NamedTuple):
    ranks: int
    groups: int
    banks_per_group: int
    row_bytes: int  # Over all the chips of a rank.

    def bytes_with(self, rows: int) -> int:
        return self.ranks * self.groups * self.banks_per_group * rows * self.row_bytes


def ddr4_keys(data_rate: int, chips: Organisation, clocks: Mapping[str, int]) -> Config:
    """`clocks` has each timing, by the end of its key."""
    return {
        "nvm.timing": "ddr4",
        "ddr4.data_rate": str(data_rate),
        "ddr4.ranks": str(chips.ranks),
        "ddr4.bank_groups": str(chips.groups),
        "ddr4.banks_per_group": str(chips.banks_per_group),
        "ddr4.row_size": f"{chips.row_bytes}B",
        **{f"ddr4.t_{name}": f"{count}clocks" for name, count in clocks.items()},
    }


def chip_count(width: int) -> Config:
    return {"ddr4.chips": str(64 // width)}


def supply_keys(volts: Fraction, milliamperes: Mapping[str, Fraction | int]) -> Config:
    currents = {f"ddr4.{name}": f"{round(1000 * each)}uA" for name, each in milliamperes.items()}
    return {"ddr4.vdd": f"{round(1000 * volts)}mV", **currents}


def posted(clocks: Mapping[str, int], additive: int) -> dict[str, int]:
    """With an additive latency, a command is sent so much earlier, and waits in the chip."""
    later = {name: clocks[name] + additive for name in ("cl", "cwl", "rtp")}
    return {**clocks, **later, "rcd": max(clocks["rcd"] - additive, 0)}


def mapping_keys(entries: Entries, name: str, order: Sequence[str], chips: Organisation) -> Config:
    """`order` has an address's fields from the highest bits down. We have only one such order."""
    counts = {"rank": chips.ranks, "bank": chips.banks_per_group, "group": chips.groups}
    theirs, ours = (
        [field for field in fields if field in _LINEAR and counts.get(field) != 1]
        for fields in (order, _LINEAR)
    )
    if theirs[:1] != ["row"] or theirs[-1:] != ["column"]:
        return {}
    if theirs != ours:
        entries.notes.append(
            f"{name} is taken as ddr4.mapping=linear, which numbers ranks and banks otherwise"
        )
    entries.use(name)
    return {"ddr4.mapping": "linear"}


def system_keys(channels: int, bytes_of_all: int) -> Config:
    return {"nvm.channels": str(channels), "nvm.capacity": f"{bytes_of_all}B"}


def not_modelled(entries: Entries, name: str) -> InputError:
    return entries.refusal(name, "secnvm does not model this standard; its DRAM is DDR4")


def require_our_burst(entries: Entries, name: str, value: int, ours: int) -> None:
    if value != ours:
        raise entries.refusal(
            name, "secnvm's DRAM is DDR4, which moves 64 bytes over 64 bits in 4 clocks"
        )
