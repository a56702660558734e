"""NVMain's .config: a name and a value on each line, with times in clocks of CLK megahertz.

A file with a tWP or with UseRefresh false is PCM, and any other is DDR4. A row is RBSize columns of
64 bytes. Names are case-sensitive, so the RBsize of NVMain's own files has no effect there or here.
The channels and the capacity are taken if the file gives CHANNELS and ROWS.

A PCM's write takes tWP plus any tWR, in the mode of the longer, and there is no tRP. It costs Ewr,
and Eset and Ereset for 256 bits each. Their defaults add 39.9 nJ, so set both to 0 if Ewr is the
whole. EnduranceDistMean is nvm.endurance, unless EnduranceModel is NullModel. A DRAM's currents
are a chip's, which NVMain divides by BANKS.
"""

import math
import re
from fractions import Fraction

from secnvm.configuration.devices import dram
from secnvm.configuration.devices.entries import NUMBER, Entries, Entry
from secnvm.configuration.settings import Config
from secnvm.errors import InputError, quoted

_DEFAULTS = {
    **{"BANKS": 8, "RANKS": 2, "ROWS": 65536, "COLS": 32, "RBSize": 32, "RefreshRows": 4},
    **{"tAL": 0, "tBURST": 4, "tCAS": 10, "tCCD": 4, "tCWD": 7, "tRAS": 24, "tRAW": 20, "tRCD": 9},
    **{"tREFW": 42666667, "tRFC": 107, "tRP": 9, "tRRDR": 5, "tRTP": 5, "tRTRS": 1},
    **{"tWP": 0, "tWR": 10, "tWTR": 5, "ClosePage": 1, "DeviceWidth": 8},
    **{"EIDD0": 85, "EIDD2N": 37, "EIDD3N": 40, "EIDD4R": 160, "EIDD4W": 165, "EIDD5B": 200},
}
# Volts, and nanojoules.
_REAL_DEFAULTS = {
    "Voltage": 1.5,
    "Erd": 3.405401,
    "Eopenrd": 1.08108,
    "Ewr": 1.02375,
    "Eset": 0.101581,
    "Ereset": 0.054331,
    "Eactstdby": 0.09009,
}
_CURRENTS = ("idd0", "idd2n", "idd3n", "idd4r", "idd4w", "idd5b")
_DRAM_TIMINGS = {
    **{"cl": "tCAS", "cwl": "tCWD", "rcd": "tRCD", "rp": "tRP", "ras": "tRAS", "rtp": "tRTP"},
    **{"wr": "tWR", "faw": "tRAW", "rfc": "tRFC", "read_to_write": "tRTRS", "rank_switch": "tRTRS"},
    **{"ccd_s": "tCCD", "rrd_s": "tRRDR", "wtr_s": "tWTR"},
    **{"ccd_l": "tCCD", "rrd_l": "tRRDR", "wtr_l": "tWTR"},
}
_PCM_TIMINGS = {
    **{"read_latency": "tRCD", "t_cl": "tCAS", "t_cwd": "tCWD"},
    **{"t_burst": "tBURST", "t_faw": "tRAW", "t_wtr": "tWTR"},
}
_MICROSECONDS = {"ns": Fraction(1, 1000), "us": Fraction(1), "ms": Fraction(1000)}
_FIELDS = {"R": "row", "RK": "rank", "BK": "bank", "C": "column"}
_NO_DEVICE = {"PerfectMemory": "this memory takes no time, which secnvm does not model"} | (
    dict.fromkeys(
        ("DRC", "PredictorDRC", "LH_Cache", "LO_Cache"),
        "this is a DRAM cache in front of a memory, which secnvm does not model",
    )
)
# Only the first is a comment to NVMain, but it passes over all that follows a value.
_REMARK = re.compile(r"(;|(?<!\S)(#|//)).*")
_MAPPING = "AddressMappingScheme"
_COLUMN_BYTES = 64
_MOST_BANKS_IN_A_GROUP = 8


def parse(text: str, file: str) -> Entries:
    lines = (_REMARK.sub("", line).split() for line in text.split("\n"))
    entries = [Entry(words[0], " ".join(words[1:]), n) for n, words in enumerate(lines, 1) if words]
    return Entries(file, entries)


def channel_files(entries: Entries) -> dict[int, str]:
    """The channels that have a file of their own, whose entries override these."""
    names = {n: f"CONFIG_CHANNEL{n}" for n in range(min(_channels(entries), 256))}
    return {n: entries.text(name) for n, name in names.items() if entries.peek(name)}


