"""The data in experiments/claims: a paper's claims, its figures, its scales and its causes.

Each paper has a folder of four files:
- claims.toml: the numbers, trends and orderings of its text, and what the model cannot measure.
  What only a picture shows is no claim. A range is two claims, and where a study's point is a
  trend, the ratio of its two values is a claim too.
- figures.toml: each figure's schemes, its baseline, what it varies, and its formula.
- scales.toml: the sizes and lengths of each scale.
- causes.toml: why claims differ, and the changes that show it.

A claim is a mean over the workloads, unless it names one or is an end of a range. Means of ratios
are geometric, and others arithmetic.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from secnvm.configuration.config import Settings
from secnvm.configuration.toml_source import read_source

PAPERS = ("thoth", "plp", "secpm", "scue", "rmcc")

# A link to experiments/claims, through which a wheel gets its copy.
_FOLDER = Path(__file__).with_name("claims")
_FORMAT = 1

Label = str | int
Point = Mapping[str, Label]  # A scheme, and a step of some of a figure's axes.


@dataclass(frozen=True)
class Rule:
    """Settings for some runs. A condition names the figure, the workload or an axis."""

    when: Mapping[str, object] = field(default_factory=dict)
    unless: Mapping[str, object] = field(default_factory=dict)
    set: Settings = field(default_factory=dict)
    divide: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Figure:
    id: str
    where: str
    title: str
    unit: str
    value: str | Mapping[str, Mapping[str, str]]  # A formula, or an axis of them.
    schemes: Sequence[str]
    x: str = "workload"
    baseline: Point | None = None  # How the run that the formula calls `base` differs.
    workloads: Sequence[str] = ()
    set: Settings = field(default_factory=dict)
    # The values of a key, or named steps with their settings.
    vary: Mapping[str, Sequence[Label] | Mapping[str, Settings]] = field(default_factory=dict)

    @property
    def axes(self) -> dict[str, list[Label]]:
        formulas = {} if isinstance(self.value, str) else self.value
        axes = {"scheme": self.schemes, **self.vary, **formulas}
        return {name: list(steps) for name, steps in axes.items()}

    def formula(self, point: Point) -> str:
        if isinstance(self.value, str):
            return self.value
        [(axis, formulas)] = self.value.items()
        return formulas[str(point[axis])]

    def settings(self, point: Point) -> Settings:
        settings = dict(self.set)
        for axis, steps in self.vary.items():
            step = point[axis]
            settings |= steps[str(step)] if isinstance(steps, Mapping) else {axis: step}
        return settings


@dataclass(frozen=True)
class Claim:
    id: str
    section: str
    figure: str
    statement: str
    claimed: float
    unit: str
    tolerance: float
    at: Point  # An axis that it leaves out is summarised, like the workloads.
    no_effect: float | None = None
    over: str = "mean"  # Or "smallest", "largest", or one workload.
    # How a second point of the figure differs from `at`. It may name another workload.
    divided_by: Point | None = None
    minus: Point | None = None
    bound: str | None = None  # "at most" or "at least"; for an ordering, "below" or "above".
    by_construction: str | None = None  # Why it follows from the model's inputs alone.
    headline: bool = False


@dataclass(frozen=True)
class Scale:
    note: str
    seeds: int
    machine: str | None = None
    workloads: Sequence[str] = ()
    rules: Sequence[Rule] = ()


@dataclass(frozen=True)
class Variant:
    label: str
    set: Settings = field(default_factory=dict)
    workloads: Sequence[str] = ()


@dataclass(frozen=True)
class Cause:
    """Why some claims differ, with the changes that show it."""

    title: str
    text: str
    claims: Sequence[str]  # Ids, which may have wildcards.
    variants: Sequence[Variant]
    left_open: bool = False  # No source gives the input, so the variants are its range.


@dataclass(frozen=True)
class Paper:
    name: str
    title: str
    machine: str
    lengths: str  # What the paper says of its own runs.
    workloads: Sequence[str]
    rules: Sequence[Rule]
    figures: Mapping[str, Figure]
    claims: Sequence[Claim]
    untestable: Sequence[Mapping[str, str]]
    scales: Mapping[str, Scale]
    causes: Sequence[Cause]


@cache
def load_paper(name: str) -> Paper:
    claims, figures, scales, causes = (
        _read(name, part) for part in ("claims", "figures", "scales", "causes")
    )
    return Paper(
        name,
        claims["title"],
        figures["machine"],
        figures["lengths"],
        figures["workloads"],
        [Rule(**each) for each in figures.get("rule", [])],
        {each["id"]: Figure(**each) for each in figures["figure"]},
        [Claim(**each) for each in claims["claim"]],
        claims["untestable"],
        {scale: _scale(**each) for scale, each in scales.items()},
        [
            Cause(**each | {"variants": [Variant(**one) for one in each["variants"]]})
            for each in causes["cause"]
        ],
    )


def _read(paper: str, part: str) -> dict[str, Any]:
    source = read_source(_FOLDER / paper / f"{part}.toml")
    members = dict(source.members)
    if (found := members.pop("format", None)) != _FORMAT:
        raise source.mistake(f"format = {found}: this secnvm reads {_FORMAT}", "format")
    return members


def _scale(rule: Sequence[Mapping[str, Any]] = (), **members: Any) -> Scale:
    return Scale(rules=[Rule(**each) for each in rule], **members)
