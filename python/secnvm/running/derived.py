"""Ratios and percentiles, worked out again from counters as elements/base/kernel does it."""

from collections.abc import Mapping

from secnvm.configuration.catalog import Statistic
from secnvm.running.outcome import Histogram


def ratio(declared: Statistic, counters: Mapping[str, float]) -> float:
    below = counters[declared["denominator"]] if "denominator" in declared else 1
    return _scaled(counters[declared["numerator"]], declared["scale"]) / below if below else 0.0


def percentile(declared: Statistic, histograms: Mapping[str, Histogram]) -> float:
    buckets = histograms[declared["histogram"]]
    wanted, reached = declared["percent"] * sum(count for _, count, _ in buckets), 0
    for _, count, total in buckets:
        reached += count
        if 100 * reached >= wanted:
            return _scaled(float(total) / count, declared["scale"])
    return 0.0


def _scaled(value: float, scale: float) -> float:
    # Dividing by 1000 is exact where multiplying by 0.001 is not.
    return value / (1 / scale) if scale < 1 else value * scale
