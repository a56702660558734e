"""In a topology, a key has one value and a component one name, and an unread key is a warning."""

import json
import re

from secnvm_case import SPREAD, STRAINED, graph_of, lengths
from sst_unittest import setUpModule, tearDownModule  # noqa: F401
from stock_case import StockCase

SPREADS = ((1, 1), (2, 1), (1, 2))  # Ranks and threads.
MACHINE = f"sst.secnvm.add_machine('thoth', settings={STRAINED})\n"

BY_HAND = """\
import sst
def add(name, unit_type, **parameters):
    component = sst.Component(name, "secnvm." + unit_type)
    component.addParams(parameters)
    return component
def link(a, a_port, b, b_port):
    sst.Link(a + a_port).connect((c[a], a_port, "1ns"), (c[b], b_port, "1ns"))
c = dict(
    cpu=add("cpu", "CoreGroup", **{"workload.operations": 5, "workload.prefill": 0}),
    engine=add("engine", "EncryptionEngine"),
    tree=add("tree", "TreeUpdater"),
    cache=add("cache", "MetadataCache"),
    wpq=add("wpq", "WritePendingQueue"),
    nvm=add("nvm", "Nvm"),
    boss=add("boss", "Conductor"),
)
link("cpu", "channel0", "engine", "front_end0")
link("engine", "tree_updater", "tree", "engine")
link("tree", "cache", "cache", "tree_updater")
link("tree", "lane", "wpq", "lane")
link("engine", "queue", "wpq", "reader0")
link("tree", "queue", "wpq", "reader1")
link("wpq", "nvm", "nvm", "queue")
link("cpu", "control", "boss", "front_end0")
for index, name in enumerate(("engine", "tree", "cache", "wpq", "nvm")):
    link(name, "control", "boss", f"unit{index}")
"""


def change(name, key, value):
    return f"sst.findComponentByName({name!r}).addParam({key!r}, {value!r})\n"


