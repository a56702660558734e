"""A result's `batches`: a column for each statistic, with a row for each batch.

A run has 20 batches, and the last has the final drain. A trace's length is unknown, so neighbours
merge as it goes, and a long one ends with 20 to 39. A very short run has fewer, and cores that are
not secnvm's have none. Maxima, percentiles and what is known only at the end cannot be cut.
"""

from collections.abc import Mapping, Sequence
from itertools import filterfalse, groupby

from secnvm.configuration.catalog import (
    BLOCK_KINDS,
    ENERGY,
    PROGRAM_WRITES,
    REENCRYPTED_WRITES,
    STATISTICS,
)
from secnvm.running.derived import value_of
from secnvm.running.outcome import Counts

Batches = Mapping[str, Sequence[float]]

FEWEST_BATCHES = 10  # In each placement, for an interval or a trend.
MEAN_LATENCIES = (
    "latency.read_ns",
    "latency.write_ns",
    "latency.array_write_ns",
    "transactions.latency_ns",
)
_OPERATIONS = "core.operations"


def write_counts() -> list[str]:
    """Plug-ins add kinds."""
    kinds = [f"nvm.writes.{kind}" for kind in (*BLOCK_KINDS, "total")]
    return [*kinds, PROGRAM_WRITES, REENCRYPTED_WRITES]


def batch_columns(
    placements: Sequence[Counts], everything: bool, stats: Mapping[str, float] | None = None
) -> dict[str, list[float]]:
    """Formulas, such as the energy, need the constants among the run's `stats`."""
    constants = {name: value for name, value in (stats or {}).items() if _is_constant(name)}
    by_placement = [rows_of(counts) for counts in placements]
    rows = [constants | row for its in by_placement for row in its]
    columns: dict[str, list[float]] = {
        "placement": [number for number, its in enumerate(by_placement) for _ in its],
        "operations": [row[_OPERATIONS] for row in rows],
    }
    for name in filter(_can_be_cut, STATISTICS) if everything else _main_statistics():
        if constants or "formula" not in STATISTICS[name]:
            columns[name] = [value_of(name, row) for row in rows]
    return columns


def placement_rows(batches: Batches) -> list[list[int]]:
    """The numbers of each placement's rows."""
    column = batches["placement"]
    return [list(rows) for _, rows in groupby(range(len(column)), key=column.__getitem__)]


def has_enough(batches: Batches) -> bool:
    return min(map(len, placement_rows(batches)), default=0) >= FEWEST_BATCHES


def _main_statistics() -> list[str]:
    """Each mean comes with the count that it is over."""
    means = (*MEAN_LATENCIES, "memo.hit_rate")
    return [
        "time_ns",
        *(STATISTICS[name]["denominator"] for name in means),
        *write_counts(),
        *means,
        ENERGY,
    ]


def _is_constant(name: str) -> bool:
    return STATISTICS[name]["combination"] == "constant"


def _can_be_cut(name: str) -> bool:
    declared = STATISTICS[name]
    if formula := declared.get("formula"):  # Only if its batches add up to it.
        varying = [list(filterfalse(_is_constant, term["factors"])) for term in formula["terms"]]
        return not formula["divisor"] and all(
            len(names) == 1 and _can_be_cut(names[0]) for names in varying
        )
    if declared["combination"] == "ratio":
        parts = declared["numerator"], declared.get("denominator", declared["numerator"])
        return all(map(_can_be_cut, parts))
    return declared["combination"] in ("sum", "elapsed")


def rows_of(counts: Counts) -> list[dict[str, int]]:
    """Cuts fall together in a very short run. A batch with no operation joins the one before."""
    operations = counts.get(_OPERATIONS, [])
    starts = [0, *[at for at, count in enumerate(operations) if count][1:]] if operations else []
    return [
        {name: sum(column[start:end]) for name, column in counts.items()}
        for start, end in zip(starts, [*starts[1:], len(operations)], strict=False)
    ]
