"""A reason why a result is not that of a steady state.

`what` is one of these:

- "time per operation" or "NVM writes per operation": the batches show a trend (trend.py);
- a cache's name, "PUB", "counters" or "memoization table": it had not filled by the end of the
  warm-up, and `change` is the part that is missing;
- a statistic's name: its rate was still moving then;
- "workload": the structures grew or shrank, by `change` items for each operation;
- "warm-up" or "length": the warm-up, or the run, was too short to judge;
- "failure": the run failed.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Drift:
    what: str  # A short name for the cause, the same in every run that has it.
    change: float | None  # A fraction, if the drift has a size.
    text: str  # A short sentence that says what is still drifting, and by how much.
