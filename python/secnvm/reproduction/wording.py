"""A scorecard's numbers and findings as text, for the terminal and the pages alike."""

from collections.abc import Sequence

from secnvm.reproduction.verdicts import FINDINGS, VERDICTS
from secnvm.results import Document

_TOTALS_HEADERS = ("paper", "claims", *VERDICTS, *FINDINGS[:2], "cause unknown")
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


def cause_text(claim: Document) -> str:
    cause = claim["cause"]
    if cause is None:
        return ""
    names = "; ".join(cause["experiments"])
    if cause["finding"] == "unknown":
        return f"unknown (tried: {names})" if names else "unknown"
    return names if cause["finding"] == "explained" else f"in part: {names}"


def has_causes(scorecard: Document) -> bool:
    return any(claim["cause"] for claim in scorecard["claims"])


def totals_table(scorecard: Document) -> tuple[Sequence[str], list[list[str]]]:
    """Headers and rows."""
    totals = {paper["name"]: paper["totals"] for paper in scorecard["papers"]}
    if len(totals) > 1:
        totals["all"] = scorecard["totals"]
    shown = VERDICTS + FINDINGS if has_causes(scorecard) else VERDICTS
    rows = [
        [name, str(sum(counts[each] for each in VERDICTS)), *(str(counts[each]) for each in shown)]
        for name, counts in totals.items()
    ]
    return _TOTALS_HEADERS[: 2 + len(shown)], rows


def _style(unit: str) -> tuple[int, str, str]:
    return _STYLES.get(unit, (1, ".3g", f" {unit}"))