def system_keys(entries: Entries) -> Config:
    """What the file leaves open stays the machine's."""
    keys = {}
    if "CHANNELS" in entries or channel_files(entries):
        keys["nvm.channels"] = str(_channels(entries))
    if keys and "ROWS" in entries:
        memory = _Memory(entries)
        columns = math.prod(map(memory.count, ("RANKS", "BANKS", "ROWS", "COLS")))
        keys["nvm.capacity"] = f"{_channels(entries) * columns * _COLUMN_BYTES}B"
    return keys


def _channels(entries: Entries) -> int:
    return entries.whole("CHANNELS", least=1) if "CHANNELS" in entries else 2


def channel_keys(*files: Entries) -> Config:
    """A channel's own file comes before the memory's."""
    memory = _Memory(*files)
    if not memory.has("CLK"):
        raise InputError(f"{files[0].file}: it does not give CLK, the clock of NVMain's timings")
    if reason := _NO_DEVICE.get(memory.peek("MEM_CTL")):
        raise memory.refusal("MEM_CTL", reason)
    if not memory.flag("UniformWrites", True):
        raise memory.refusal(
            "UniformWrites", "a write's time depends on its data, which secnvm does not model"
        )
    if memory.peek("WriteMode") == "WriteBack":
        raise memory.refusal(
            "WriteMode", "secnvm does not model writes that wait in the row buffer"
        )
    memory.accept("WriteMode", "WriteThrough")
    memory.accept("RAW", "4")
    memory.accept("MATHeight", memory.peek("ROWS"))
    has_pulse = memory.has("tWP") and memory.clocks("tWP") > 0
    if has_pulse or not memory.flag("UseRefresh", True):
        return _pcm(memory) | _pcm_energy(memory) | _endurance(memory)
    return _dram(memory) | _dram_energy(memory)


class _Memory:
    """Reads each entry from the first file that has it, as NVMain would."""

    def __init__(self, *files: Entries) -> None:
        self._files = files

    def file_with(self, name: str) -> Entries:
        if found := next((each for each in self._files if name in each), None):
            return found
        for each in self._files:
            for other in each.names():
                if other.startswith(f"{name}="):
                    raise InputError(
                        f"{each.file}: {quoted(other)} sets nothing, since NVMain's file has a "
                        "space between a name and its value"
                    )
            each.notes += [
                f"NVMain reads {name} and passes over {other}, so secnvm does too"
                for other in each.names()
                if other.lower() == name.lower()
            ]
        return self._files[0]

    def has(self, name: str) -> bool:
        return name in self.file_with(name)

    def peek(self, name: str) -> str:
        return self.file_with(name).peek(name) or ""

    def accept(self, name: str, modelled: str) -> None:
        self.file_with(name).accept(name, [modelled])

    def refusal(self, name: str, reason: str) -> InputError:
        return self.file_with(name).refusal(name, reason)

    def count(self, name: str, least: int = 1) -> int:
        return self.file_with(name).whole(name, _DEFAULTS.get(name), least)

    def number(self, name: str) -> Fraction:
        return self.file_with(name).number(name, (_DEFAULTS | _REAL_DEFAULTS)[name])

    def has_energy(self, by_currents: bool) -> bool:
        """Whether the file gives it in the way that our device takes it."""
        file = self.file_with("EnergyModel")
        if (self.peek("EnergyModel") in ("", "current")) != by_currents:
            wanted = "currents" if by_currents else "energies, with EnergyModel energy"
            file.notes.append(f"the energy stays the machine's, since this device takes {wanted}")
            return False
        file.use("EnergyModel")
        return True

    def flag(self, name: str, default: bool) -> bool:
        if not self.has(name):
            return default
        text = self.file_with(name).text(name)
        if text != "true" and text.lower() not in ("false", "0", "no", "off"):
            raise self.refusal(name, "expected true or false; NVMain takes all but `true` as false")
        return text == "true"

    def megahertz(self) -> int:
        if (clock := int(self.file_with("CLK").number("CLK"))) == 0:
            raise self.refusal("CLK", "expected 1 MHz or more")
        return clock

    def clocks(self, name: str) -> int:
        text = self.file_with(name).text(name, _DEFAULTS[name])
        if not (found := re.fullmatch(f"({NUMBER})([num]s)?", text)):
            raise self.refusal(name, "expected clocks, or a time with no space, such as 7.5ns")
        per_unit = _MICROSECONDS[found[2]] * self.megahertz() if found[2] else 1
        return math.ceil(Fraction(found[1]) * per_unit)

    def time(self, clocks: int) -> str:
        return f"{round(Fraction(clocks * 1_000_000, self.megahertz()))}ps"

    def address_fields(self) -> list[str]:
        fields = (self.peek(_MAPPING) or "R:SA:RK:BK:CH:C").split(":")
        return [_FIELDS[field] for field in fields if field in _FIELDS]

    def row_bytes(self) -> int:
        return min(self.count("RBSize"), self.count("COLS")) * _COLUMN_BYTES


