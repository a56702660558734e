"""`secnvm soak`: crashes and attacks on random legal mixes of policies."""

import shlex
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from random import Random

from secnvm.checks.examining import FAILED, PASSED, verdict_of
from secnvm.checks.trials import BENCHES, trials
from secnvm.configuration import plugins
from secnvm.configuration.catalog import PARAMETERS
from secnvm.configuration.definitions import Machine, Scheme
from secnvm.configuration.presets import DEFAULT_MACHINE
from secnvm.errors import InputError, require_count
from secnvm.running.plan import contract_of
from secnvm.running.results import Document, document

_AXES = (
    "pub.eviction",
    "pcb.merge_status",
    "pcb.position",
    "metadata_cache.replacement",
    "metadata_cache.prefetch",
)
_MOST_POINTS = 400
# A point costs least on the machines that `check` too crashes at all points, or nearly all.
_CHEAP_BENCHES = [
    replace(bench, points=None) for bench in BENCHES if not bench.points or bench.points > 1000
]


def soak(*, seconds: int = 60, seed: int = 1, points: int = 0) -> Document:
    """Tries the mix of each seed from `seed` on, until so many seconds have passed. 0 tries one.

    A mix with a crash contract is crashed in further runs until it has had so many `points`.
    The result's `crash_points` leave out orderly shutdowns and second crashes, and its `attacks`
    those that a mix does not promise to stop.
    """
    require_count("seconds", seconds, 0)
    require_count("seed", seed, 0)
    require_count("points", points, 0)
    deadline = time.monotonic() + seconds
    failed, tested, crash_points, attacks = [], False, 0, 0
    for number in count(seed):
        for row in _trial(number, points):
            tested = tested or row["verdict"] == PASSED
            if row["verdict"] == FAILED:
                failed.append(row)
            if row["test"] == "crashes":
                crash_points += row["tried"]
            elif row["test"] == "attacks" and row["tried"]:
                attacks += row["tried"] - 1  # One try only listens for a pad that repeats.
        if time.monotonic() >= deadline:
            break
    return document(
        first_seed=seed,
        last_seed=number,
        crash_points=crash_points,
        attacks=attacks,
        verdict=verdict_of(bool(failed), tested, []),
        failed=failed,
    )


def _trial(seed: int, points: int) -> Iterator[Document]:
    random = Random(seed)
    scheme, machine = _random_mix(random), Machine.of(DEFAULT_MACHINE)
    bench = random.choice(BENCHES)
    bench = replace(bench, points=min(bench.points or _MOST_POINTS, _MOST_POINTS), attacked=True)
    words = ["secnvm", "soak", *(f"--plugin={path}" for path in plugins.loaded())]
    words += [f"--points={points}"] if points else []
    about = {
        "seed": seed,
        "policies": scheme.preset.settings,
        "again": shlex.join([*words, f"--seed={seed}", "--seconds=0"]),
    }
    rows = list(trials(scheme, machine, {"seed": str(seed)}, bench))
    yield from (about | row for row in rows)
    crashed = rows[0]
    tried = crashed["tried"]
    while crashed["test"] == "crashes" and crashed["verdict"] == PASSED and tried < points:
        own = {"seed": str(random.getrandbits(31))}
        crashed = next(trials(scheme, machine, own, random.choice(_CHEAP_BENCHES)))
        tried += crashed["tried"]
        yield about | crashed


def _random_mix(random: Random) -> Scheme:
    """Few mixes recover, so each of the others is mostly passed over."""
    keys = sorted(key for key in PARAMETERS if key.startswith("policy.") or key in _AXES)
    while True:
        # The one that is no choice is a number of levels.
        mix = {key: random.choice(sorted(PARAMETERS[key]["options"]) or "0012") for key in keys}
        scheme = Scheme("mix", settings=mix)
        try:
            if contract_of(scheme) != "none" or random.random() < 0.2:
                return scheme
        except InputError:
            continue
