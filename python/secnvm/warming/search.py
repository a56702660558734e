"""Walks up the ladder until a machine is steady, or until it may go no further."""

import math
import time
from contextlib import ExitStack

from secnvm.configuration.config import Config, trace_files
from secnvm.warming import ladder, long_traces
from secnvm.warming.settling import WAITED_FOR, Judgement
from secnvm.warming.stages import AUTO, walk_stage
from secnvm.warming.store import Entry, Store
from secnvm.warming.walk import Progress, Walk, walking

_CAP = "warmup.max_operations"
# Either takes some minutes. Without a cap of the user's, a warm-up ends before both.
_MOST_REQUESTS, _MOST_ACCESSES = 10**8, 2 * 10**9
_TOP = 1 << 40
_SECONDS_BETWEEN_SAVES = 60  # An interrupted warm-up goes on from the last.


def length_until_steady(store: Store, config: Config, progress: Progress) -> int:
    cap = math.inf if config[_CAP] == AUTO else int(config[_CAP])
    if files := trace_files(config):
        most = _MOST_ACCESSES // len(files) if config[_CAP] == AUTO else int(cap)
        cap = long_traces.longest_warmup(store, config, most)

    def make(draft: Entry) -> None:
        with walking(store, config, progress) as walk:
            draft.notes["length"] = _climb(walk, config, cap)
            walk.save()

    with ExitStack() as stack:
        entry = store.obtain(walk_stage(config).name("length", config[_CAP]), make, stack)
        return int(entry.notes["length"])


def _climb(walk: Walk, config: Config, cap: float) -> int:
    """What an earlier walk has left is judged stop by stop, as if it were new."""
    walk.resume(_TOP)
    length, expected, most, saved = 0, 0.0, cap, time.monotonic()
    for count, rung in enumerate(ladder.rungs(), 1):
        if rung > most:
            break
        length = rung
        if count > len(walk.marks):
            if time.monotonic() > saved + _SECONDS_BETWEEN_SAVES and walk.marks:
                walk.save()
                saved = time.monotonic()
            walk.go_on(rung, max(rung, round(expected)))
        judgement = Judgement(config, walk.marks[:count])
        if judgement.growth():  # It has no steady state, and needs its room for the measurement.
            break
        if judgement.has_spans and config[_CAP] == AUTO:
            most = min(cap, judgement.operations_for(_MOST_REQUESTS, _MOST_ACCESSES))
        if not judgement.is_long_enough:
            continue
        openings = [gate.opens_at for gate in judgement.gates.closed()]
        if trace_files(config):  # What the warm-up leaves must be simulated in detail.
            openings = [min(opens_at, most) for opens_at in openings]
        expected = max((opens_at for opens_at in openings if opens_at <= most), default=0)
        if not expected and not judgement.changes(WAITED_FOR):
            break
    return length
