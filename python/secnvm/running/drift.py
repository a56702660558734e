"""A reason why a result is not that of a steady state."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Drift:
    what: str  # A short name for the cause, the same in every run that has it.
    change: float | None  # A fraction, if the drift has a size.
    text: str  # A short sentence that says what is still drifting, and by how much.
