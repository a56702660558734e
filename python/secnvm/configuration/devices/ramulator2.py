"""Ramulator 2's .yaml. Version 2.0 names presets, and 2.1 exports every number.

The presets have 2.0's values (ddr4_bins.py). Its closed row policy runs as open pages.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import count, islice, takewhile
from typing import Any

from secnvm.configuration.channels import key_of_channel
from secnvm.configuration.devices import ddr4_bins, dram
from secnvm.configuration.devices.entries import Entries, Entry
from secnvm.configuration.settings import Config
from secnvm.errors import InputError, known_name

# Each of our timings, with Ramulator's name.
_TIMINGS = {
    name: "n" + name.replace("_", "").upper()
    for name in (
        *("cl", "cwl", "rcd", "rp", "ras", "rtp", "wr", "ccd_s", "ccd_l", "rrd_s", "rrd_l"),
        *("faw", "wtr_s", "wtr_l", "rfc", "refi"),
    )
} | {"rank_switch": "nCS"}
_FASTEST_RATE = 2_000_000  # Whose clock takes a picosecond.
_READ_TO_WRITE = 2  # A constant there.
# The order of the lists in an export.
_EXPORTED_TIMINGS = (
    *("rate", "nBL", "nCL", "nRCD", "nRP", "nRAS", "nRC", "nWR", "nRTP", "nCWL", "nCCDS", "nCCDL"),
    *("nRRDS", "nRRDL", "nWTRS", "nWTRL", "nFAW", "nRFC", "nREFI", "nCS", "tCK_ps"),
)
_LEVELS = ("channel", "rank", "bankgroup", "bank", "row", "column")
_MAPPINGS = {"RoBaRaCoCh": ("row", "bank", "group", "rank", "column")}
# Its one preset, in volts and milliamperes.
_SUPPLY = dram.supply_keys(
    Fraction("1.2"),
    {"idd0": 60, "idd2n": 50, "idd3n": 55, "idd4r": 145, "idd4w": 145, "idd5b": 362},
)
_MOST_ENTRIES, _MOST_LEVELS = 200_000, 32  # Aliases can make a short file endless.
_SYSTEM, _CONTROLLERS = "MemorySystem", "memory_system.controllers"


def parse(text: str, file: str) -> Entries:
    try:
        import yaml
    except ImportError:  # Only sst's own interpreter can lack it.
        raise InputError(f"{file}: reading YAML needs PyYAML") from None
    try:
        root = yaml.compose(text, yaml.BaseLoader)
        entries = list(islice(_leaves(root, ()), _MOST_ENTRIES)) if root else []
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{file}, line {mark.line + 1}" if mark else file
        reason = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise InputError(f"{place}: this is not valid YAML: {reason}") from None
    except RecursionError:
        raise InputError(f"{file}: its members are nested too deeply") from None
    if len(entries) == _MOST_ENTRIES:
        raise InputError(f"{file}: it has more than {_MOST_ENTRIES:,} members")
    return Entries(file, entries)


def _leaves(node: Any, path: tuple[str, ...]) -> Iterator[Entry]:
    if len(path) > _MOST_LEVELS:
        raise RecursionError
    if node.id == "scalar" or not node.value:
        yield Entry(".".join(path), node.value or "", node.start_mark.line + 1)
        return
    members: dict[str, Any] = {}
    for at, item in enumerate(node.value):
        name, value = (at, item) if node.id == "sequence" else (item[0].value, item[1])
        members.setdefault(name if isinstance(name, str) else str(at), value)  # The first counts.
    for name, value in members.items():
        yield from _leaves(value, (*path, name))


def keys_of(entries: Entries, whole_memory: bool) -> Config:
    if f"{_SYSTEM}.DRAM.impl" in entries:
        return _with_presets(entries, whole_memory)
    paths = (f"{_CONTROLLERS}.{number}" for number in count())
    controllers = list(takewhile(lambda path: f"{path}.dram.impl" in entries, paths))
    if not controllers:
        raise InputError(
            f"{entries.file}: it names no DRAM, as Ramulator 2 does in {_SYSTEM}.DRAM.impl "
            f"or in {_CONTROLLERS}"
        )
    if not whole_memory:
        return _exported(entries, controllers[0])[0]
    (first, *others), sizes = zip(*(_exported(entries, path) for path in controllers), strict=True)
    own = {
        key_of_channel(channel, key): value
        for channel, keys in enumerate(others, 1)
        for key, value in keys.items()
        if value != first.get(key)
    }
    if len(set(sizes)) > 1:
        entries.notes.append("its channels differ in size, and ours share their sum equally")
    system = dram.system_keys(len(sizes), sum(sizes))
    return {**first, **own, **system}


def _with_presets(entries: Entries, whole_memory: bool) -> Config:
    device = f"{_SYSTEM}.DRAM"
    _require_ddr4(entries, device, f"{device}.org.channel_width")
    org = _preset(entries, f"{device}.org", ddr4_bins.CHIPS)
    for name in (*_LEVELS[0 if whole_memory else 1 :], "dq", "density"):
        if (entry := f"{device}.org.{name}") in entries or name not in org:
            org[name] = entries.whole(entry, least=1)
    timing = _timing_with_preset(entries, f"{device}.timing", org)
    keys = _channel(entries, org, timing, f"{_SYSTEM}.AddrMapper.impl", f"{device}.timing.nBL")
    if entries.peek(f"{device}.current.preset") == "Default":
        keys |= _SUPPLY
        for name in ("current.preset", "voltage.preset", "drampower_enable"):
            entries.accept(f"{device}.{name}", ["Default", "true"])
    entries.accept(f"{_SYSTEM}.impl", ["GenericDRAM"])
    _accept_controller(entries, f"{_SYSTEM}.Controller", "Scheduler", "RefreshManager", "RowPolicy")
    if whole_memory:
        keys |= dram.system_keys(org["channel"], org["channel"] * _bytes(org))
    return keys


def _timing_with_preset(entries: Entries, path: str, org: Mapping[str, int]) -> dict[str, int]:
    """A timing may be given in clocks, as nRCD, or in nanoseconds, as tRCD."""
    timing = _preset(entries, path, ddr4_bins.SPEED_BINS)
    if not timing:
        timing["rate"] = entries.whole(f"{path}.rate", least=2)
        if timing["rate"] > _FASTEST_RATE:
            raise entries.refusal(f"{path}.rate", "expected millions of transfers a second")
    elif f"{path}.rate" in entries:
        raise entries.refusal(f"{path}.rate", "Ramulator refuses a rate beside a preset")
    timing |= ddr4_bins.clocks_of_a_chip(timing["rate"], org["dq"], org["density"])
    for name in ("nBL", *_TIMINGS.values()):
        clocks, time = f"{path}.{name}", f"{path}.t{name[1:]}"
        if time in entries and clocks not in entries:
            timing[name] = ddr4_bins.in_clocks(entries.number(time), timing["rate"])
        elif clocks in entries or name not in timing:
            timing[name] = entries.whole(clocks)
    entries.accept(f"{path}.nRC", [str(timing["nRAS"] + timing["nRP"])])
    return timing


def _preset(entries: Entries, path: str, presets: Mapping[str, dict[str, int]]) -> dict[str, int]:
    if (name := f"{path}.preset") not in entries:
        return {}
    lowered = {each.lower(): values for each, values in presets.items()}
    try:
        return dict(lowered[known_name("preset", entries.text(name), lowered)])
    except InputError as error:
        raise entries.refusal(name, str(error)) from None


def _exported(entries: Entries, controller: str) -> tuple[Config, int]:
    """One channel's keys, and its bytes."""
    device = f"{controller}.dram"
    _require_ddr4(entries, device, f"{device}.channel_width")
    org = {n: entries.whole(f"{device}.org.count.{at}", least=1) for at, n in enumerate(_LEVELS)}
    org["dq"] = entries.whole(f"{device}.org.dq", least=1)
    timing = {n: entries.whole(f"{device}.timing.{at}") for at, n in enumerate(_EXPORTED_TIMINGS)}
    entries.accept("memory_system.impl", ["GenericDRAM"])
    _accept_controller(entries, controller, "scheduler", "refresh_manager", "row_policy")
    mapper = f"{controller}.addr_mapper.impl"
    return _channel(entries, org, timing, mapper, f"{device}.timing.1"), _bytes(org)


