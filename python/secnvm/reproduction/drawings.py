"""Redraws a figure from the scorecard's numbers, with a star for each of the paper's values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from secnvm.pictures.bars import grouped_bars
from secnvm.pictures.lines import lines
from secnvm.pictures.picture import Picture
from secnvm.reproduction.wording import claimed_text
from secnvm.running.results import Document

_AXIS_LABELS = {"ratio": "ratio", "share": "%", "s": "seconds", "persists": "persists per 1,000"}
_ENDS = {"smallest": min, "largest": max}

# By series, and then by the place along the x axis.
_Table = dict[str, dict[str, Document]]


def draw(figure: Document, scorecard: Document) -> Picture:
    claims = [
        claim
        for claim in scorecard["claims"]
        if (claim["paper"], claim["figure"]) == (figure["paper"], figure["id"])
    ]
    table: _Table = defaultdict(dict)
    marks: dict[tuple[str, str], Document] = {}
    for point in figure["points"]:
        series = _series_name(figure, point["at"])
        for place, over, numbers in _places(figure, point):
            table[series][place] = numbers
            for claim in claims:
                if _is_at(claim, point, over):
                    marks[series, place] = claim

    places = list(next(iter(table.values())))
    factor = 100 if figure["unit"] == "share" else 1
    options: dict[str, Any] = {
        "title": f"{figure['paper']}, {figure['where']}: {figure['title']}",
        "ylabel": _AXIS_LABELS.get(figure["unit"], figure["unit"]),
        "note": _note(figure, scorecard, claims, list(marks.values())),
        "reference": 1 if figure["unit"] == "ratio" else None,
        "spread": {
            name: [
                each["spread"] and [end * factor for end in each["spread"]] for each in row.values()
            ]
            for name, row in table.items()
        },
        "paper": {
            name: [
                marks[name, at]["claimed"] * factor if (name, at) in marks else None
                for at in places
            ]
            for name in dict.fromkeys(name for name, _ in marks)
        },
    }
    values = {
        name: [each["measured"] and each["measured"] * factor for each in row.values()]
        for name, row in table.items()
    }
    if figure["x"] == "workload" or not all(place[0].isdigit() for place in places):
        return grouped_bars(places, values, **options)
    return lines(places, values, xlabel=figure["x"], **options)


def _places(figure: Document, point: Document) -> Iterator[tuple[str, str, Document]]:
    """Where a point's numbers go along the x axis, and what each is taken over."""
    if figure["x"] != "workload":
        yield str(point["at"][figure["x"]]), "mean", point
        return
    for workload, numbers in point["workloads"].items():
        yield workload, workload, numbers
    yield "geomean" if figure["unit"] == "ratio" else "mean", "mean", point


def _series_name(figure: Document, at: Document) -> str:
    steps = [
        f"{axis.removeprefix('workload.')}={step}"
        for axis, step in at.items()
        if axis not in ("scheme", figure["x"])
    ]
    several = len({point["at"]["scheme"] for point in figure["points"]}) > 1
    return ", ".join([at["scheme"], *steps] if several or not steps else steps)


def _is_at(claim: Document, point: Document, over: str) -> bool:
    """The end of a range goes to the workload that is our own smallest or largest."""
    if claim["divided_by"] or claim["minus"] or claim["at"] != point["at"]:
        return False
    if claim["over"] not in _ENDS:
        return bool(claim["over"] == over)
    means = {name: each["measured"] or 0 for name, each in point["workloads"].items()}
    return bool(over == _ENDS[claim["over"]](means, key=means.__getitem__))


def _note(
    figure: Document, scorecard: Document, claims: Sequence[Document], marked: Sequence[Document]
) -> str:
    """A claim that is no single point of the figure is given in words."""
    sentences = [f"At {scorecard['label']}.", "Whiskers span the seeds."]
    if figure["x"] != "workload":
        sentences.append("Means over the workloads.")
    if any(claim["over"] in _ENDS for claim in marked):
        sentences.append("The paper's lowest and highest are marked over our lowest and highest.")
    if unmarked := [claim for claim in claims if claim not in marked]:
        stated = ". ".join(f"{claim['statement']}: {claimed_text(claim)}" for claim in unmarked)
        sentences.append(f"In the paper, and not marked: {stated}.")
    return " ".join(sentences)
