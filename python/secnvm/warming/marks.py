"""What a warm-up has counted by each of its stops, and between two of them."""

from dataclasses import dataclass
from typing import NamedTuple

REQUESTS = ("requests.reads", "requests.writes")
TURNOVERS = "pub_turnovers"
PUB_FILLED = "pub_filled"  # By warmup.fill_pub, which asks for no second turnover.
_INSTRUCTIONS_PER_ACCESS = 2000  # So many take about as long as one access to the NVM.


class Mark(NamedTuple):
    """What has been counted by a stop. A count that is missing is 0."""

    operations: int
    counts: dict[str, float]


@dataclass(frozen=True)
class Span:
    start: Mark
    end: Mark

    def count(self, *names: str) -> float:
        return sum(self.end.counts.get(name, 0) - self.start.counts.get(name, 0) for name in names)

    def rate(self, *names: str) -> float:
        """For each operation of a core."""
        return self.count(*names) / (self.end.operations - self.start.operations)

    @property
    def weight(self) -> float:
        """Its work, in accesses to the NVM."""
        accesses = self.count("nvm.reads.total", "nvm.writes.total")
        return accesses + self.count("instructions") / _INSTRUCTIONS_PER_ACCESS
