"""Judges a warm-up by what it has counted: whether a longer one would give another result.

Two things must hold. Everything that fills has filled, as gates.py tells. And the last two spans,
each of half a doubling, have the same rates. A gate that would not open before the cap is reported,
and waited for only in a trace. A structure that grows ends the warm-up.
"""

import math
from collections.abc import Sequence

from secnvm.configuration.config import Config
from secnvm.configuration.model import facts_of
from secnvm.running.drift import Drift
from secnvm.warming.epochs import epochs_to_settle, requests_per_epoch
from secnvm.warming.gates import Gates, cpu_cache_bytes, misses_to_fill
from secnvm.warming.marks import REQUESTS, Mark, Span

# A warm-up goes on until the spans agree within the first. A result is marked beyond the second,
# so that chance does not mark one that has been made longer for another scheme's sake.
WAITED_FOR, REPORTED = 0.01, 0.025
TOO_SHORT = Drift("warm-up", None, "the warm-up is too short to show a steady state")
_LEAST_WEIGHT = 50_000
_GROWTH = 0.02  # Items for each operation.


class Judgement:
    def __init__(self, config: Config, marks: Sequence[Mark]) -> None:
        self._config, self._marks = config, marks
        self.length = marks[-1].operations
        self._whole = Span(marks[0], marks[-1])  # The fill does not count.
        middle, start = (_nearest(marks, self.length / ratio) for ratio in (2**0.5, 2))
        self._before, self.last = Span(start, middle), Span(middle, marks[-1])
        self.gates = Gates(config, self._whole, self.last)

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
        return facts_of(self._config).memoizes and self._whole.count(*REQUESTS) >= needed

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
        by_requests = self.last.rate(*REQUESTS) / requests
        return 1 / max(by_requests, self.last.rate("core.loads", "core.stores") / accesses, 1e-12)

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
        return [*growth, *(gate.drift for gate in self.gates.closed()), *self.changes(REPORTED)]

    def remarks(self) -> list[str]:
        """What is not as in a long run, and does not count as drift."""
        turnovers = self.gates.pub_turnovers
        is_idle = facts_of(self._config).has_pub and self.gates.hardly_uses_the_pub
        if not (self.is_long_enough and is_idle and turnovers < 1):
            return []
        return [f"the PUB has turned over {turnovers:.2g} times, since the workload hardly uses it"]


def _nearest(marks: Sequence[Mark], operations: float) -> Mark:
    return min(marks, key=lambda mark: abs(mark.operations - operations))
