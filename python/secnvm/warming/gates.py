"""What must fill before a warm-up may end. Rates are level until it has, so they cannot tell.

Full means that a cache has missed 1.25 times its size, that the PUB has turned over twice (the
first turnover evicts nothing), that counters which start at zero have had the writes for two
overflows of each page, and that a memoization table has had its epochs. Each of these is a gate.
One does not count if what fills it is under 0.5% of the work.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from secnvm.configuration.config import Config
from secnvm.configuration.model import ask, facts_of
from secnvm.configuration.quantities import size_bytes, whole_number
from secnvm.running.drift import Drift
from secnvm.warming.epochs import AGE, epochs_to_settle, requests_per_epoch
from secnvm.warming.marks import PUB_FILLED, REQUESTS, TURNOVERS, Span

PUB = "PUB"
_NEGLIGIBLE = 0.005  # Of a span's weight.
_OVERFILL = 1.25  # Lines fall into sets by chance, so the last set fills late.
_PUB_TURNOVERS = 2
_OVERFLOWS_OF_A_PAGE = 2


class Gate(NamedTuple):
    """Something that fills, and has not."""

    drift: Drift
    opens_at: float  # In operations, at the present rate.


class Gates:
    def __init__(self, config: Config, whole: Span, last: Span) -> None:
        self._config, self._whole, self._last = config, whole, last

    def closed(self) -> list[Gate]:
        gates = [self._cache_gate(*cache) for cache in self._caches()]
        if (facts := facts_of(self._config)).has_pub:
            gates.append(self._pub_gate())
        if facts.counters_overflow:
            gates.append(self._counter_gate())
        if facts.memoizes:
            gates.append(self._memo_gate())
        return [gate for gate in gates if gate]

    @property
    def pub_turnovers(self) -> float:
        return self._whole.count(TURNOVERS)

    @property
    def hardly_uses_the_pub(self) -> bool:
        return self._is_negligible(self._last.count("pcb.updates") - self._last.count("pcb.merges"))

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
        if self._is_negligible(self._last.count(*misses)):
            return None
        full = misses_to_fill(self._config, size)
        share = self._whole.count(*misses) / full
        return self._gate(name, f"the {name} is {share:.0%} full", misses, full)

    def _pub_gate(self) -> Gate | None:
        if self.hardly_uses_the_pub or self._whole.count(PUB_FILLED):
            return None
        text = f"the PUB has turned over {self.pub_turnovers:.2g} times, and needs {_PUB_TURNOVERS}"
        gate = self._gate(PUB, text, [TURNOVERS], _PUB_TURNOVERS)
        is_wanted = self._config["pub.prefilled"] == "true"
        return gate._replace(opens_at=math.inf) if gate and not is_wanted else gate

    def _counter_gate(self) -> Gate | None:
        """Counters that start at zero re-encrypt nothing until they have been written enough."""
        if whole_number(self._config, AGE) or self._is_negligible(
            self._last.count("requests.writes")
        ):
            return None
        if not (distance := ask("warming.overflows", settings=self._config)):
            return None
        needed = _OVERFLOWS_OF_A_PAGE * distance * self._last.end.counts["pages_written"]
        share = self._whole.count("requests.writes") / needed
        text = f"the counters have had {share:.0%} of the writes that age them"
        return self._gate("counters", text, ["requests.writes"], needed)

    def _memo_gate(self) -> Gate | None:
        if self._is_negligible(self._last.count("memo.lookups")):
            return None
        epoch, needed = requests_per_epoch(self._config), epochs_to_settle(self._config)
        epochs = self._whole.count(*REQUESTS) / epoch
        text = f"the memoization table has had {epochs:,.0f} of its {needed:,} epochs"
        return self._gate("memoization table", text, REQUESTS, needed * epoch)

    def _gate(self, what: str, text: str, names: Sequence[str], needed: float) -> Gate | None:
        missing, rate = needed - self._whole.count(*names), self._last.rate(*names)
        if missing <= 0:
            return None
        return Gate(
            Drift(what, missing / needed, text),
            self._whole.end.operations + missing / rate if rate else math.inf,
        )

    def _is_negligible(self, count: float) -> bool:
        return count <= _NEGLIGIBLE * self._last.weight


def cpu_cache_bytes(config: Config) -> int:
    return size_bytes(config, "llc.size") + whole_number(config, "cores") * size_bytes(
        config, "l2.size"
    )


def misses_to_fill(config: Config, size: int) -> float:
    return _OVERFILL * size / whole_number(config, "block_bytes")
