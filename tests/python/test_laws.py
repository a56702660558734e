"""The laws of docs/memory.md, on schemes and workloads that a seed picks for each machine."""

import runpy
from dataclasses import replace
from random import Random

import pytest

from secnvm import laws
from secnvm.laws import LAWS, Subject
from secnvm.quantities import size_bytes
from support import ROOT, SCHEMES

EXPERIMENT = runpy.run_path(str(ROOT / "experiments" / "laws.py"))


def broken(law, subject):
    return [finding for finding in law(subject) if not finding.holds]


SUBJECTS = {(each.machine, each.scheme, each.workload): each for each in EXPERIMENT["subjects"]()}
# Each paper's own scheme, and cases that are quick to show a resonance or copies piling up.
ALWAYS = [
    ("thoth", "anubis", "btree"),
    ("thoth", "thoth", "random"),
    ("thoth", "scue", "atomic"),
    ("secpm", "secpm", "queue"),
    ("plp", "plp-coalescing", "standin-milc"),
    ("scue", "scue", "atomic"),
    ("rmcc-quick", "rmcc", "anneal"),
]
APPENDING = ("thoth", "insecure", "atomic")
OTHERS = [case for case in SUBJECTS if case not in (*ALWAYS, APPENDING) and case[2] != "bfs"]


@pytest.mark.parametrize("case", ALWAYS + Random(1).sample(OTHERS, 5), ids="-".join)
def test_every_law_holds(case):
    assert [(name, broken(law, SUBJECTS[case])) for name, law in LAWS.items()] == [
        (name, []) for name in LAWS
    ]


def test_a_small_queue_helps_an_appender_only_by_keeping_out_of_its_reads_way():
    subject = replace(SUBJECTS[APPENDING], settings={"cores": 1, "workload.operations": 3000})
    assert [law for law in LAWS.values() if broken(law, subject)] == [
        laws.smaller_queues_are_never_faster
    ]
    small, large = (subject.runs({"wpq.entries": each})[0]["stats"] for each in (32, 64))
    assert small["wpq.stalls"] == large["wpq.stalls"] == 0
    # The one core waits for each read, which waits for its bank, and 150 ns more if it misses.
    waits = (large["nvm.read_wait_ps"] - small["nvm.read_wait_ps"]) / 1000
    misses = 150 * (small["nvm.row_hits"] - large["nvm.row_hits"])
    assert large["time_ns"] - small["time_ns"] == pytest.approx(waits + misses, rel=0.05)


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
