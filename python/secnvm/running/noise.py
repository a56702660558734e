"""How far an estimate may be off, as a fraction of itself.

The method is batch means with Student's t, and each estimate is a ratio of sums.

- A positive lag-1 correlation r between batches multiplies the variance by (1 + r) / (1 - r), and
  divides the degrees of freedom by as much.
- Over workloads the variances add, with Satterthwaite's degrees of freedom. The interval is for
  these workloads, and not for others like them.
- Over placements or seeds, t is taken over their own estimates, but the interval is never narrower
  than the batches give. A seed that changes no statistic counts once.

An event that the run never reaches, such as a first overflow, is in no interval. Events that come
at a fixed period make one wider than it need be.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from secnvm.running.student import critical_value

# For each placement, what each batch adds to the relative error of that placement's estimate.
Residuals = Sequence[Sequence[float]]

_MOST_CORRELATION = 0.8  # Twenty batches cannot tell this from more.


class Variance(NamedTuple):
    value: float
    degrees: float  # Of freedom.


class Source(NamedTuple):
    """The noise of one run, or of one pair of runs."""

    within: Variance  # As the batches show it.
    placements: Sequence[float]  # How far each placement's own estimate is off the whole's.


Noise = Sequence[Source]  # An estimate's errors add up over its sources.


def from_residuals(residuals: Residuals) -> Noise:
    """A placement that repeats another tells nothing new, and is counted once."""
    distinct = list(dict.fromkeys(map(tuple, residuals)))
    centred = [_centred(each) for each in distinct]
    widening = _correlation_factor(centred)
    within = _total(
        Variance(
            widening * _squares(each) * len(each) / (len(each) - 1) / len(distinct) ** 2,
            (len(each) - 1) / widening,
        )
        for each in centred
    )
    return [Source(within, [sum(each) for each in distinct])]


def from_margin(fraction: float) -> Noise:
    """For an estimate of which only the interval is known."""
    return [Source(Variance((fraction / critical_value(math.inf)) ** 2, math.inf), [0])]


def weighted(parts: Iterable[tuple[float, Noise]]) -> Noise:
    """The noise of a weighted sum of relative errors, such as a ratio's or a mean's."""
    return [
        Source(
            Variance(weight**2 * within.value, within.degrees), [weight * off for off in placements]
        )
        for weight, noise in parts
        for within, placements in noise
    ]


def across_seeds(seeds: Sequence[tuple[float, Noise]]) -> Noise:
    """For a mean over seeds, from how far each is off that mean, and its own noise."""
    if len(seeds) == 1:
        return seeds[0][1]
    within = _total(each.within for each in weighted((1 / len(seeds), its) for _, its in seeds))
    placements = [
        offset + off
        for offset, noise in seeds
        for off in max(_by_placement(noise), key=len, default=[0])
    ]
    return [Source(within, placements)]


def margin(noise: Noise) -> float:
    """Half the 95% interval: by the spread between placements, but no less than by the batches."""
    between = [source.within for source in noise if len(source.placements) == 1]
    between += [
        Variance(_squares(_centred(offs)) / len(offs) / (len(offs) - 1), len(offs) - 1)
        for offs in _by_placement(noise)
        if len(offs) > 1
    ]
    totals = _total(between), _total(source.within for source in noise)
    return max(critical_value(each.degrees) * math.sqrt(each.value) for each in totals)


def _correlation_factor(centred: Residuals) -> float:
    """By how much the likeness of neighbouring batches raises the variance of their mean."""
    if not (squares := sum(map(_squares, centred))):
        return 1
    seen = sum(one * other for each in centred for one, other in pairwise(each)) / squares
    bias = (1 + 4 * seen) / len(centred[0])  # A short series understates its correlation.
    correlation = min(max(seen + bias, 0), _MOST_CORRELATION)
    return (1 + correlation) / (1 - correlation)


def _by_placement(noise: Noise) -> list[list[float]]:
    """Runs with as many placements share their seeds, so their errors are added seed by seed."""
    alike = defaultdict(list)
    for source in noise:
        alike[len(source.placements)].append(source.placements)
    return [[sum(offs) for offs in zip(*each, strict=True)] for each in alike.values()]


def _total(independent: Iterable[Variance]) -> Variance:
    """With Satterthwaite's degrees of freedom."""
    parts = list(independent)
    value = sum(part.value for part in parts)
    doubt = sum(part.value**2 / part.degrees for part in parts)
    return Variance(value, value**2 / doubt if doubt else math.inf)


def _centred(values: Sequence[float]) -> list[float]:
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def _squares(values: Iterable[float]) -> float:
    return sum(value**2 for value in values)
