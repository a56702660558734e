"""The laws of docs/memory.md, on schemes and workloads that a seed picks for each machine."""

import runpy
from dataclasses import replace
from random import Random

import pytest

from secnvm import laws
from secnvm.laws import LAWS, Subject
from secnvm.quantities import size_bytes
from support import ROOT

EXPERIMENT = runpy.run_path(str(ROOT / "experiments" / "laws.py"))


def broken(law, subject):
    return [finding for finding in law(subject) if not finding.holds]


@pytest.mark.parametrize("machine", EXPERIMENT["PAPERS"])
def test_every_law_holds(machine):
    subjects = [each for each in EXPERIMENT["subjects"]() if each.machine == machine]
    for subject in Random(machine).sample(subjects, 2):
        for name, law in LAWS.items():
            assert broken(law, subject) == [], (name, subject.scheme, subject.workload)


def test_no_block_of_any_scheme_waits_twice():
    for subject in EXPERIMENT["subjects"](0.2):
        if subject.machine == "thoth":
            eager = replace(subject, settings={**subject.settings, "wpq.drain_threshold": "0%"})
            assert [each.excess for each in laws.a_block_waits_once(eager)] == [0]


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
    laws.less_is_never_faster: lambda _, config: one_bank_if(config["wpq.entries"] >= 64),
    laws.two_entries_matter_little: lambda _, config: one_bank_if(config["wpq.entries"] % 32 == 0),
    laws.the_heaps_size_matters_little: lambda scheme, config: one_bank_if(
        scheme != "insecure" and size_bytes(config, "workload.footprint").bit_count() == 1
    ),
    laws.a_block_waits_once: lambda *_: {"wpq.merge": False},
}


@pytest.mark.parametrize("name", LAWS)
def test_each_law_notices_its_seeded_fault(name):
    assert broken(LAWS[name], with_fault(FAULTS[LAWS[name]]))
