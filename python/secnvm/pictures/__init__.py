"""Pictures for a paper, and the HTML report that gathers them.

`bars`, `lines`, `scatter` and `report` work from plain labels and numbers. `secnvm plot` reads a
`source` into a `grid` of runs, takes `measures` of it, and draws a `gallery`.
"""

FORMATS = ("pdf", "svg", "png")


def plain_name(label: str) -> str:
    """The scheme in a label such as "thoth*" or "thoth (pub.size=1MiB)"."""
    return label.partition(" (")[0].removesuffix("*")
