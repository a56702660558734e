"""Names and numbers as text that fits."""

import math
import textwrap

from secnvm.pictures.style import POINTS, inches

MISSING = "n/a"
_LONGEST_NAME = 48


def printable(text: str) -> str:
    """Spells out control characters, which no font has and SVG forbids."""
    return "".join(
        each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text
    )


def short(name: str) -> str:
    """Cuts out the middle, since names that are alike mostly differ at one end."""
    name, half = printable(name), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def fitted(text: str, width: float, points: float = POINTS) -> str:
    """Broken into lines of at most `width` inches."""
    lines = []
    for line in printable(text).split("\n"):
        broken, letters = line, len(line)
        while letters > 1 and (needed := inches(broken, points)) > width:
            longest = max(len(each) for each in broken.split("\n"))
            letters = max(1, min(letters - 1, math.ceil(longest * width / needed)))
            broken = textwrap.fill(line, letters)
        lines.append(broken)
    return "\n".join(lines)


def number(value: float | None, digits: int = 4) -> str:
    """With so many significant digits, but whole numbers in full."""
    if value is None:
        return MISSING
    if abs(value) >= 10 ** (digits - 1) or isinstance(value, int) or value == 0:
        return f"{value:,.0f}"
    return f"{value:#.{digits}g}".rstrip(".")
