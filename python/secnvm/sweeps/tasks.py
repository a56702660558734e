"""What passes between a sweep and its workers."""

from dataclasses import dataclass
from typing import Protocol

from secnvm.running.results import Document
from secnvm.sweeps.identity import Identity
from secnvm.sweeps.jobs import Job


@dataclass(frozen=True)
class Task:
    identity: Identity
    job: Job
    # A worker is a new process, perhaps on a rank that has not read the grid.
    plugins: list[str]


@dataclass(frozen=True)
class Reply:
    identity: Identity
    result: Document | None
    error: str | None = None  # Why there is no result.


class Workers(Protocol):
    def has_room(self, task: Task) -> bool: ...

    def start(self, task: Task) -> None: ...

    def collect(self, seconds: float) -> list[Reply]:
        """Waits at most so long for a task to end."""