def _require_ddr4(entries: Entries, device: str, width: str) -> None:
    if entries.text(f"{device}.impl").upper() != "DDR4":
        raise dram.not_modelled(entries, f"{device}.impl")
    if width in entries:
        dram.require_our_burst(entries, width, entries.whole(width), 64)


def _accept_controller(entries: Entries, path: str, order: str, refresh: str, rows: str) -> None:
    entries.accept(f"{path}.impl", ["Generic", "GenericDDR"])
    entries.accept(f"{path}.{order}.impl", ["FRFCFS"])
    entries.accept(f"{path}.{refresh}.impl", ["AllBank"])
    entries.accept(f"{path}.{rows}.impl", ["OpenRowPolicy", "Open"])


def _channel(
    entries: Entries, org: Mapping[str, int], timing: Mapping[str, int], mapper: str, burst: str
) -> Config:
    dram.require_our_burst(entries, burst, timing["nBL"], 4)
    chips = _organisation(org)
    clocks = {ours: timing[name] for ours, name in _TIMINGS.items()}
    keys = dram.ddr4_keys(timing["rate"], chips, clocks | {"read_to_write": _READ_TO_WRITE})
    keys |= dram.chip_count(org["dq"])
    order = _MAPPINGS.get(entries.peek(mapper) or "", ())
    # Its closed policy too leaves an idle row open, and closes one only after so many accesses.
    return keys | dram.OPEN_PAGE | dram.mapping_keys(entries, mapper, order, chips)


def _organisation(org: Mapping[str, int]) -> dram.Organisation:
    return dram.Organisation(org["rank"], org["bankgroup"], org["bank"], 8 * org["column"])


def _bytes(org: Mapping[str, int]) -> int:
    return _organisation(org).bytes_with(org["row"])