def _pcm(memory: _Memory) -> Config:
    # NVMain's default for tWR is a DRAM's, which a file with a write pulse does not mean.
    pulse = memory.clocks("tWP")
    recovery = memory.clocks("tWR") if memory.has("tWR") or not pulse else 0
    keys = {f"nvm.{key}": memory.time(memory.clocks(name)) for key, name in _PCM_TIMINGS.items()}
    keys |= {
        "nvm.timing": "builtin",
        "nvm.ranks": str(memory.count("RANKS")),
        "nvm.banks": str(memory.count("BANKS")),
        "nvm.row_size": f"{memory.row_bytes()}B",
        "nvm.bank_run": f"{memory.count('COLS') * _COLUMN_BYTES}B",
        "nvm.write_latency": memory.time(pulse + recovery),
        "nvm.write_mode": "pulse" if pulse >= recovery else "recovery",
    }
    for name, modelled in (("UseRefresh", "false"), ("ClosePage", "0"), ("tAL", "0")):
        memory.accept(name, modelled)
    fields = memory.address_fields()
    if fields[:1] == ["row"] and "column" in (fields[-1], *fields[1:2]):
        memory.file_with(_MAPPING).use(_MAPPING)
        is_last = fields[-1] == "column"
        keys["nvm.mapping"] = "row-rank-bank-column" if is_last else "row-column-rank-bank"
    return keys


def _pcm_energy(memory: _Memory) -> Config:
    if not memory.has_energy(by_currents=False):
        return {}
    # NVMain programs every cell, and without data takes half of the 512 bits to be set.
    cells = 256 * (memory.number("Eset") + memory.number("Ereset"))
    nanojoules = {
        "nvm.activate_energy": memory.number("Erd"),
        "nvm.read_energy": memory.number("Eopenrd"),
        "nvm.write_energy": memory.number("Ewr") + cells,
    }
    keys = {key: f"{round(each * 10**6)}fJ" for key, each in nanojoules.items()}
    milliwatts = memory.number("Eactstdby") * memory.megahertz()  # It is charged for each clock.
    return keys | {"nvm.standby_power": f"{round(milliwatts * 1000)}uW"}


def _endurance(memory: _Memory) -> Config:
    """Without a model, the mean is only a placeholder."""
    if memory.peek("EnduranceModel") in ("", "NullModel") or not memory.has("EnduranceDistMean"):
        return {}
    return {"nvm.endurance": str(memory.count("EnduranceDistMean"))}


def _dram_energy(memory: _Memory) -> Config:
    if not memory.has_energy(by_currents=True):
        return {}
    currents = {name: memory.number(f"E{name.upper()}") for name in _CURRENTS}
    supply = dram.supply_keys(memory.number("Voltage"), currents)
    return dram.chip_count(memory.count("DeviceWidth")) | supply


def _dram(memory: _Memory) -> Config:
    """NVMain's DRAM names no standard. It is DDR4 in which bank groups make no difference."""
    dram.require_our_burst(memory.file_with("tBURST"), "tBURST", memory.clocks("tBURST"), 4)
    memory.accept("RATE", "2")
    memory.accept("BusWidth", "64")
    banks = memory.count("BANKS")
    memory.accept("BanksPerRefresh", str(banks))
    groups = math.ceil(banks / _MOST_BANKS_IN_A_GROUP)
    if banks % groups:
        raise memory.refusal("BANKS", "expected a power of two")
    chips = dram.Organisation(memory.count("RANKS"), groups, banks // groups, memory.row_bytes())
    clocks = {ours: memory.clocks(name) for ours, name in _DRAM_TIMINGS.items()}
    refreshes = max(memory.count("ROWS") // memory.count("RefreshRows"), 1)
    clocks["refi"] = memory.clocks("tREFW") // refreshes
    keys = dram.ddr4_keys(2 * memory.megahertz(), chips, dram.posted(clocks, memory.clocks("tAL")))
    keys |= dram.CLOSED_PAGE if memory.count("ClosePage", least=0) else dram.OPEN_PAGE
    order = [
        part
        for field in memory.address_fields()
        for part in ((field, "group") if field == "bank" else (field,))
    ]
    return keys | dram.mapping_keys(memory.file_with(_MAPPING), _MAPPING, order, chips)
