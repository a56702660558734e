"""How a simulation ended, on either engine."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Outcome:
    status: Literal["finished", "stalled", "bad_input"]
    message: str  # Who waits for what, or what is wrong with the input.
    stats: dict[str, int | float]
    warnings: list[str]
    keys_read: list[str] = field(default_factory=list)  # By any unit.
    # When each first fired, in picoseconds from the start of the warm-up.
    mechanisms: dict[str, int | None] = field(default_factory=dict)
