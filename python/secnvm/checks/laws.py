"""What any sane memory system obeys, tried on a scheme. docs/architecture.md has the laws.

They cannot hold for a core that appends large items, such as `queue` with 1 KiB. It reads each line
just before it writes it, and its writes reach the banks a queue's length later: behind it, or in
the bank that it is about to read. Whatever changes that distance moves the time either way, a
secure scheme's own entries included. Any controller that holds writes back shares this.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import fmean, stdev

from secnvm.checks.recording import SHORT_RUN, shortened
from secnvm.configuration.catalog import BLOCK_KINDS
from secnvm.configuration.channels import channels_keys, split_key
from secnvm.configuration.definitions import Named
from secnvm.configuration.quantities import size_bytes
from secnvm.running.engine import choose_engine
from secnvm.running.execution import execute
from secnvm.running.plan import make_plan
from secnvm.running.results import Document

SEEDS = range(1, 6)
_LATENCIES = ("nvm.read_latency", "nvm.write_latency", "ddr4.t_cl", "aes.latency", "hash.latency")
_QUEUES = ("wpq.entries", "wpq.write_queue", "wpq.metadata_entries")

Changes = Mapping[str, int | str]


@dataclass(frozen=True)
class Finding:
    compared: str
    excess: float  # How far it goes in the direction that the law limits.
    limit: float

    @property
    def holds(self) -> bool:
        return self.excess <= self.limit


@dataclass
class Subject:
    """A scheme on a machine and a workload. Placement matters, so a time is a mean over SEEDS."""

    scheme: Named
    machine: Named
    workload: str
    settings: Changes
    _done: dict[str, list[Document]] = field(default_factory=dict, init=False)

    def simulate(self, scheme: Named, settings: Changes) -> Document:
        plan = make_plan(scheme, self.machine, self.workload, (), {**SHORT_RUN, **settings})
        return execute(shortened(plan), choose_engine("embedded", 1, "builtin"))

    def runs(self, changes: Changes, insecure: bool = False) -> list[Document]:
        scheme = "insecure" if insecure else self.scheme
        settings = {**self.settings, **changes}
        if insecure:
            settings |= {key: self.config[key] for key in ("core.persistency", "eadr")}
        name = repr((insecure, settings))
        if name not in self._done:
            self._done[name] = [self.simulate(scheme, settings | {"seed": seed}) for seed in SEEDS]
        for result in self._done[name]:
            if result["failure"]:
                raise RuntimeError(result["failure"])
        return self._done[name]

    def time(self, changes: Changes, insecure: bool = False) -> float:
        return fmean(result["stats"]["time_ns"] for result in self.runs(changes, insecure))

    @property
    def config(self) -> Document:
        config: Document = self.runs({})[0]["config"]
        return config

    @property
    def is_secure(self) -> bool:
        return bool(self.config["policy.pad"] != "none")

    @property
    def spread(self) -> float:
        """The standard deviation of its time between seeds, over the mean."""
        times: list[float] = [result["stats"]["time_ns"] for result in self.runs({})]
        return stdev(times) / fmean(times)

    def in_use(self, keys: tuple[str, ...]) -> list[str]:
        unread = self.runs({})[0]["unread_keys"]
        own = [key for key in channels_keys(self.config) if split_key(key)[1] in keys]
        return [key for key in (*keys, *own) if key not in unread and self.config[key]]


def security_is_never_faster(subject: Subject) -> Iterator[Finding]:
    if subject.is_secure:
        yield Finding("insecure", subject.time({}, insecure=True) / subject.time({}) - 1, 0.02)


def slower_parts_are_never_faster(subject: Subject) -> Iterator[Finding]:
    for key in subject.in_use(_LATENCIES):
        doubled = re.sub("[0-9.]+", lambda number: str(2 * Decimal(number[0])), subject.config[key])
        yield _gain(subject, key, doubled)


def smaller_queues_are_never_faster(subject: Subject) -> Iterator[Finding]:
    for key in subject.in_use(_QUEUES):
        entries = subject.config[key]
        # Half of a few entries would not hold the largest commits.
        for fewer in (entries // 5, entries // 2) if entries >= 32 else (entries // 5,):
            yield _gain(subject, key, entries - fewer)


def _gain(subject: Subject, key: str, value: int | str) -> Finding:
    return Finding(f"{key}={value}", 1 - subject.time({key: value}) / subject.time({}), 0.03)


def two_entries_matter_little(subject: Subject) -> Iterator[Finding]:
    key = "wpq.write_queue" if subject.config["wpq.two_step"] else "wpq.entries"
    for entries in dict.fromkeys((32, max(32, subject.config[key]))):
        times = [subject.time({key: entries}), subject.time({key: entries + 2})]
        yield Finding(f"{key}={entries} and {entries + 2}", max(times) / min(times) - 1, 0.10)


def the_heaps_size_matters_little(subject: Subject) -> Iterator[Finding]:
    def speedup(changes: Changes) -> float:
        return subject.time(changes, insecure=True) / subject.time(changes)

    for share in (0.94, 1.02) if subject.is_secure else ():
        heap = f"{size_bytes(subject.config, 'workload.footprint') * share / 1024:.0f}KiB"
        both = [speedup({}), speedup({"workload.footprint": heap})]
        yield Finding(f"workload.footprint={heap}", max(both) / min(both) - 1, 0.05)


def a_block_waits_once(subject: Subject) -> Iterator[Finding]:
    config = subject.config
    for kind in BLOCK_KINDS:
        if config["wpq.merge"] or config.get(f"policy.{kind}_persistence") == "write-reduction":
            name = f"wpq.most_waiting_copies.{kind}"
            yield Finding(name, max(1, *(each["stats"][name] for each in subject.runs({}))) - 1, 0)


LAWS: dict[str, Callable[[Subject], Iterator[Finding]]] = {
    "security is never faster": security_is_never_faster,
    "slower parts are never faster": slower_parts_are_never_faster,
    "smaller queues are never faster": smaller_queues_are_never_faster,
    "two entries matter little": two_entries_matter_little,
    "the heap's size matters little": the_heaps_size_matters_little,
    "a block waits once": a_block_waits_once,
}
