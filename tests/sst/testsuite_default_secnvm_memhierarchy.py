"""The secure memory stands in a memory controller's place, in topologies that are not ours."""

from secnvm_case import lengths
from sst_unittest import setUpModule, tearDownModule  # noqa: F401
from stock_case import WRITE, StockCase, crossings

SCHEME = '"anubis", settings={"block_bytes": 64}'
NO_FLUSH, NO_DATA = "no flush ever reached", "the stores carry no data"
CACHE_LINES = 16 * 1024 // 64


class Prospero(StockCase):
    elements = ("secnvm.MemController", "prospero.prosperoCPU")

    def topology_with(self, arguments="", *changes, lines=1000):
        """Stores to so many lines, one every 4,000 cycles, which is a microsecond."""
        trace = "".join(f"{line * 4000} W {line * 64} 8\n" for line in range(lines))
        topology = self.variant("prospero.py", (SCHEME, SCHEME + arguments), *changes)
        return topology, "--", self.write("trace.txt", trace)

    def test_each_line_is_read_and_all_but_a_cacheful_written_back(self):
        outcome = self.outcome(*self.topology_with())
        self.assertEqual(outcome["stats"]["requests.reads"], 1000)
        self.assertEqual(outcome["stats"]["requests.writes"], 1000 - CACHE_LINES)
        self.assertAlmostEqual(outcome["stats"]["time_ns"], 999_500, delta=500)
        self.expect_warnings(outcome, NO_FLUSH, NO_DATA)
        self.assertIn("up to 64 blocks", "".join(outcome["warnings"]))

    def test_it_says_where_its_metadata_is(self):
        small = (SCHEME, SCHEME.replace("}", ', "nvm.capacity": "1MiB"}'))
        done = self.sst(*self.topology_with("", small, lines=1))
        # An eighth of the data's size for MACs, then a counter block for each of 256 pages.
        self.assertIn("channel0.controller holds 0x0 to 0xfffff.", done.stdout)
        self.assertIn(
            "MACs from 0x100000, counters from 0x120000, tree nodes from 0x124000", done.stdout
        )

    def test_the_statistics_are_reset_after_a_time_or_a_number_of_requests(self):
        for warmup in ('warmup_time="99.5us"', "warmup_requests=100"):
            stats = self.outcome(*self.topology_with(f", {warmup}", lines=200))["stats"]
            self.assertEqual(stats["requests.reads"], 100, warmup)
            self.assertAlmostEqual(stats["time_ns"], 100_000, delta=1000)

    def test_ranks_and_threads_gather_the_result_after_the_core_has_ended_the_run(self):
        topology = self.topology_with(lines=300)
        alone = self.outcome(*topology)["stats"]
        self.expect_same(self.outcome(*topology, ranks=2)["stats"], alone)
        self.expect_same(self.outcome("-n", 2, *topology)["stats"], alone)

    def test_the_check_of_reads_catches_a_memory_that_holds_something_else(self):
        # Prospero's first page is at 0x1000.
        journal, trace = self.folder / "journal", self.write("t.txt", "W 0x1040\nF 0x1040\nS\n")
        self.stats("insecure", {"block_bytes": 64, "wpq.journal": journal}, "--trace", trace)
        boot = 'for unit in ("tree_updater", "nvm"):\n'
        boot += f'  memory.components["channel0." + unit].addParam("boot.journal", "{journal}")\n'
        changes = ('"anubis"', '"insecure"'), ("controller = ", f"{boot}controller = ")
        done = self.sst(*self.topology_with("", *changes, lines=3))
        self.expect_status(done, 1)
        self.assertIn("the run failed: core.wrong_values is 1", done.stderr)

    def test_a_warm_up_that_outlasts_the_run_is_a_warning(self):
        outcome = self.outcome(*self.topology_with(', warmup_time="1s"', lines=10))
        self.expect_warnings(outcome, "within its warm-up", NO_FLUSH, "no write reached")

    def test_a_line_size_that_does_not_match_is_refused(self):
        topology = self.topology_with("", ('"block_bytes": 64', '"block_bytes": 256'))
        for ranks in (1, 2):
            done = self.sst(*topology, ranks=ranks)
            self.expect_one_message(done, 2, "cache has lines of 64 bytes, but block_bytes = 256")

    def test_a_bad_value_stops_the_foreign_cores(self):
        topology = self.topology_with("", ('"block_bytes": 64', '"block_bytes": 64, "seed": "x"'))
        self.expect_one_message(self.sst(*topology), 2, "seed = 'x'")

    def test_an_uncached_store_is_refused(self):
        uncached = ('"L1": 1', '"L1": 1, "force_noncacheable_reqs": 1')
        done = self.sst(*self.topology_with("", uncached))
        self.expect_one_message(done, 2, "a write of 8 bytes", "whole blocks")

    def test_a_missing_element_is_named(self):
        topology = self.write(
            "missing.py",
            "import sst.secnvm\n"
            "from secnvm.errors import exit_on_bad_input\n"
            "from secnvm.topologies.elements import require\n"
            "with exit_on_bad_input():\n"
            "    require('memHierarchy.Cache', 'absent.Part')\n",
        )
        self.expect_one_message(self.sst(topology), 2, "SST has no absent.Part")
        # Only secnvm's own library is on this search path.
        done = self.sst("--lib-path=/nonexistent", *self.topology_with(lines=1))
        self.expect_one_message(done, 2, "SST has no memHierarchy.", "install SST-elements")


