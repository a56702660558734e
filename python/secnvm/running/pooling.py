"""Several placements of one configuration, as one outcome."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from secnvm.configuration.catalog import BLOCK_KINDS, PROGRAM_WRITES, REENCRYPTED_WRITES, STATISTICS
from secnvm.running.derived import percentile, ratio
from secnvm.running.outcome import Histogram, Outcome


def pooled(outcomes: Sequence[Outcome], average: bool) -> Outcome:
    """With `average`, each did the whole work, and counters are means. Otherwise they are sums.

    Batches and histograms stay as they were counted.
    """
    worst = next((each for each in outcomes if each.status != "finished"), outcomes[0])
    counted = [each for each in outcomes if each.stats]  # Bad input leaves no statistics.
    histograms = {
        name: _merged([each.histograms[name] for each in counted])
        for name in (counted[0].histograms if counted else ())
    }
    return Outcome(
        worst.status,
        worst.message,
        _statistics(counted, histograms, len(counted) if average else 1) if counted else {},
        list(dict.fromkeys(chain.from_iterable(each.warnings for each in outcomes))),
        sorted({key for each in outcomes for key in each.keys_read}),
        _earliest_firings(outcomes),
        [placement for each in outcomes for placement in each.batches],
        histograms,
    )


def _statistics(
    outcomes: Sequence[Outcome], histograms: Mapping[str, Histogram], divisor: int
) -> dict[str, int | float]:
    counters: dict[str, int | float] = {}
    for name in outcomes[0].stats:
        values = [each.stats[name] for each in outcomes]
        if (combination := STATISTICS[name]["combination"]) == "maximum":
            counters[name] = max(values)
        elif combination not in ("ratio", "percentile"):
            counters[name] = _share(int(sum(values)), divisor)
    if divisor > 1:  # Rounding must not part a whole from the sum of its parts.
        counters["nvm.writes.data"] = counters[PROGRAM_WRITES] + counters[REENCRYPTED_WRITES]
        for family in ("nvm.reads", "nvm.writes"):
            counters[f"{family}.total"] = sum(counters[f"{family}.{kind}"] for kind in BLOCK_KINDS)

    def value(name: str) -> int | float:
        if name in counters:
            return counters[name]
        if (declared := STATISTICS[name])["combination"] == "ratio":
            return ratio(declared, counters)
        return percentile(declared, histograms)

    return {name: value(name) for name in outcomes[0].stats}


def _share(total: int, divisor: int) -> int:
    """Rounded, but not to 0: one integrity failure in three placements is still a failure."""
    return max((2 * total + divisor) // (2 * divisor), min(total, 1))


def _merged(histograms: Sequence[Histogram]) -> Histogram:
    counts, sums = Counter[int](), Counter[int]()
    for number, count, total in chain.from_iterable(histograms):
        counts[number] += count
        sums[number] += total
    return [[number, counts[number], sums[number]] for number in sorted(counts)]


def _earliest_firings(outcomes: Sequence[Outcome]) -> dict[str, int | None]:
    firings: dict[str, int | None] = {}
    for name, time in chain.from_iterable(each.mechanisms.items() for each in outcomes):
        times = [each for each in (firings.get(name), time) if each is not None]
        firings[name] = min(times, default=None)
    return firings
