"""A scorecard's numbers and findings as text, for the terminal and the pages alike."""

from collections.abc import Sequence

from secnvm.reproduction.verdicts import FINDINGS, NOT_MEASURED, VERDICTS
from secnvm.running.results import Document

_BEFORE_A_CAUSE = {"explained": "", "passes it": "passes it: ", "partly explained": "in part: "}
# A unit's factor, its digits and what follows them.
_STYLES = {
    "ratio": (1, ".3f", "\N{MULTIPLICATION SIGN}"),
    "share": (100, ".1f", "%"),
    "points": (100, ".1f", " points"),
}


def quantity(value: float | None, unit: str) -> str:
    if value is None:
        return "n/a"
    factor, digits, ending = _style(unit)
    return f"{value * factor:{digits}}{ending}"


def claimed_text(claim: Document) -> str:
    """With no more digits than the paper gives."""
    factor, _, ending = _style(claim["unit"])
    bound = {"at most": "≤ ", "at least": "≥ ", None: ""}[claim["bound"]]
    return f"{bound}{claim['claimed'] * factor:.4g}{ending}"


def tolerance_text(claim: Document) -> str:
    return f"±{claim['tolerance'] * _style(claim['unit'])[0]:.3g}"


def measured_text(claim: Document, seeds: int) -> str:
    """The mean, and half the distance between the lowest seed and the highest."""
    text = quantity(claim["measured"], claim["unit"])
    if claim["spread"] is None or seeds == 1:
        return text
    factor, digits, _ = _style(claim["unit"])
    low, high = claim["spread"]
    return f"{text} ±{(high - low) / 2 * factor:{digits.replace('3g', '1g')}}"


def verdict_text(claim: Document) -> str:
    return NOT_MEASURED if claim["measured"] is None else str(claim["verdict"])


def cause_text(claim: Document) -> str:
    cause = claim["cause"]
    if cause is None:
        return ""
    finding: str = cause["finding"]
    names = "; ".join(cause["experiments"])
    if finding in _BEFORE_A_CAUSE:
        return _BEFORE_A_CAUSE[finding] + names
    return f"{finding} (tried: {names})" if names else finding


def has_causes(scorecard: Document) -> bool:
    return any(claim["cause"] for claim in scorecard["claims"])


def totals_table(scorecard: Document) -> tuple[Sequence[str], list[list[str]]]:
    """Headers and rows."""
    totals = {paper["name"]: paper["totals"] for paper in scorecard["papers"]}
    if len(totals) > 1:
        totals["all"] = scorecard["totals"]
    scored = [*VERDICTS, *([NOT_MEASURED] if scorecard["not_measured"] else [])]
    shown = [*scored, *(FINDINGS if has_causes(scorecard) else ())]
    rows = [
        [name, str(sum(counts[each] for each in scored)), *(str(counts[each]) for each in shown)]
        for name, counts in totals.items()
    ]
    return ["paper", "claims", *(each.replace("unknown", "cause unknown") for each in shown)], rows


def _style(unit: str) -> tuple[int, str, str]:
    return _STYLES.get(unit, (1, ".3g", f" {unit}"))
