"""What a scheme needs beyond time, by arithmetic from its keys: storage, and hash hardware.

Storage is payload, without address tags.
"""

import math
from dataclasses import dataclass

from secnvm.configuration.config import Config
from secnvm.configuration.guarantees import has_co_located_macs
from secnvm.configuration.quantities import count, size_bytes

_WORD = 8  # A hash, a root counter or an address. It also stands in for a tracking table's entry.
_AES_BYTES = 16
_MACS_IN_A_BLOCK = 8
_SMALL_TREE_ARITY = 8
_SPARE_SHADOW_SLOTS = 64
_BYTES_FOR_A_COUNTER = {"split": 1, "sc64": 1, "sgx": 8, "morphable": 0.5}
_PERSISTENCE = "write-back write-through write-reduction partial-updates stop-loss"
_ACCOUNTED_FOR = {
    "policy.counters": "none split sc64 sgx morphable",
    "policy.node_counters": "split sc64 sgx morphable",
    "policy.pad": "none aes memoized",
    "policy.mac": "none separate co-located dot-product",
    "policy.check_bits": "none co-located",
    "policy.tree": "none bonsai sit sit-summing",
    "policy.reach": "lazy eager shortcut forest",
    "policy.schedule": "serial pipelined out-of-order coalescing",
    "policy.counter_persistence": _PERSISTENCE,
    "policy.mac_persistence": _PERSISTENCE,
    "policy.commit": "whole data-apart root-apart root-unordered",
    "policy.recovery_aid": "none shadow-table bitmap",
    "pub.eviction": "wtsc wtbc",
}


@dataclass(frozen=True)
class Resources:
    """The first three give bytes, by part."""

    non_volatile: dict[str, int]
    volatile: dict[str, int]
    nvm: dict[str, int]
    hashes_in_flight: int


def uncounted(config: Config) -> list[str]:
    """The choices whose own state this arithmetic knows nothing of."""
    return [
        f"{key}={config[key]}"
        for key, known in _ACCOUNTED_FOR.items()
        if config[key] not in known.split()
    ]


def resources_of(config: Config) -> Resources:
    """For one channel and separate metadata caches, as the survey's machine has."""
    design = _Design(config)
    parts = (design.non_volatile(), design.volatile(), design.nvm())
    non_volatile, volatile, nvm = ({name: n for name, n in each.items() if n} for each in parts)
    return Resources(non_volatile, volatile, nvm, design.hashes_in_flight())


def tree_levels(config: Config) -> list[int]:
    """The blocks at each level in NVM, from the counters up."""
    return _Design(config).levels


