"""A scorecard's numbers and verdicts as text, for the terminal and the pages alike."""

from collections.abc import Sequence

from secnvm.reproduction.verdicts import BY_CONSTRUCTION, NOT_MEASURED, VERDICTS
from secnvm.running.results import Document

_BOUNDS = {"at most": "≤ ", "at least": "≥ ", "below": "< ", "above": "> ", None: ""}
# A unit's factor, its digits and what follows them.
_STYLES = {
    "ratio": (1, ".3f", "\N{MULTIPLICATION SIGN}"),
    "share": (100, ".1f", "%"),
    "points": (100, ".1f", " points"),
    "bytes": (1, ",.0f", " bytes"),
}


def quantity(value: float | None, unit: str) -> str:
    if value is None:
        return "n/a"
    factor, digits, ending = _style(unit)
    return f"{value * factor:{digits}}{ending}"


def claimed_text(claim: Document) -> str:
    """With no more digits than the paper gives."""
    factor, _, ending = _style(claim["unit"])
    return f"{_BOUNDS[claim['bound']]}{_to_digits(claim['claimed'] * factor, 4)}{ending}"


def tolerance_text(claim: Document) -> str:
    tolerance = claim["tolerance"]
    return f"±{_to_digits(tolerance * _style(claim['unit'])[0], 3)}" if tolerance else ""


def _to_digits(value: float, digits: int) -> str:
    """A large number is written out."""
    return f"{value:,.0f}" if abs(value) >= 10**digits else f"{value:.{digits}g}"


def measured_text(claim: Document) -> str:
    """The mean, and half of its interval."""
    text = quantity(claim["measured"], claim["unit"])
    if claim["interval"] is None:
        return text
    factor, digits, _ = _style(claim["unit"])
    low, high = claim["interval"]
    return f"{text} ±{(high - low) / 2 * factor:{digits.replace('3g', '1g')}}"


def range_text(claim: Document) -> str:
    return " to ".join(quantity(end, claim["unit"]) for end in claim["range"] or ())


def verdict_text(claim: Document) -> str:
    """A claim that ought to hold by construction, and does not, counts like any other miss."""
    if claim["measured"] is None:
        return NOT_MEASURED
    trivial = claim["by_construction"] and claim["verdict"] == "matches"
    return BY_CONSTRUCTION if trivial else str(claim["verdict"])


def totals_table(scorecard: Document) -> tuple[Sequence[str], list[list[str]]]:
    """Headers and rows."""
    totals = {paper["name"]: paper["totals"] for paper in scorecard["papers"]}
    if len(totals) > 1:
        totals["all"] = scorecard["totals"]
    shown = [*VERDICTS, BY_CONSTRUCTION, *([NOT_MEASURED] if scorecard["not_measured"] else [])]
    rows = [
        [name, str(sum(counts.values())), *(str(counts[each]) for each in shown)]
        for name, counts in totals.items()
    ]
    return ["paper", "claims", *shown], rows


def _style(unit: str) -> tuple[int, str, str]:
    return _STYLES.get(unit, (1, ".3g", f" {unit}"))
