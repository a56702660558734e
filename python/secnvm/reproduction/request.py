"""What a user asks to have reproduced, checked."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from secnvm.config import Config, Settings, chosen_settings
from secnvm.definitions import Named, Scheme
from secnvm.errors import InputError, known_name, quoted, require_count
from secnvm.reproduction.papers import PAPERS, load_paper
from secnvm.reproduction.setups import Setup

SCALES = {
    "smoke": "smoke scale: far too small to say anything about the papers",
    "quick": "quick scale: short runs on shrunken machines, not the papers' sizes",
    "medium": "medium scale: longer than quick, but not the papers' sizes",
    "full": "full scale: the papers' sizes, on stand-in workloads",
}
_MOST_SEEDS = 100
_CHOSEN_FOR_EACH_RUN = ("seed", "workload", "trace.files")

Names = str | int | Iterable[str | int]


@dataclass(frozen=True)
class Request:
    setups: list[Setup]
    scale: str
    figures: list[str]  # Their numbers. With none, all are wanted.
    schemes: list[str]
    settings: Config
    command: str

    @property
    def label(self) -> str:
        changes = ", ".join(f"{key}={value}" for key, value in self.settings.items())
        return SCALES[self.scale] + (f"; changed by {changes}" if changes else "")

    def wants(self, where: str) -> bool:
        return not self.figures or any(_is_called(where, number) for number in self.figures)


def make_request(
    papers: Names,
    scale: str = "quick",
    figures: Names = (),
    schemes: Named | Iterable[Named] = (),
    settings: Settings | None = None,
    seeds: int | None = None,
) -> Request:
    named = [known_name("paper", name, [*PAPERS, "all"]) for name in _listed(papers)]
    if not named:
        raise InputError(f"name a paper to reproduce: {', '.join(PAPERS)}, or all")
    scale = known_name("scale", scale, SCALES)
    added = Scheme.each_of(schemes)
    own = {scheme.name: scheme for scheme in added if not scheme.is_built_in}
    changes = chosen_settings(settings)
    for key in _CHOSEN_FOR_EACH_RUN:
        if key in changes:
            raise InputError(f"{key} cannot be set, since a reproduction chooses it for each run")
    if seeds is not None:
        require_count("seeds", seeds, 1, _MOST_SEEDS)

    loaded = [load_paper(name) for name in (PAPERS if "all" in named else dict.fromkeys(named))]
    numbers = [_number(name) for name in _listed(figures)]
    places = dict.fromkeys(each.where for paper in loaded for each in paper.figures.values())
    for number, given in zip(numbers, _listed(figures), strict=True):
        if not any(_is_called(where, number) for where in places):
            raise InputError(f"unknown figure {quoted(given)}; the choices are {', '.join(places)}")
    setups = [
        Setup(paper, paper.scales[scale], seeds or paper.scales[scale].seeds, changes, (), own)
        for paper in loaded
        if not numbers
        or any(_is_called(each.where, n) for each in paper.figures.values() for n in numbers)
    ]
    words = ["secnvm", "reproduce", *named, "--scale", scale]
    pairs = [f"{key}={value}" for key, value in changes.items()]
    named_added = [scheme.argument for scheme in added if scheme.argument]
    options = {
        "figure": numbers,
        "scheme": named_added,
        "set": pairs,
        "seeds": _listed(seeds or ()),
    }
    words += [word for name in options for value in options[name] for word in (f"--{name}", value)]
    return Request(
        setups, scale, numbers, [each.name for each in added], changes, shlex.join(words)
    )


def _listed(names: Names) -> list[str]:
    return [str(name) for name in ([names] if isinstance(names, str | int) else names)]


def _number(name: str) -> str:
    """What is left of "Figure 13a", "table-ii" or "§V-F" without its kind."""
    return re.sub(r"^(figure|fig\.?|table|section|§)[\s-]*", "", name.strip().lower())


def _is_called(where: str, number: str) -> bool:
    """Figure 13 has the panels 13a and 13b."""
    return number in (_number(where), re.sub(r"(?<=\d)[a-z]$", "", _number(where)))
