"""Random valid configurations finish, verify, and keep their crash contract.

SECNVM_RANDOM_CASES=1000 runs so many, and SECNVM_RANDOM_CASES=500-1000 those of a later stretch.
"""

import os
from random import Random

import pytest

import secnvm
from ranges import CHOICES, RANGES, quantity
from secnvm.graph import OWN_DEVICES
from secnvm.running.plan import make_plan
from support import SCHEMES, campaign, lengths

MACHINES = list(secnvm.reference()["machines"])
CASES = range(*map(int, os.getenv("SECNVM_RANDOM_CASES", str(len(SCHEMES))).split("-")))
KEYS_TRIED = 40

SMALL = {**lengths(12), "workload.footprint": "256KiB", "pub.size": "8KiB", "cores": 2}
SMALL |= {"l1.size": "2KiB", "l2.size": "8KiB", "llc.size": "16KiB", "metadata_cache.size": "4KiB"}
SMALL |= {f"{kind}_cache.size": "2KiB" for kind in ("counter", "mac", "tree")}
# Where a range goes further, a run would only be slow.
CEILINGS = {
    "cores": "4",
    "core_groups": "4",
    "nvm.channels": "4",
    "workload.operations": "24",
    "workload.warmup": "24",
    "workload.footprint": "1MiB",
    "workload.prefill": "32KiB",
    "placements": "2",
    "workload.hot_set": "256KiB",
    "workload.stack_size": "64KiB",
    "workload.transaction_size": "1KiB",
    "workload.instructions_between": "1000",
    "pub.size": "64KiB",
    "interconnect.latency": "100ns",
} | {
    key: "128KiB"
    for key in RANGES
    if key.endswith(("cache.size", "l1.size", "l2.size", "llc.size"))
}
# These say how a run is watched, or what it reads, and not what is simulated.
KEYS = [k for k in (*CHOICES, *RANGES) if not k.startswith(("conductor.", "timeline.", "trace."))]
# Most keys are latencies. These change what happens, so they come up more often.
SHAPING = [k for k in KEYS if k.startswith(("policy.", "wpq.", "counters.")) or "cache." in k]


def random_value(random, key):
    if key in CHOICES:
        return random.choice(list(OWN_DEVICES) if key == "nvm.timing" else CHOICES[key])
    least, most, unit, _ = RANGES[key]
    most = quantity(CEILINGS[key])[0] if key in CEILINGS else most
    power = 2 ** random.randint(least.bit_length(), most.bit_length()) // 2
    value = random.choice([least, most, power, power, random.randint(power, 2 * power)])
    return f"{min(max(value, least), most)}{unit}"


def contract(scheme, machine, settings):
    """None if the model refuses the settings."""
    try:
        plan = make_plan(scheme, machine, None, (), settings)
        plan.check()
    except secnvm.InputError:
        return None
    return plan.contract


def random_case(number):
    """Changes one key after another, and keeps each change that the model accepts.

    Half of the cases keep their scheme's policies, and none gives up a contract that it has.
    """
    random = Random(number)
    scheme, machine = SCHEMES[number % len(SCHEMES)], random.choice(MACHINES)
    settings = SMALL | {"seed": number}
    if not contract(scheme, machine, settings):
        settings["wpq.metadata_entries"] = 0  # SCUE's few are not enough for every scheme.
    keys = ["workload", *random.sample(SHAPING, KEYS_TRIED // 4), *random.sample(KEYS, KEYS_TRIED)]
    if random.random() < 0.5:
        keys = [key for key in keys if not key.startswith("policy.")]
    promised = contract(scheme, machine, settings)
    for key in keys:
        changed = settings | {key: random_value(random, key)}
        now = contract(scheme, machine, changed)
        if now and (now != "none" or promised == "none"):
            settings, promised = changed, now
    return scheme, machine, settings


@pytest.mark.parametrize("number", campaign(CASES, every=6))
def test_it_finishes_verifies_and_keeps_its_contract(number):
    scheme, machine, settings = case = random_case(number)
    crashes = secnvm.crash(scheme, machine=machine, settings=settings, points=6, carry_on=1)
    assert crashes["run"]["failure"] is None, case
    if crashes["contract"] != "none":
        assert crashes["first_failure"] is None, case
