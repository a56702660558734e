"""The house style: sizes that suit a two-column paper, and a look for each series."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any

import matplotlib.style
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from secnvm.configuration.presets import SCHEMES
from secnvm.pictures import plain_name

COLUMN, PAGE = 3.33, 7.0  # Inches, as in the ACM's and the IEEE's templates.
MARGIN = 0.65  # Inches of that width that the vertical axis takes.
POINTS, SMALL_POINTS = 7.0, 6.0
INK, FAINT_INK = "#1a1a1a", "#595959"

_FONT = "DejaVu Sans"  # It comes with matplotlib, so every computer draws the same.
_SETTINGS: dict[Any, Any] = {
    "font.sans-serif": [_FONT, "Arial"],
    "font.size": POINTS,
    "text.parse_math": False,
    "text.hinting": "no_hinting",  # So that a text is as wide at every resolution.
    "pdf.fonttype": 42,  # TrueType: publishers refuse the default, Type 3.
    "svg.fonttype": "none",
    "svg.hashsalt": "secnvm",  # Otherwise the ids are random.
    "savefig.dpi": 300,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "#e0e0e0",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.4,
    "patch.linewidth": 0.4,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.4,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handleheight": 1.0,
    "legend.handletextpad": 0.5,
    "xtick.major.size": 2,
    "ytick.major.size": 2,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}

# Okabe and Ito's colours for colour-blind readers. The lists' lengths share no factor, so a colour
# that comes round again has another hatch, marker and dash, and those also survive a grey print.
_COLOURS = ("#b8b8b8", "#009e73", "#56b4e9", "#e69f00", "#cc79a7", "#0072b2", "#e6d620", "#d55e00")
_HATCHES = (
    "",
    "\\" * 6,
    "||||||",
    "/" * 6,
    "xxxxx",
    "",
    "-----",
    "++++",
    "///",
)  # Dots would bloat an SVG.
_MARKERS = ("o", "v", "D", "s", "P", "^", "X", "<", "p", ">", "h")
_DASHES = ("-", "--", "-.", ":", "-")
# Each paper's own scheme and the common baselines come first, so that they share no colour.
_FIRST = ("insecure", "encrypted", "scue", "anubis", "secpm", "thoth", "plp-coalescing", "rmcc")
_SCHEME_ORDER = tuple(dict.fromkeys([*_FIRST, *SCHEMES]))


@dataclass(frozen=True)
class Look:
    number: int

    @property
    def bar(self) -> dict[str, Any]:
        hatch = _HATCHES[self.number % len(_HATCHES)]
        if self.number >= 32 and not hatch:  # From here, a plain bar would repeat an earlier one.
            hatch = "\\" * 3
        return {"facecolor": self.colour, "edgecolor": INK, "hatch": hatch}

    @property
    def line(self) -> dict[str, Any]:
        return {
            "color": self.colour,
            "linestyle": _DASHES[self.number % len(_DASHES)],
            "marker": _MARKERS[self.number % len(_MARKERS)],
            "markeredgecolor": INK,
        }

    @property
    def colour(self) -> str:
        return _COLOURS[self.number % len(_COLOURS)]


def looks(names: Iterable[str]) -> dict[str, Look]:
    """A scheme has the same look in every picture. Other names take unused colours first."""
    names = list(names)
    numbers = {}
    for number, scheme in enumerate(_SCHEME_ORDER):
        if variants := [name for name in names if plain_name(name) == scheme]:
            numbers[scheme if scheme in variants else variants[0]] = number
    for name in names:
        if name not in numbers:
            colours = {number % len(_COLOURS) for number in numbers.values()}
            taken = colours if len(colours) < len(_COLOURS) else set(numbers.values())
            numbers[name] = next(number for number in count() if number not in taken)
    return {name: Look(numbers[name]) for name in names}


@contextmanager
def house_style() -> Iterator[None]:
    """Sets the user's own matplotlib settings aside, and restores them."""
    with matplotlib.style.context(_SETTINGS, after_reset=True):
        yield


def inches(text: str, points: float = POINTS) -> float:
    """The width of the text's longest line."""
    font = FontProperties(family=[_FONT], size=points)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font, ismath=False)[0] for line in text.split("\n")) / 72