class Miranda(StockCase):
    elements = ("secnvm.MemController", "miranda.BaseCPU")

    def test_the_example_runs_and_warns(self):
        outcome = self.outcome(self.variant("miranda.py"))
        stats = outcome["stats"]
        # Nearly each of 2,000 updates reads a line and evicts one. 1,000 requests are warm-up.
        self.assertAlmostEqual(stats["requests.reads"] + stats["requests.writes"], 2744, delta=30)
        self.expect_warnings(outcome, NO_FLUSH, NO_DATA)


# memHierarchy's own test core, over 32 KiB of DRAM and then two secure channels.
RANDOM_CORE = """\
import sst
from sst.secnvm import add_secure_memory
core = sst.Component("core", "memHierarchy.standardCPU")
core.addParams({"memSize": "64KiB", "memFreq": 2, "opCount": 1000, "verbose": 0})
port = core.setSubComponent("memory", "memHierarchy.standardInterface")
cache = sst.Component("cache", "memHierarchy.Cache")
cache.addParams({"cache_frequency": "1GHz", "cache_size": "1KiB", "associativity": 2, "L1": 1})
cache.addParams({"access_latency_cycles": 1})
bus = sst.Component("bus", "memHierarchy.Bus")
bus.addParams({"bus_frequency": "1GHz"})
sst.Link("core").connect((port, "lowlink", "1ns"), (cache, "highlink", "1ns"))
sst.Link("bus").connect((cache, "lowlink", "1ns"), (bus, "highlink0", "1ns"))
settings = {"block_bytes": 64, "nvm.channels": 2, "nvm.capacity": "32KiB"}
settings["engine.boundary_log"] = "log"
memories = add_secure_memory("anubis", settings=settings, base=32768, interleave=8192).controllers
dram = sst.Component("dram", "memHierarchy.MemController")
dram.addParams({"clock": "1GHz", "backing": "none", "addr_range_end": 32767})
dram.setSubComponent("backend", "memHierarchy.simpleMem").addParams({"mem_size": "32KiB"})
for at, memory in enumerate([*memories, dram]):
    sst.Link(f"memory{at}").connect((bus, f"lowlink{at}", "1ns"), (memory, "highlink", "1ns"))
"""


class RandomCore(StockCase):
    elements = ("secnvm.MemController", "memHierarchy.standardCPU")

    def test_it_shares_the_addresses_with_a_dram(self):
        self.expect_status(self.sst(self.write("core.py", RANDOM_CORE)), 0)
        for channel in (0, 1):
            # The core's stores hold their own address, most significant byte first.
            writes = [c for c in crossings(self.folder / f"log.{channel}", 64) if c.kind == WRITE]
            self.assertGreater(len(writes), 20)
            for write in writes:
                stored = max(
                    int.from_bytes(write.value[at : at + 4], "big") for at in range(0, 64, 4)
                )
                stripe, offset = divmod(write.block * 64, 8192)
                self.assertEqual(stored // 64 * 64, 32768 + (stripe * 2 + channel) * 8192 + offset)


class Merlin(StockCase):
    elements = ("secnvm.ArielFeed", "ariel.ariel", "merlin.hr_router")

    def test_two_ariels_and_two_controllers_agree_on_ranks_and_threads(self):
        topology = self.variant("merlin.py")
        alone = self.outcome(topology)
        self.expect_warnings(alone)
        settings = {"workload": "hashmap", **lengths(20)}
        builtin = self.stats("thoth", settings | {"core_groups": 2, "nvm.channels": 2})
        self.assertEqual(alone["stats"]["requests.flushes"], builtin["core.flushes"])
        self.assertEqual(alone["stats"]["core.loads"], builtin["core.loads"])
        self.expect_same(self.outcome(topology, ranks=2)["stats"], alone["stats"])
        self.expect_same(self.outcome("-n", 2, topology)["stats"], alone["stats"])

    def test_cores_share_data_through_directories_and_controllers_on_the_network(self):
        topology = self.variant(
            "merlin.py",
            ("CHANNELS = 2, 4, 2", "CHANNELS = 1, 4, 2"),
            ('workload="hashmap"', f"traces={self.fighting_traces('RW')}"),
            ('"16KiB"', '"512B"'),
            ("1 << 20", "4"),  # So the directories fetch their own entries from memory too.
            ("CORES + CHANNELS", "CORES + 2 * CHANNELS"),
            (
                'join_directly(f"channel{channel}", (directory, "lowlink"), controller)',
                'join_network(controller, "highlink", 3)',
            ),
        )
        outcome = self.outcome(topology)
        self.assertGreater(outcome["stats"]["requests.writes"], 100)
        self.assertNotIn("were not checked", str(outcome["warnings"]))

    def test_channels_interleaved_more_finely_than_a_page_are_refused(self):
        fine = {"interleave_size": "128B", "interleave_step": "256B"}
        for change, culprit in (
            (
                ("memory.region(channel)", f"dict({fine}, addr_range_start=channel * 128)"),
                "by 128 bytes",
            ),
            (('"thoth",', '"thoth", interleave=4096,'), "memory.interleave = '4096'"),
        ):
            done = self.sst(self.variant("merlin.py", change))
            self.expect_one_message(done, 2, culprit, "a multiple of a page, 16KiB")

    def test_a_core_group_that_was_not_fed_is_named(self):
        done = self.sst(self.variant("merlin.py", ("range(GROUPS)", "range(1)")))
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("core_group_1_was_not_given", done.stdout + done.stderr)
