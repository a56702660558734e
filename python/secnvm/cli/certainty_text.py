"""How a table shows its intervals, and which of its numbers are not steady."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from secnvm.cli.pieces import scope, wrapped
from secnvm.running.intervals import Interval
from secnvm.running.results import Document

MARGIN = "+-"
_UNSTEADY = "~"


def marked(number: str, steady: bool) -> str:
    return _UNSTEADY + number if not steady and number[0].isdigit() else number


def margin(value: float | None, interval: Interval | None) -> str:
    """As far as the interval reaches above the value, which is never less than below it."""
    if not value or not interval:
        return ""
    percent = 100 * (interval[1] / value - 1)
    return f"{percent:.1f}%" if percent < 9.95 else f"{percent:.0f}%" if percent < 999 else ">999%"


def footnotes(runs: Sequence[Document], has_margins: bool) -> list[str]:
    """The paragraph below a table of these runs, if there is anything to say."""
    sentences = [f"{MARGIN} gives the 95% interval."] if has_margins else []
    if warmups := [run["warmup"] for run in runs if run["warmup"]["operations"]]:
        lengths = _range({each["operations"] for each in warmups})
        modes = " or ".join(dict.fromkeys(each["mode"] for each in warmups))
        skips = any(run["traces"] and run["config"]["trace.skip"] for run in runs)
        unit = "instructions" if skips else "operations"
        sentences.append(f"Warm-up: {lengths} {unit} a core, {modes}.")
    if measured := {run["config"]["workload.operations"] for run in runs if not run["traces"]}:
        sentences.append(f"Measured: {_range(measured)}{'' if warmups else ' operations a core'}.")
    if max(placements := {run["placements"] for run in runs}) > 1:
        sentences.append(f"Over {_range(placements)} placements of the pages.")
    lines = [wrapped(" ".join(sentences), "", "")] if sentences else []
    lines += _causes(runs)
    return ["\n".join(lines)] if lines else []


def _causes(runs: Sequence[Document]) -> list[str]:
    """Each cause once, in the words of the run that drifts most."""
    found: dict[str, list[tuple[Document, Document]]] = defaultdict(list)
    for run in runs:
        for drift in [] if run["failure"] else run["drift"]:
            found[drift["what"]].append((run, drift))
    lines = []
    for cases in found.values():
        concerned, drifts = zip(*cases, strict=True)
        worst = max(drifts, key=lambda drift: abs(drift["change"] or 0))
        varies = worst["change"] and len({drift["text"] for drift in drifts}) > 1
        text = (
            f"not steady{scope(concerned, runs)}: {'at worst, ' if varies else ''}{worst['text']}"
        )
        lines.append(wrapped(text, f"{_UNSTEADY} ", "  "))
    return lines


def _range(counts: Collection[int]) -> str:
    return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
