"""A picture's numbers as a LaTeX tabular, with the rules of booktabs.

Numbers that are not steady keep their tilde, and intervals are left out. Names beyond the Latin
alphabet need XeLaTeX or LuaLaTeX.
"""

import math
import re
from collections.abc import Collection, Sequence

from secnvm.pictures.labels import MISSING, Cell, printable

_ESCAPES = str.maketrans(
    {each: f"\\{each}" for each in "#$%&_{}"}
    # At the start of a row, these would be read as arguments of the \\ before it.
    | {each: f"{{{each}}}" for each in "[*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",  # The default text font has only curly ones.
        "\n": " ",
    }
)
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_DIGITS, _LEAST_DIGITS = 3, 2


def tabular(
    headers: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    unsteady: Collection[tuple[int, int]],
    caption: str,
) -> str:
    """`unsteady` has the row and the column of each number that gets a tilde."""
    columns = list(zip(*rows, strict=True))
    is_text = [all(isinstance(cell, str) for cell in column) for column in columns]
    decimals = [_column_decimals(column) for column in columns]
    # Rows that are named by two columns stand in groups, each of which is named once.
    is_grouped = is_text[:2] == [True, True]
    body = []
    for at, row in enumerate(rows):
        cells = [
            r"$\sim$" * ((at, column) in unsteady) + _cell(cell, decimals[column])
            for column, cell in enumerate(row)
        ]
        if is_grouped and at and row[0] == rows[at - 1][0]:
            cells[0] = ""
        elif is_grouped and at:
            body.append(r"\addlinespace")
        body.append(_row(cells))
    return "\n".join(
        [
            r"% Written by secnvm. It needs \usepackage{booktabs}.",
            rf"% \caption{{{escaped(caption)}}}",
            rf"\begin{{tabular}}{{@{{}}{''.join('l' if each else 'r' for each in is_text)}@{{}}}}",
            r"\toprule",
            _row([escaped(header) for header in headers]),
            r"\midrule",
            *body,
            r"\bottomrule",
            "\\end{tabular}\n",
        ]
    )


def escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", printable(text).translate(_ESCAPES))


def _row(cells: Sequence[str]) -> str:
    return rf"{' & '.join(cells)} \\"


def _column_decimals(column: Sequence[Cell]) -> int:
    """Enough for the largest, and one more if the smallest needs it. Counts need none."""
    sizes = [abs(cell) for cell in column if cell and isinstance(cell, float)] or [0]
    decimals = _decimals(max(sizes), _DIGITS)
    return decimals + (_decimals(min(sizes), _LEAST_DIGITS) > decimals)


def _decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0


def _cell(cell: Cell, decimals: int) -> str:
    """A column's numbers have the same decimals, unless that would leave too little of one."""
    if cell is None or isinstance(cell, str):
        return MISSING if cell is None else escaped(cell)
    if round(cell, decimals) != cell:
        decimals = max(decimals, _decimals(cell, _LEAST_DIGITS))
    return f"{cell:,.{decimals}f}".replace("-", "$-$")
