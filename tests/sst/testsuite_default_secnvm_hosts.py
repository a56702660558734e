"""SST gives the embedded host's statistics, on any number of ranks and threads."""

import shutil

from secnvm_case import SPREAD, STRAINED, SecnvmCase, execute, graph_of, lengths
from sst_unittest import setUpModule, tearDownModule  # noqa: F401

from secnvm.running.sst_engine import read_outcome

# SST 15 delivers simultaneous events in the order of their links' names.
RENAME_LINKS = """\
import itertools, sst
numbers, Link = itertools.count(5000, {step}), sst.Link
sst.Link = lambda _name: Link(f"link{{next(numbers)}}")
"""


class Hosts(SecnvmCase):
    def equal_the_embedded_host(self, schemes):
        # Ranks wait for each other after every latency of the interconnect.
        settings = STRAINED | {"interconnect.latency": "100ns"}
        graphs = {scheme: graph_of(scheme, settings) for scheme in schemes}
        references = {scheme: self.stats(scheme, settings) for scheme in schemes}
        for ranks in (1, 2):
            self.expect_status(self.sst(self.side_by_side(graphs, ranks), ranks=ranks), 0)
            for scheme, reference in references.items():
                self.expect_same(self.outcome_of(scheme).stats, reference, f"{scheme}, {ranks=}")

    def test_every_scheme_equals_the_embedded_host_on_one_rank_and_on_two(self):
        self.check_every_scheme(self.equal_the_embedded_host)

    def test_the_strained_machine_overflows_and_evicts(self):
        stats = self.stats("thoth", STRAINED)
        for name in ("counters.overflows", "nvm.reads.pub", "nvm.writes.tree", "nvm.writes.mac"):
            self.assertGreater(stats[name], 0, name)

    def test_several_groups_and_channels_equal_the_embedded_host(self):
        reference = self.stats("thoth", SPREAD)
        for ranks in (1, 2):
            self.expect_same(
                self.stats("thoth", SPREAD, "--engine=sst", "--ranks", ranks), reference
            )

    def test_ddr4_equals_the_embedded_host(self):
        settings = SPREAD | {"nvm.timing": "ddr4"}
        stats = self.stats("thoth", settings, "--engine=sst", "--ranks=2")
        self.assertGreater(stats["ddr4.refreshes"], 0)
        self.expect_same(stats, self.stats("thoth", settings))

    def test_unlike_channels_equal_the_embedded_host(self):
        settings = SPREAD | {"channel0.nvm.timing": "ddr4", "channel1.interconnect.latency": "82ns"}
        stats = self.stats("thoth", settings, "--engine=sst", "--ranks=2")
        self.assertGreater(min(stats["ddr4.row_misses"], stats["nvm.read_wait_ps"]), 0)
        self.expect_same(stats, self.stats("thoth", settings))

    def test_the_scue_and_rmcc_machines_equal_the_embedded_host(self):
        for scheme, machine, workload in (("scue", "scue", "btree"), ("rmcc", "rmcc-quick", "bfs")):
            settings = {"workload": workload, **lengths(30)}
            stats = self.stats(scheme, settings, "--machine", machine, "--engine=sst")
            self.expect_same(stats, self.stats(scheme, settings, "--machine", machine))

    def test_two_threads_equal_the_embedded_host(self):
        self.expect_status(self.sst("-n", 2, self.topology(graph_of("thoth", SPREAD))), 0)
        self.expect_same(read_outcome(self.folder).stats, self.stats("thoth", SPREAD))

    def test_the_names_of_links_change_nothing(self):
        reference = self.stats("thoth", SPREAD)
        for step in (1, -1):
            topology = self.topology(graph_of("thoth", SPREAD))
            topology.write_text(RENAME_LINKS.format(step=step) + topology.read_text())
            self.expect_status(self.sst(topology), 0)
            self.expect_same(read_outcome(self.folder).stats, reference)

    def test_a_finer_time_base_changes_nothing(self):
        topology = self.topology(graph_of("thoth", STRAINED))
        self.expect_status(self.sst("--timebase=1fs", topology), 0)
        self.expect_same(read_outcome(self.folder).stats, self.stats("thoth", STRAINED))

    def test_a_native_trace_runs_on_both_engines(self):
        trace = self.folder / "it's a $trace, ü.txt"
        lines = (f"W {block * 4096:#x}\nF {block * 4096:#x}\nS\n" for block in range(100))
        trace.write_text("".join(lines))
        stats = self.stats("thoth", {}, "--trace", trace, "--engine=sst", "--ranks=2")
        self.assertEqual(stats["requests.writes"], 100)
        self.expect_same(stats, self.stats("thoth", {}, "--trace", trace))

    def test_a_lackey_trace_of_sort_runs_on_both_engines(self):
        if shutil.which("valgrind") is None:
            self.skipTest("valgrind is not installed")
        words, trace = self.folder / "words.txt", self.folder / "sort.lackey"
        words.write_text("".join(f"{number * 7919 % 200}\n" for number in range(200)))
        lackey = ["valgrind", "--tool=lackey", "--trace-mem=yes", f"--log-file={trace.name}"]
        self.expect_status(execute([*lackey, "sort", words], cwd=self.folder), 0)
        kinds = [line[:2] for line in trace.read_text().splitlines()]

        stats = self.stats("thoth", {}, "--trace", trace, "--engine=sst")
        self.assertEqual(stats["core.loads"], kinds.count(" L") + kinds.count(" M"))
        self.expect_same(stats, self.stats("thoth", {}, "--trace", trace))
        trace.unlink()
