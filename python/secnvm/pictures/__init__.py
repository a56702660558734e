"""Pictures for a paper, and the HTML report that gathers them.

`bars`, `lines`, `scatter` and `report` work from plain labels and numbers. `secnvm plot` reads a
`source` into a `grid` of runs, takes `measures` of it, and draws a `gallery`.

For pictures of your own, with None for a missing value:

- bars.grouped_bars(groups, series), with optional mean, spread, unsteady, reference and paper;
- bars.stacked_bars(groups, stacks), and lines.lines(points, series);
- scatter.scatter(points), which with `better` also draws their Pareto front;
- report.Report(title), a page of sections, text, tables and pictures.

Each picture takes a title, a note, labels for its series and a width. Its `save` also writes .tex.
"""

from collections.abc import Mapping

FORMATS = ("pdf", "svg", "png")
ALL_FORMATS = (*FORMATS, "tex")  # The last is a table of the numbers, written only when asked for.


def assignments(settings: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in settings.items())


def plain_name(label: str) -> str:
    """The scheme in a label such as "thoth*" or "thoth (pub.size=1MiB)"."""
    return label.partition(" (")[0].removesuffix("*")
