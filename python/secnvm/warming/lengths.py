"""Turns each length that is `auto` into a number. With those numbers, a run can be repeated."""

import math
from collections.abc import Collection, Sequence

from secnvm.configuration.config import Config, trace_files
from secnvm.configuration.model import facts_of
from secnvm.configuration.quantities import whole_number
from secnvm.warming import ladder, long_traces
from secnvm.warming.epochs import (
    AGE,
    PAPERS_AGE,
    SPREAD,
    requests_per_epoch,
    settled_spread,
    with_spread,
)
from secnvm.warming.placements import USUAL, placements_needed
from secnvm.warming.places import lasting_store
from secnvm.warming.search import length_until_steady
from secnvm.warming.settling import Judgement
from secnvm.warming.stages import AUTO, warmup_key
from secnvm.warming.store import Store
from secnvm.warming.walk import Progress, marks_of

_OPERATIONS, _PLACEMENTS = "workload.operations", "placements"
_SHARED = ("workload.warmup", "trace.warmup", _OPERATIONS, _PLACEMENTS, AGE)
# Where no warm-up has shown what the workload does.
_UNSEEN = {"trace.warmup": 0, _OPERATIONS: 10_000, _PLACEMENTS: 1, AGE: 0}
_SHORT_WARMUP = 5000  # Thoth §V-A.
# So many requests give an interval of about 1%. A workload that makes few is not waited for.
_MEASURED_REQUESTS, _MOST_MEASURED_ACCESSES = 300_000, 5 * 10**7
_BATCHES = 20


def open_keys(config: Config) -> list[str]:
    """Those that lengths_of() gives."""
    measured = [] if trace_files(config) else [_OPERATIONS]
    keys = [warmup_key(config), *measured, _PLACEMENTS, AGE, SPREAD]
    return [key for key in keys if config[key] == AUTO]


def needs_a_walk(config: Config) -> bool:
    """Whether lengths_of() may take long."""
    if long_traces.has_window(config):
        return False
    length = config[warmup_key(config)]
    return length == AUTO or (_OPERATIONS in open_keys(config) and int(length) >= ladder.JUDGED)


def lengths_of(config: Config, progress: Progress) -> Config:
    """For one scheme by itself."""
    found = _UNSEEN | {SPREAD: settled_spread(config)}
    if needs_a_walk(config) and (not trace_files(config) or long_traces.are_long(config)):
        with lasting_store() as store:
            found |= _by_walking(store, with_spread(config), progress)
    return {key: str(found[key]) for key in open_keys(config)}


def short_lengths(config: Config) -> Config:
    """For a run whose numbers are not the point, such as one that is crashed."""
    operations = _UNSEEN[_OPERATIONS] if config[_OPERATIONS] == AUTO else int(config[_OPERATIONS])
    found = _UNSEEN | {"workload.warmup": min(operations, _SHORT_WARMUP)}
    found[SPREAD] = settled_spread(config)
    return {key: str(found[key]) for key in open_keys(config)}


def shared(lengths: Sequence[Config], keys: Collection[str] = _SHARED) -> list[Config]:
    """Runs that are compared do the same work: the most that any of them needs."""
    longest = {
        key: str(max((int(each.get(key, 0)) for each in lengths), default=0)) for key in keys
    }
    return [{key: longest.get(key, value) for key, value in own.items()} for own in lengths]


def _by_walking(store: Store, config: Config, progress: Progress) -> dict[str, int]:
    key = warmup_key(config)
    is_open = config[key] == AUTO
    found = {AGE: PAPERS_AGE if is_open and facts_of(config).memoizes else 0}
    aged = config | {AGE: str(found[AGE])} if config[AGE] == AUTO else config
    found[key] = length_until_steady(store, aged, progress) if is_open else int(config[key])
    judgement = Judgement(aged, marks_of(store, aged, found[key], progress))
    if is_open and config[_PLACEMENTS] == AUTO:
        found[_PLACEMENTS] = placements_needed(config)
    if _OPERATIONS in open_keys(config):
        placements = found.get(_PLACEMENTS) or whole_number(config, _PLACEMENTS)
        found[_OPERATIONS] = _measured(config, judgement, placements)
    return found


def _measured(config: Config, judgement: Judgement, placements: int) -> int:
    """Runs that are made one by one should get the same number, so that their times compare.

    So it follows from a part of the warm-up that no scheme changes, and is rounded coarsely.
    """
    unit = USUAL * _BATCHES
    if judgement.has_had_its_epochs:  # RMCC spends its budget early in each epoch.
        grain = placements * requests_per_epoch(config)
        requests = grain * math.ceil(_MEASURED_REQUESTS / grain)
        operations = judgement.operations_for(requests, _MOST_MEASURED_ACCESSES)
    else:
        filled = judgement.when_cpu_caches_filled()
        operations = filled.operations_for(_MEASURED_REQUESTS, _MOST_MEASURED_ACCESSES)
        unit <<= max(int(operations / unit).bit_length() - 3, 0)
    return unit * math.ceil(operations / unit)