class _Design:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.policy = {key.removeprefix("policy."): value for key, value in config.items()}
        self.block = count(config, "block_bytes")
        self.data_blocks = size_bytes(config, "nvm.capacity") // self.block
        self.counters = int(self.block / _BYTES_FOR_A_COUNTER.get(self.policy["counters"], 1))
        self.co_located = has_co_located_macs(config)
        self.mac_blocks = self.has("mac") and not self.co_located
        self.counter_tree = self.policy["tree"] in ("sit", "sit-summing")
        self.counters_by_trial = self.policy["counter_persistence"] == "stop-loss"
        persistence = (self.policy["counter_persistence"], self.policy["mac_persistence"])
        self.pub = "partial-updates" in persistence
        self.levels = self._levels()

    def has(self, policy: str) -> bool:
        return self.policy[policy] != "none"

    def uses(self, policy: str, choice: str) -> bool:
        return self.has("tree") and self.policy[policy] == choice

    def cached(self, kind: str) -> int:
        return size_bytes(self.config, f"{kind}_cache.size") // self.block

    def _levels(self) -> list[int]:
        levels = [self.data_blocks // self.counters] if self.has("counters") else []
        if not self.has("tree") or self.uses("reach", "forest"):
            return levels
        arity, least = (count(self.config, f"tree.{key}") for key in ("arity", "min_levels"))
        # A counter tree's root is a whole node, and one of its levels.
        below_root, on_chip = (arity, 1) if self.counter_tree else (1, 0)
        while levels[-1] > below_root or len(levels) + on_chip < least:
            levels.append(-(-levels[-1] // arity))
        return levels

    def non_volatile(self) -> dict[str, int]:
        roots = self.levels[-1] * _WORD if self.has("tree") else 0
        overflows = self.has("counters") and self.policy["counters"] != "sgx"
        status = (
            _WORD + self.counters // 8 + self.block
        )  # The page, its blocks to do, old counters.
        bitmap = count(self.config, "bitmap.adr_lines") * (_WORD + self.block)
        return {
            "write-pending queue": count(self.config, "wpq.entries") * self.block,
            "roots": roots,
            "recovery root": roots * self.uses("reach", "shortcut"),
            "small tree's root": _WORD * self.has("recovery_aid"),
            "bitmap lines": bitmap * self.uses("recovery_aid", "bitmap"),
            "PUB bounds": 2 * _WORD * self.pub,
            "re-encryption status": count(self.config, "engine.max_overflows") * status * overflows,
        }

    def volatile(self) -> dict[str, int]:
        counter_blocks = self.cached("counter") * self.has("counters")
        mac_blocks = self.cached("mac") * self.mac_blocks
        dirty_bits = counter_blocks * self.counters + mac_blocks * _MACS_IN_A_BLOCK
        small_tree = sum(_SMALL_TREE_ARITY**level for level in range(1, self._small_levels() + 1))
        return {
            "counter cache": counter_blocks * self.block,
            "MAC cache": mac_blocks * self.block,
            "tree cache": self.cached("tree") * self.block * (len(self.levels) > 1),
            "small tree": small_tree * _WORD,
            "shadow table's copy": self._shadow_slots() * _WORD,
            "dirty bits": dirty_bits // 8 * (self.pub and self.config["pub.eviction"] == "wtbc"),
            "tracking tables": self._tracked() * _WORD,
            "memoization tables": self._memoized() * _AES_BYTES,
        }

    def nvm(self) -> dict[str, int]:
        marked = sum(self.levels[0 if self.counters_by_trial else 1 :])
        return {
            "counters": sum(self.levels[:1]) * self.block,
            "MACs": self.data_blocks // _MACS_IN_A_BLOCK * self.block * self.has("mac"),
            "check bits": self.data_blocks * _WORD * self.has("check_bits"),
            "tree": sum(self.levels[1:]) * self.block,
            "PUB": size_bytes(self.config, "pub.size") * self.pub,
            "shadow table": self._shadow_slots() * _WORD,
            "bitmap": math.ceil(marked / 8) * self.uses("recovery_aid", "bitmap"),
        }

    def hashes_in_flight(self) -> int:
        """The most hashes of tree updates that the model lets run at once."""
        if not self.has("tree"):
            return 0
        durable = min(1 + int(self.policy["tree_write_through"]), len(self.levels))
        reach = len(self.levels) if self.uses("reach", "eager") else durable
        # A counter tree signs the blocks of a commit side by side, and no others.
        hashes, at_once = (durable, durable) if self.counter_tree else (reach, 1)
        if self.uses("schedule", "serial"):
            return at_once
        if self.uses("schedule", "pipelined"):
            return hashes + self._small_levels()
        # Out of order, every write in flight can have a step of its chain under way.
        return at_once * count(self.config, "engine.max_writes")

    def _small_levels(self) -> int:
        if not self.has("recovery_aid"):
            return 0
        levels = count(self.config, "small_tree.min_levels")
        while _SMALL_TREE_ARITY**levels < self.cached("tree"):
            levels += 1
        return levels

    def _shadow_slots(self) -> int:
        slots = self.cached("tree") + self.cached("counter") * self.counters_by_trial
        return (slots + _SPARE_SHADOW_SLOTS) * self.uses("recovery_aid", "shadow-table")

    def _tracked(self) -> int:
        if not self.has("tree") or self.uses("schedule", "serial"):
            return 0
        epochs = 0 if self.uses("schedule", "pipelined") else count(self.config, "ett.entries")
        return count(self.config, "ptt.entries") + epochs

    def _memoized(self) -> int:
        if self.policy["pad"] != "memoized":
            return 0
        groups, size, recent = (
            count(self.config, f"memo.{key}") for key in ("groups", "group_size", "recent_values")
        )
        # A dot-product MAC has a pad of its own, and under it SGX's tree has a second table.
        padded_macs = self.policy["mac"] == "dot-product"
        results = (2 if padded_macs else 1) * (2 if padded_macs and self.uses("tree", "sit") else 1)
        return (groups * size + recent) * results
