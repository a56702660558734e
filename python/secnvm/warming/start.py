"""The state that a run starts from, once its lengths are numbers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from secnvm.configuration.config import Config, trace_files
from secnvm.configuration.model import ask
from secnvm.configuration.quantities import whole_number
from secnvm.running.drift import Drift
from secnvm.warming import ladder
from secnvm.warming.gates import PUB, cpu_cache_bytes, misses_to_fill
from secnvm.warming.marks import PUB_FILLED, Mark, Span
from secnvm.warming.places import lasting_store, passing_store
from secnvm.warming.pub_bracket import pub_would_not_matter
from secnvm.warming.settling import TOO_SHORT, Judgement
from secnvm.warming.stages import AUTO, FILL_PUB, front_end_stage, walk_stage, warmup_key
from secnvm.warming.store import Entry, Store
from secnvm.warming.walk import Progress, marks_in, marks_of, walking

WARM_STATE = "boot.warm_state"
_COLD = Drift("warm-up", None, "there is no warm-up, so the caches start cold")
_QUICK_OPERATIONS = 20_000  # Of all cores.


@dataclass(frozen=True)
class Start:
    settings: Config  # For every unit.
    drift: list[Drift]
    warnings: list[str]


def warmup_length(config: Config) -> int:
    """In operations of each core, which under trace.skip are instructions."""
    skipped = whole_number(config, "trace.skip") if trace_files(config) else 0
    return skipped or whole_number(config, warmup_key(config))


@contextmanager
def warm_start(
    config: Config, frontend: str, progress: Progress, until_exit: bool = False
) -> Iterator[Start]:
    """With `until_exit`, the state stays for as long as this process does."""
    length = warmup_length(config)
    fills = ask("warming.fills", settings=front_end_stage(config).settings)
    to_empty_caches = frontend == "ariel"
    functional = config["warmup.mode"] == "functional"
    if length < ladder.JUDGED and not fills and not (length and functional and not to_empty_caches):
        yield Start({}, [TOO_SHORT if length else _COLD], [])
        return

    quick = not fills and length * whole_number(config, "cores") <= _QUICK_OPERATIONS
    with (
        passing_store() if quick and not until_exit else lasting_store() as store,
        ExitStack() as stack,
    ):
        marks, walked = None, length
        if to_empty_caches or not functional:
            marks = marks_of(store, config, length, progress)
            walked = _before_caches_fill(config, marks) if functional else ladder.FILL
        how = to_empty_caches, bool(config["engine.boundary_log"])
        entry = None
        if walked or fills:
            entry = _handed_over(store, config, walked, how, progress, stack)
            marks = marks or marks_in(entry)
        drift, warnings = [_COLD], []
        if marks and length:
            judgement = Judgement(config, marks)
            drift, warnings = _drift(store, config, judgement, progress), judgement.remarks()
        if walked and _may_fill_pub(config) and any(each.what == PUB for each in drift):
            filling = config | {FILL_PUB: "true"}
            entry = _handed_over(store, filling, walked, how, progress, stack)
            if marks_in(entry)[-1].counts[PUB_FILLED]:
                drift = [each for each in drift if each.what != PUB]
        if entry and until_exit:
            entry.hold_until_exit()
        yield Start({WARM_STATE: str(entry.folder)} if entry else {}, drift, warnings)


def _drift(store: Store, config: Config, judgement: Judgement, progress: Progress) -> list[Drift]:
    """Whether the PUB matters takes a walk to tell, so it is asked only if something follows."""
    drift = judgement.drift()
    others = [each for each in drift if each.what != PUB]
    asks = others != drift and (not others or _may_fill_pub(config))
    return others if asks and pub_would_not_matter(store, config, judgement, progress) else drift


def _may_fill_pub(config: Config) -> bool:
    """A built-in workload can go on until the PUB is full, but a trace cannot."""
    wanted = {FILL_PUB: AUTO, "pub.prefilled": "true", "warmup.mode": "functional"}
    return bool(trace_files(config)) and wanted.items() <= config.items()


def _handed_over(
    store: Store,
    config: Config,
    length: int,
    how: tuple[bool, bool],
    progress: Progress,
    stack: ExitStack,
) -> Entry:
    def make(draft: Entry) -> None:
        with walking(store, config, progress) as walk:
            walk.go_to(length)
            if config[FILL_PUB] == "true":
                walk.fill_pub()
            walk.hand_over(draft, *how)

    name = walk_stage(config).name("start", length, how, config[FILL_PUB])
    return store.obtain(name, make, stack)


def _before_caches_fill(config: Config, marks: list[Mark]) -> int:
    """Stock caches start empty, so they get the end of the warm-up in detail.

    That is as much as fills them, or as brought in most of a working set that does not.
    """
    reads = [Span(mark, marks[-1]).count("requests.reads") for mark in marks]
    full = misses_to_fill(config, cpu_cache_bytes(config))
    if reads[0] >= full:
        return max(mark.operations for mark, left in zip(marks, reads, strict=True) if left >= full)
    taken = min(
        m.operations for m, left in zip(marks, reads, strict=True) if left <= reads[0] / 100
    )
    return max(m.operations for m in marks if m.operations <= marks[-1].operations - taken)