class Keys(StockCase):
    def expect_disagreement(self, done, *parts):
        self.expect_one_message(done, 2, *parts)
        self.assertNotIn("FATAL", done.stdout + done.stderr)

    def test_a_key_changed_on_one_component_is_refused_on_ranks_and_threads(self):
        cases = (
            ("channel0.wpq", "wpq.entries", "32", "'16' in channel0.engine, but '32' in"),
            ("channel2.nvm", "block_bytes", "256", "'64' in group0, but '256' in"),
        )
        for name, key, value, said in cases:
            for ranks, threads in SPREADS:
                topology = self.topology(graph_of("thoth", SPREAD), ranks, change(name, key, value))
                done = self.sst("-n", threads, topology, ranks=ranks)
                self.expect_disagreement(done, f"{key} is {said} {name}")
                outcome = json.loads((self.folder / "outcome.json").read_text())
                self.assertEqual(outcome["status"], "bad_input")

    def test_the_disagreement_is_named_and_not_what_a_unit_makes_of_it(self):
        more = change("channel0.pub", "policy.mac", "none")
        done = self.sst(self.topology(graph_of("thoth", STRAINED), more=more))
        self.expect_disagreement(done, "in channel0.engine, but 'none' in channel0.pub")

    def test_by_hand_an_absent_key_is_its_default_in_any_spelling(self):
        same = BY_HAND + change("cache", "counter_cache.size", "65536B")
        self.expect_status(self.sst(self.write("same.py", same)), 0)
        done = self.sst(self.write("other.py", BY_HAND + change("wpq", "wpq.entries", "16")))
        self.expect_disagreement(done, "wpq.entries is '64' in engine, but '16' in wpq")

    def test_a_second_component_of_one_name_is_refused(self):
        own = "sst.Component('channel0.nvm', 'secnvm.Nvm')\n"
        cases = (
            (MACHINE + MACHINE, "group0"),
            (own + MACHINE, "channel0.nvm"),
            (MACHINE + own, "channel0.nvm"),
            ("sst.pushNamePrefix('a')\n" + MACHINE + own, "a.channel0.nvm"),
        )
        for text, name in cases:
            done = self.sst(self.write("twins.py", f"import sst.secnvm\n{text}"))
            self.expect_one_message(done, 2, f"two components called '{name}'")
        done = self.sst(self.folder / "twins.py", ranks=2)
        self.expect_one_message(done, 2, "two components called")

    def test_machines_under_different_prefixes_may_differ(self):
        other = MACHINE.replace("'wpq.entries': 16", "'wpq.entries': 32")
        text = f"import sst.secnvm\n{MACHINE}sst.pushNamePrefix('b')\n{other}sst.popNamePrefix()\n"
        text += "assert isinstance(sst.findComponentByName('b.conductor'), sst.Component)\n"
        done = self.sst(self.write("two.py", text))
        self.expect_status(done, 0)
        self.assertEqual(done.stdout.count("the run finished"), 2)

    def test_names_that_were_imported_from_sst_first_are_guarded_too(self):
        start = f"from sst import Component, pushNamePrefix as push\nimport sst.secnvm\n{MACHINE}"
        self.expect_status(self.sst(self.write("two.py", f"{start}push('b')\n{MACHINE}")), 0)
        done = self.sst(self.write("twins.py", f"{start}Component('group0', 'secnvm.Nvm')\n"))
        self.expect_one_message(done, 2, "two components called 'group0'")

    def test_the_caches_keys_are_unread_only_if_the_caches_are_the_users_own(self):
        self.needs("secnvm.ArielFeed", "ariel.ariel")
        keys = "'l1.size': '8KiB', 'core.load_queue': 8, 'workload.operations': 5"
        call = f"add_machine('insecure', settings={{**{lengths(5)}, {keys}}}, frontend='ariel')"
        done = self.sst(self.write("ours.py", f"import sst.secnvm\nsst.secnvm.{call}\n"))
        self.expect_status(done, 0)
        self.assertNotIn("no effect", done.stderr)
        own = self.variant("ariel.py")
        own.write_text(re.sub(r'"workload.operations": \d+', keys, own.read_text()))
        self.assertIn("no effect: l1.size\n", self.sst(own).stderr)

    def test_a_setting_that_nothing_reads_is_a_warning(self):
        settings = {**lengths(5), "interconnect.latency": "9ns", "pub.size": "1MiB"}
        call = f"add_machine('anubis', settings={settings}, outcome_file='outcome.json')"
        topology = self.write("unread.py", f"import sst.secnvm\nsst.secnvm.{call}\n")
        for ranks in (1, 2):
            warnings = self.outcome(topology, ranks=ranks)["warnings"]
            self.assertRegex(warnings[-1], "had no effect: pub.size$")

    def test_a_controller_below_stock_caches_must_agree(self):
        self.needs("secnvm.MemController", "prospero.prosperoCPU")
        topology = self.variant("prospero.py")
        topology.write_text(
            topology.read_text() + change("channel0.controller", "block_bytes", 256)
        )
        trace = self.write("trace.txt", "0 W 0 8\n")
        for ranks, threads in SPREADS:
            done = self.sst("-n", threads, topology, "--", trace, ranks=ranks)
            self.expect_disagreement(done, "block_bytes is '256' in channel0.controller, but '64'")

    def test_ariel_s_feed_must_agree(self):
        self.needs("secnvm.ArielFeed", "ariel.ariel")
        text = "import sst.secnvm\n" + MACHINE.replace("})", "}, frontend='ariel')")
        topology = self.write("ariel.py", text + change("group0.ariel:frontend", "seed", 5))
        for ranks in (1, 2):
            done = self.sst(topology, ranks=ranks)
            self.expect_disagreement(done, "seed is '5' in group0.ariel:frontend", "but '1' in")

    def test_a_stock_memory_s_unit_must_agree(self):
        self.needs("secnvm.MemoryBridge", "memHierarchy.simpleMem")
        graph = graph_of("thoth", STRAINED | {"nvm.timing": "simpleMem"})
        done = self.sst(self.topology(graph, more=change("channel0.nvm", "block_bytes", 128)))
        self.expect_disagreement(done, "'64' in group0, but '128' in channel0.nvm")
