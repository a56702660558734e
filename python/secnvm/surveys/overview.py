"""The one picture of all named schemes: a row for each, and a column of bars for each cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from matplotlib.axes import Axes

from secnvm.pictures.labels import short
from secnvm.pictures.picture import Cell, Picture, frame, panels
from secnvm.pictures.style import FAINT_INK, INK, PAGE, SMALL_POINTS, Look, house_style
from secnvm.results import Document
from secnvm.surveys import wording

_ROW_INCHES = 0.125
_BAR_SHARE = 0.58  # Of a column, for its longest bar. The rest is for that bar's number.
_LOOKS = {"any-instant": Look(2), "epoch": Look(3), "none": Look(0)}


@dataclass(frozen=True)
class _Column:
    objective: str
    heading: str
    text: Callable[[float], str]
    origin: float  # Where its bars start. Any but 0 means a log scale.


def _times(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 10 else 1}f}×"  # noqa: RUF001


_COLUMNS = (
    _Column("time", "run time", _times, 0),
    _Column("writes", "NVM writes", _times, 0),
    _Column("wear", "writes to the\nhottest block", _times, 0),
    _Column("recovery_seconds", "recovery time\n(log scale)", wording.seconds, 1e-5),
    _Column("non_volatile_bytes", "non-volatile state\non chip (log scale)", wording.size, 2048),
    _Column("hashes_in_flight", "tree hashes\nat once (log scale)", "{:.0f}".format, 0.5),
)


@house_style()
def overview(findings: Document) -> Picture:
    named = {row["name"]: row for row in findings["schemes"]}
    titles: dict[float, str] = {}
    placed: dict[float, Document] = {}
    place = 0.0
    for its_class in findings["classes"]:
        if members := [named[name] for name in its_class["members"] if name in named]:
            titles[place] = its_class["title"]
            members.sort(key=lambda row: fmean(row["scores"]["time"]))
            placed |= {place + at: row for at, row in enumerate(members, 1)}
            place += len(members) + 1.4

    figure, [whole] = panels(PAGE, 0.4 + place * _ROW_INCHES)
    whole.remove()
    columns = figure.subplots(1, len(_COLUMNS), sharey=True)
    columns[0].set_ylim(place - 0.7, -0.7)
    columns[0].set_yticks(list(placed), [short(row["name"]) for row in placed.values()])
    for axes, column in zip(columns, _COLUMNS, strict=True):
        _draw_column(axes, column, placed)
    note = (
        "Shorter is better. The first three are relative to insecure, as geometric means; a "
        f"whisker is the range over the seeds. {wording.conditions(findings)}"
    )
    title = "What secure NVM costs: the schemes on one machine, by what they guarantee"
    frame(figure, title, {}, note)
    for place, heading in titles.items():
        columns[0].annotate(
            heading,
            (0.005, place),
            xycoords=("figure fraction", "data"),
            va="center",
            weight="bold",
        )
    rows: list[list[Cell]] = [
        [row["name"], *(_mean(row["scores"][column.objective]) for column in _COLUMNS)]
        for row in placed.values()
    ]
    return Picture(figure, title, ["", *(column.objective for column in _COLUMNS)], rows)


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _draw_column(axes: Axes, column: _Column, placed: dict[float, Document]) -> None:
    origin = column.origin
    axes.set_xscale("log" if origin else "linear")
    longest = 2 * origin
    for place, row in placed.items():
        seeds = row["scores"][column.objective]
        mean, end = _mean(seeds), max([origin, *seeds])
        longest = max(longest, end)
        if mean and mean > origin:
            colour = _LOOKS[row["contract"]].colour
            axes.barh(place, mean - origin, 0.72, origin, color=colour, linewidth=0)
            if min(seeds) < end:
                axes.plot([min(seeds), end], [place, place], color=INK, linewidth=0.6)
        axes.annotate(
            "never" if mean is None else column.text(mean),
            (end, place),
            (2, 0),
            textcoords="offset points",
            va="center",
            size=SMALL_POINTS,
            color=FAINT_INK if mean is None else INK,
            in_layout=False,
        )
    axes.set_xlim(
        origin, origin * (longest / origin) ** (1 / _BAR_SHARE) if origin else longest / _BAR_SHARE
    )
    axes.set_title(column.heading, loc="left", size=SMALL_POINTS + 1)
    axes.xaxis.set_visible(False)
    axes.tick_params(left=False)
    axes.spines[:].set_visible(False)
