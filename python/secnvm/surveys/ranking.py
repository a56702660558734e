"""The rule by which one entrant beats another, and the choice of mixes worth a longer run."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

# Each objective with a value for each seed, or with its one exact value. Less is better.
Scores = Mapping[str, Sequence[float]]

MEASURED = ("time", "writes", "wear", "recovery_seconds")
EXACT = ("non_volatile_bytes", "volatile_bytes", "nvm_bytes", "hashes_in_flight")
OBJECTIVES = MEASURED + EXACT

TIE = 1.02
_SCREENING_NOISE = 1.15
# An all-rounder has the least product of these. Without the bytes, each would be an ideal forest.
_ALL_ROUND = (
    ("time", "writes", "non_volatile_bytes"),
    ("time", "writes", "non_volatile_bytes", "recovery_seconds"),
    ("time", "writes", "non_volatile_bytes", "hashes_in_flight"),
)
# A zero would win every product, and so would a recovery that is only shorter than short.
_GOOD_ENOUGH = dict.fromkeys(MEASURED, 0.0) | {"recovery_seconds": 0.01}

_Name = TypeVar("_Name")


def worse_at(one: Scores, other: Scores) -> list[str]:
    """Noise is no excuse: a mean that is beyond a tie is worse, whatever the spread."""
    return [name for name in OBJECTIVES if fmean(one[name]) > TIE * fmean(other[name])]


def better_at(one: Scores, other: Scores) -> list[str]:
    """Beyond a tie, and with its worst seed ahead of the other's best."""
    return [name for name in worse_at(other, one) if max(one[name]) < min(other[name])]


def beats(one: Scores, other: Scores) -> bool:
    return not worse_at(one, other) and bool(better_at(one, other))


def standings(entrants: Mapping[str, Scores], published: Sequence[str]) -> dict[str, object]:
    """Within one class. A winner is not published, and beats all that are; there must be one."""
    beaten_by = {
        name: [other for other in entrants if beats(entrants[other], scores)]
        for name, scores in entrants.items()
    }
    winners = [name for name in entrants if all(name in beaten_by[each] for each in published)]
    return {
        "front": [name for name in entrants if not beaten_by[name]],
        "beaten_by": {name: others for name, others in beaten_by.items() if others},
        "winners": winners if published else [],
    }


def leaders(mixes: Mapping[_Name, Scores], rivals: Sequence[Scores], each: int) -> list[_Name]:
    """Of one class's screened mixes, the best few challengers of each rival, and all-rounders.

    One more rival is made up, with the best score of any at everything. Only a mix that matches
    that one can beat them all.
    """

    def best(names: Iterable[_Name], objectives: Sequence[str]) -> list[_Name]:
        def cost(name: _Name) -> list[float]:
            return [_product(mixes[name], each) for each in (objectives, OBJECTIVES)]

        return sorted(names, key=cost)[:each]

    ideal = [{name: [min(fmean(r[name]) for r in rivals)] for name in OBJECTIVES}] if rivals else []
    chosen = []
    for rival in (*rivals, *ideal):
        challengers = (name for name in mixes if _challenges(mixes[name], rival))
        chosen += best(challengers, ("time", "writes", "wear"))
    for objectives in _ALL_ROUND:
        chosen += best(mixes, objectives)
    return list(dict.fromkeys(chosen))


def _challenges(mix: Scores, rival: Scores) -> bool:
    def score(scores: Scores, name: str) -> float:
        # One mix's sample of crash points may have a re-encryption to finish, and another's not.
        return max(fmean(scores[name]), 1e-3 * (name == "recovery_seconds"))

    return all(
        score(mix, name) <= score(rival, name) * (TIE if name in EXACT else _SCREENING_NOISE)
        for name in OBJECTIVES
    )


def _product(scores: Scores, objectives: Iterable[str]) -> float:
    return math.prod(max(fmean(scores[name]), _GOOD_ENOUGH.get(name, 0.5)) for name in objectives)
