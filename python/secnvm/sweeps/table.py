"""A sweep's rows as results.json and results.csv.

Serial, pooled, MPI and resumed sweeps write the same bytes. In the CSV, warnings and drift are
joined by " | ". The JSON has the rows under data and their types under schema, and also: varied,
the columns that vary; together, the groups that vary in step; set, what all runs share; caveats,
why the schemes may not be comparable; and batches, by which `plot` pairs the schemes.
"""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence

from secnvm.running.results import Document, document
from secnvm.sweeps.grid import Grid
from secnvm.sweeps.store import TABLES, Store

_MESSAGES = ("failure", "warnings", "drift")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def table_of(
    grid: Grid, rows: list[Document], batches: list[Document | None], caveats: list[str]
) -> Document:
    """In the Table Schema form that pandas reads with orient="table"."""
    fields = [{"name": name, "type": _type(name, (row[name] for row in rows))} for name in rows[0]]
    return document(
        varied=grid.varied,
        together=grid.together,
        set=grid.fixed,
        caveats=caveats,
        schema={"fields": fields},
        batches=batches,
        data=rows,
    )


def save_tables(table: Document, store: Store) -> list[str]:
    """Replaces both or neither, and gives the files' paths."""
    texts = (_csv_lines(table["data"]), _json_lines(table))
    contents = ((line.encode(errors="backslashreplace") for line in lines) for lines in texts)
    return store.write(dict(zip(TABLES, contents, strict=True)))


def _type(name: str, cells: Iterable[object]) -> str:
    kinds = set(map(type, cells))
    if name in _MESSAGES:
        return "any"
    if kinds <= {int, float, type(None)}:
        return "integer" if kinds == {int} else "number"  # pandas' integers cannot be missing.
    return "boolean" if kinds == {bool} else "string" if kinds == {str} else "any"


def _json_lines(table: Document) -> Iterator[str]:
    heading = json.dumps({name: member for name, member in table.items() if name != "data"})
    yield heading[:-1] + ', "data": ['
    for at, row in enumerate(table["data"]):
        yield f"{',' if at else ''}\n{json.dumps(row)}"
    yield "\n]}\n"


def _csv_lines(rows: Sequence[Document]) -> Iterator[str]:
    yield _csv_line(rows[0])
    for row in rows:
        messages = {
            "failure": _plain(row["failure"] or ""),
            "warnings": _plain(" | ".join(row["warnings"])),
            "drift": _plain(" | ".join(row["drift"])),
        }
        yield _csv_line((row | messages).values())


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    # An apostrophe keeps a spreadsheet from running a file's name as a formula.
    csv.writer(line, lineterminator="\n").writerow(
        f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
        for cell in cells
    )
    return line.getvalue()


def _plain(message: str) -> str:
    """numpy's reader knows no quoting, so a message gets one line and no commas."""
    return " ".join(message.split()).replace(",", ";")
