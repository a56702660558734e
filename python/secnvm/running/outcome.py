"""How a simulation ended, on either engine.

A topology's outcome_file is one JSON object with "format": 1 and the members of Outcome. There,
`batches` is the Counts of the run's one placement, and not a list.
"""

import json
from dataclasses import dataclass, field, fields
from typing import Literal

from secnvm.errors import InputError

_FORMAT = 1

Counts = dict[str, list[int]]  # For each counter, how much it grew in each batch.
Histogram = list[list[int]]  # The number, the count and the sum of each bucket, in order.


@dataclass(frozen=True)
class Outcome:
    status: Literal["finished", "stalled", "bad_input"]
    message: str  # Who waits for what, or what is wrong with the input.
    stats: dict[str, int | float]
    warnings: list[str]
    keys_read: list[str] = field(default_factory=list)  # By any unit.
    # When each first fired, in picoseconds from the start of the warm-up.
    mechanisms: dict[str, int | None] = field(default_factory=dict)
    batches: list[Counts] = field(default_factory=list)  # Of each placement.
    histograms: dict[str, Histogram] = field(default_factory=dict)
    # For each core: its number, its instructions, and their picoseconds and cycles.
    cores: list[list[int]] = field(default_factory=list)
    # If there are several, the statistics of each.
    channels: list[dict[str, int | float]] = field(default_factory=list)


def parse_outcome(text: str) -> Outcome:
    """From what elements/hosts/outcome.h writes."""
    saved = json.loads(text)
    members = [member.name for member in fields(Outcome)]
    if saved["format"] != _FORMAT or not saved.keys() >= set(members):
        raise InputError("libsecnvm.so is from another version of secnvm: build it again")
    saved["batches"] = [saved["batches"]]
    return Outcome(*(saved[name] for name in members))
