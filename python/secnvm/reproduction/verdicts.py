"""The manual's rule for a verdict, and for what an experiment has shown."""

from collections.abc import Sequence
from statistics import fmean

from secnvm.reproduction.measurements import BySeed
from secnvm.reproduction.papers import Claim

VERDICTS = ("matches", "same-direction", "differs")
NOT_MEASURED = "not measured"
# The strongest first.
FINDINGS = ("explained", "passes it", "partly explained", "depends on the scale", "unknown")

_LEAST_EFFECT = 1 / 10  # Of the paper's, to count as going its way.
_LEAST_NARROWING = 1 / 3  # Of the gap, to count as part of its cause.


def verdict(claim: Claim, by_seed: BySeed) -> str:
    values = [value for value in by_seed if value is not None]
    if len(values) < len(by_seed):
        return "differs"
    close = abs(_gap(claim, fmean(values))) <= claim.tolerance
    if claim.bound or claim.no_effect is None or claim.no_effect == claim.claimed:
        return "matches" if close else "differs"
    effects = [(value - claim.no_effect) / (claim.claimed - claim.no_effect) for value in values]
    if min(effects) <= 0 or fmean(effects) < _LEAST_EFFECT:
        return "differs"
    return "matches" if close else "same-direction"


def finding(
    claim: Claim, missed: float, control: float | None, variants: Sequence[float | None]
) -> str:
    """What changes to the control show about the miss that the scorecard reports."""
    if control is None:
        return "unknown"
    # An experiment says nothing of a miss that its control does not have.
    if verdict(claim, [control]) == "matches" or _gap(claim, missed) * _gap(claim, control) <= 0:
        return "depends on the scale"
    values = [value for value in variants if value is not None]
    if any(verdict(claim, [value]) == "matches" for value in values):
        return "explained"
    left = min((_gap(claim, value) / _gap(claim, control) for value in values), default=1)
    if left < 0:
        return "passes it"
    return "partly explained" if left <= 1 - _LEAST_NARROWING else "unknown"


def _gap(claim: Claim, value: float) -> float:
    gap = value - claim.claimed
    if claim.bound:
        return max(gap, 0) if claim.bound == "at most" else min(gap, 0)
    return gap
