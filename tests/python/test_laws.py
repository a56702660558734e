"""The laws of docs/architecture.md, on schemes and workloads that a seed picks for each machine."""

import runpy
from random import Random

import pytest

from secnvm.checks import laws
from secnvm.checks.laws import LAWS, Subject
from secnvm.configuration.quantities import size_bytes
from support import ROOT, SCHEMES, campaign

EXPERIMENT = runpy.run_path(str(ROOT / "experiments" / "laws.py"))


def broken(law, subject):
    return [finding for finding in law(subject) if not finding.holds]


SUBJECTS = {(each.machine, each.scheme, each.workload): each for each in EXPERIMENT["subjects"]()}
# Each paper's own scheme, and cases that are quick to show a resonance or copies piling up.
CHOSEN = [
    ("thoth", "thoth", "random"),
    ("thoth", "anubis", "btree"),
    ("thoth", "scue", "atomic"),
    ("secpm", "secpm", "queue"),
    ("plp", "plp-coalescing", "standin-milc"),
    ("scue", "scue", "atomic"),
    ("rmcc-quick", "rmcc", "anneal"),
]
SLOW = ("bfs", "anneal", "array")  # experiments/laws.py has every case.
OTHERS = [case for case in SUBJECTS if case not in CHOSEN and case[2] not in SLOW]


@pytest.mark.parametrize(
    "case", campaign(CHOSEN + Random(1).sample(OTHERS, 5), every=12), ids="-".join
)
def test_every_law_holds(case):
    assert [(name, broken(law, SUBJECTS[case])) for name, law in LAWS.items()] == [
        (name, []) for name in LAWS
    ]


def test_a_small_queue_helps_an_appender_only_by_keeping_out_of_its_reads_way():
    settings = {"cores": 1, "workload.operations": 200, "workload.transaction_size": "1KiB"}
    subject = Subject("insecure", "thoth", "queue", settings | {"workload.delete_share": "0%"})
    assert broken(laws.smaller_queues_are_never_faster, subject)
    small, large = (subject.runs({"wpq.entries": each})[0]["stats"] for each in (32, 64))
    assert large["wpq.stalls"] == 0
    assert large["nvm.writes.total"] <= small["nvm.writes.total"]
    assert large["nvm.read_wait_ps"] > 2 * small["nvm.read_wait_ps"]
    # With no distance between its reads and its writes, the queue's size no longer hurts.
    eager = Subject("insecure", "thoth", "queue", subject.settings | {"wpq.drain_threshold": "0%"})
    assert not broken(laws.smaller_queues_are_never_faster, eager)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_block_waits_twice_even_in_a_queue_that_drains_at_once(scheme):
    settings = {"workload.operations": 10, "wpq.drain_threshold": "0%", "nvm.banks": 1}
    findings = list(laws.a_block_waits_once(Subject(scheme, "thoth", "queue", settings)))
    assert all(each.holds for each in findings)
    assert findings or scheme == "secpm-no-cwr"


def with_fault(fault):
    """A machine that secretly changes some keys, and reports those that it was given."""

    class Faulty(Subject):
        def simulate(self, scheme, settings):
            config = super().simulate(scheme, settings)["config"]
            return super().simulate(scheme, settings | fault(scheme, config)) | {"config": config}

    return Faulty("anubis", "thoth", "hashmap", {"workload.operations": 30})


def one_bank_if(condition):
    return {"nvm.banks": 1, "nvm.ranks": 1} if condition else {}


FAULTS = {
    laws.security_is_never_faster: lambda scheme, _: one_bank_if(scheme == "insecure"),
    laws.slower_parts_are_never_faster: lambda _, config: one_bank_if(
        config["aes.latency"] == "40cycles"
    ),
    laws.smaller_queues_are_never_faster: lambda _, config: one_bank_if(
        config["wpq.entries"] >= 64
    ),
    laws.two_entries_matter_little: lambda _, config: one_bank_if(config["wpq.entries"] % 32 == 0),
    laws.the_heaps_size_matters_little: lambda scheme, config: one_bank_if(
        scheme != "insecure" and size_bytes(config, "workload.footprint").bit_count() == 1
    ),
    laws.a_block_waits_once: lambda *_: {"wpq.merge": False},
}


@pytest.mark.parametrize("name", LAWS)
def test_each_law_notices_its_seeded_fault(name):
    assert broken(LAWS[name], with_fault(FAULTS[LAWS[name]]))
