"""Judges a warm-up by what it has counted: whether a longer one would give another result.

Two things must hold. Everything that fills has filled, since rates are level until it has. And the
last two spans, each of half a doubling, have the same rates.

Full means that a cache has missed 1.25 times its size, that the PUB has turned over twice (the
first turnover evicts nothing), that counters which start at zero have had the writes for two
overflows of each page, and that a memoization table has had its epochs. Each of these is a gate.
One does not count if what fills it is under 0.5% of the work, and one that would not open before
the cap is reported, and waited for only in a trace. A structure that grows ends the warm-up.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from secnvm.configuration.config import Config
from secnvm.configuration.model import ask, facts_of
from secnvm.configuration.quantities import size_bytes, whole_number
from secnvm.running.drift import Drift
from secnvm.warming.epochs import AGE, FREE_EPOCHS, epochs_to_settle, requests_per_epoch

# A warm-up goes on until the spans agree within the first. A result is marked beyond the second,
# so that chance does not mark one that has been made longer for another scheme's sake.
WAITED_FOR, REPORTED = 0.01, 0.025
_NEGLIGIBLE = 0.005  # Of a span's weight.
_LEAST_WEIGHT = 50_000
_INSTRUCTIONS_PER_ACCESS = 2000  # So many take about as long as one access to the NVM.
_OVERFILL = 1.25  # Lines fall into sets by chance, so the last set fills late.
_PUB_TURNOVERS = 2
_OVERFLOWS_OF_A_PAGE = 2
_GROWTH = 0.02  # Items for each operation.
_REQUESTS = ("requests.reads", "requests.writes")
TURNOVERS = "pub_turnovers"
PUB_FILLED = "pub_filled"  # By warmup.fill_pub, which asks for no second turnover.


class Mark(NamedTuple):
    """What has been counted by a stop. A count that is missing is 0."""

    operations: int
    counts: dict[str, float]


@dataclass(frozen=True)
class Span:
    start: Mark
    end: Mark

    def count(self, *names: str) -> float:
        return sum(self.end.counts.get(name, 0) - self.start.counts.get(name, 0) for name in names)

    def rate(self, *names: str) -> float:
        """For each operation of a core."""
        return self.count(*names) / (self.end.operations - self.start.operations)

    @property
    def weight(self) -> float:
        """Its work, in accesses to the NVM."""
        accesses = self.count("nvm.reads.total", "nvm.writes.total")
        return accesses + self.count("instructions") / _INSTRUCTIONS_PER_ACCESS


class Gate(NamedTuple):
    """Something that fills, and has not."""

    drift: Drift
    opens_at: float  # In operations, at the present rate.


class Judgement:
    def __init__(self, config: Config, marks: Sequence[Mark]) -> None:
        self._config, self._marks = config, marks
        self.length = marks[-1].operations
        self._whole = Span(marks[0], marks[-1])  # The fill does not count.
        middle, start = (_nearest(marks, self.length / ratio) for ratio in (2**0.5, 2))
        self._before, self.last = Span(start, middle), Span(middle, marks[-1])

    @property
    def has_spans(self) -> bool:
        return 0 < self._before.start.operations < self._before.end.operations < self.length

    @property
    def is_long_enough(self) -> bool:
        return self.has_spans and self._before.weight >= _LEAST_WEIGHT

    @property
    def has_had_its_epochs(self) -> bool:
        """False without a memoization table."""
        needed = epochs_to_settle(self._config) * requests_per_epoch(self._config)
        return facts_of(self._config).memoizes and self._whole.count(*_REQUESTS) >= needed

    def when_cpu_caches_filled(self) -> "Judgement":
        """Or this one, if they have not."""
        full = misses_to_fill(self._config, cpu_cache_bytes(self._config))
        earlier = (Judgement(self._config, self._marks[:end]) for end in range(1, len(self._marks)))
        return next(
            (
                each
                for each in earlier
                if each.has_spans and each._whole.count("requests.reads") >= full
            ),
            self,
        )

    def operations_for(self, requests: int, accesses: int) -> float:
        """Those that make so many of either, at the latest rates."""
        by_requests = self.last.rate(*_REQUESTS) / requests
        return 1 / max(by_requests, self.last.rate("core.loads", "core.stores") / accesses, 1e-12)

    def gates(self) -> list[Gate]:
        gates = [self._cache_gate(*cache) for cache in self._caches()]
        if (facts := facts_of(self._config)).has_pub:
            gates.append(self._pub_gate())
        if facts.counters_overflow:
            gates.append(self._counter_gate())
        if facts.memoizes:
            gates.append(self._memo_gate())
        return [gate for gate in gates if gate]

    def growth(self) -> Drift | None:
        if not self.has_spans:
            return None
        inserts = self.last.count("workload.inserts")
        added = inserts - self.last.count("workload.deletes")
        change = added / self.last.count("core.operations")
        # A structure's size also wanders by chance.
        if abs(change) <= _GROWTH or abs(added) <= 4 * math.sqrt(inserts):
            return None
        verb = "grow" if added > 0 else "shrink"
        return Drift(
            "workload", change, f"the structures {verb} by {abs(change):.2f} items an operation"
        )

    def changes(self, tolerance: float) -> list[Drift]:
        """A rate is set against all the work, since a rare event may double and cost little."""
        per_operation = self.last.weight / (self.length - self.last.start.operations)
        writes = max(self.last.rate("nvm.writes.total"), per_operation / 10)
        found = []
        for name, scale in (
            ("nvm.writes.total", writes),
            ("nvm.reads.total", per_operation),
            ("instructions", self.last.rate("instructions")),
        ):
            before, last = self._before.rate(name), self.last.rate(name)
            if abs(last - before) > tolerance * scale:
                change = (last - before) / (before or last)
                found.append(
                    Drift(name, change, f"{name} moved by {change:+.1%} late in the warm-up")
                )
        if self._before.count("memo.lookups") and self.last.count("memo.lookups"):
            before, last = (
                s.count("memo.hits") / s.count("memo.lookups") for s in (self._before, self.last)
            )
            if abs(last - before) > tolerance:
                text = f"memo.hit_rate went from {before:.0%} to {last:.0%} late in the warm-up"
                found.append(Drift("memo.hit_rate", last - before, text))
        return found

    def drift(self) -> list[Drift]:
        growth = [each] if (each := self.growth()) else []
        if not self.is_long_enough:
            return [*growth, TOO_SHORT]
        return [*growth, *(gate.drift for gate in self.gates()), *self.changes(REPORTED)]

    def remarks(self) -> list[str]:
        """What is not as in a long run, and does not count as drift."""
        remarks = []
        facts, free = facts_of(self._config), whole_number(self._config, FREE_EPOCHS)
        if (
            self.is_long_enough
            and facts.has_pub
            and self._hardly_uses_the_pub
            and self.pub_turnovers < 1
        ):
            remarks.append(
                f"the PUB has turned over {self.pub_turnovers:.2g} times, "
                "since the workload hardly uses it"
            )
        if self.has_had_its_epochs and free:
            remarks.append(
                f"{free} epochs with no budget stand in for the table's ageing, "
                "which can flatter its hit rate"
            )
        return remarks

    @property
    def pub_turnovers(self) -> float:
        return self._whole.count(TURNOVERS)

    @property
    def _hardly_uses_the_pub(self) -> bool:
        return self._is_negligible(self.last.count("pcb.updates") - self.last.count("pcb.merges"))

    def _caches(self) -> list[tuple[str, int, list[str]]]:
        """Each with its bytes, and with the counts of what comes into it."""
        config = self._config
        channels, kinds = whole_number(config, "nvm.channels"), ("counter", "mac", "tree")
        caches = []
        if self._whole.count("l1.hits", "l1.misses"):  # A trace may be taken below them.
            caches.append(("last-level cache", cpu_cache_bytes(config), ["requests.reads"]))
        if config["metadata_cache.unified"] == "true":
            size = channels * size_bytes(config, "metadata_cache.size")
            return [*caches, ("metadata cache", size, [f"{kind}_cache.misses" for kind in kinds])]
        for kind in kinds:
            size = channels * size_bytes(config, f"{kind}_cache.size")
            caches.append((f"{kind.replace('mac', 'MAC')} cache", size, [f"{kind}_cache.misses"]))
        return caches

    def _cache_gate(self, name: str, size: int, misses: list[str]) -> Gate | None:
        if self._is_negligible(self.last.count(*misses)):
            return None
        full = misses_to_fill(self._config, size)
        share = self._whole.count(*misses) / full
        return self._gate(name, f"the {name} is {share:.0%} full", misses, full)

    def _pub_gate(self) -> Gate | None:
        if self._hardly_uses_the_pub or self._whole.count(PUB_FILLED):
            return None
        text = f"the PUB has turned over {self.pub_turnovers:.2g} times, and needs {_PUB_TURNOVERS}"
        gate = self._gate(PUB, text, [TURNOVERS], _PUB_TURNOVERS)
        is_wanted = self._config["pub.prefilled"] == "true"
        return gate._replace(opens_at=math.inf) if gate and not is_wanted else gate

    def _counter_gate(self) -> Gate | None:
        """Counters that start at zero re-encrypt nothing until they have been written enough."""
        if whole_number(self._config, AGE) or self._is_negligible(
            self.last.count("requests.writes")
        ):
            return None
        if not (distance := ask("warming.overflows", settings=self._config)):
            return None
        needed = _OVERFLOWS_OF_A_PAGE * distance * self.last.end.counts["pages_written"]
        share = self._whole.count("requests.writes") / needed
        text = f"the counters have had {share:.0%} of the writes that age them"
        return self._gate("counters", text, ["requests.writes"], needed)

    def _memo_gate(self) -> Gate | None:
        if self._is_negligible(self.last.count("memo.lookups")):
            return None
        epoch, needed = requests_per_epoch(self._config), epochs_to_settle(self._config)
        epochs = self._whole.count(*_REQUESTS) / epoch
        text = f"the memoization table has had {epochs:,.0f} of its {needed:,} epochs"
        return self._gate("memoization table", text, _REQUESTS, needed * epoch)

    def _gate(self, what: str, text: str, names: Sequence[str], needed: float) -> Gate | None:
        missing, rate = needed - self._whole.count(*names), self.last.rate(*names)
        if missing <= 0:
            return None
        return Gate(
            Drift(what, missing / needed, text), self.length + missing / rate if rate else math.inf
        )

    def _is_negligible(self, count: float) -> bool:
        return count <= _NEGLIGIBLE * self.last.weight


PUB = "PUB"
TOO_SHORT = Drift("warm-up", None, "the warm-up is too short to show a steady state")


def cpu_cache_bytes(config: Config) -> int:
    return size_bytes(config, "llc.size") + whole_number(config, "cores") * size_bytes(
        config, "l2.size"
    )


def misses_to_fill(config: Config, size: int) -> float:
    return _OVERFILL * size / whole_number(config, "block_bytes")


def _nearest(marks: Sequence[Mark], operations: float) -> Mark:
    return min(marks, key=lambda mark: abs(mark.operations - operations))
