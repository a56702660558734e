"""A memHierarchy memory supplies the timing, and the contents and counts stay right."""

import json
import re
from pathlib import Path

from secnvm_case import (
    ROOT,
    SPREAD,
    STRAINED,
    SecnvmCase,
    command_line,
    execute,
    flags,
    graph_of,
    lengths,
)
from sst_unittest import setUpModule, tearDownModule  # noqa: F401

from secnvm.running.sst_engine import read_outcome

# Flushed lines leave the caches, so that what was written is read back from the memory.
READ_BACK = STRAINED | {"core.flush": "clflushopt", "workload.operations": 8, "workload.warmup": 0}
SHORT_SPREAD = SPREAD | lengths(2)

OWN_MEMORY = """
memory = sst.Component("mine", "memHierarchy.MemController")
memory.addParams({{"clock": "1GHz", "backing": "malloc", **{controller}}})
backend = memory.setSubComponent("backend", "memHierarchy.simpleMem")
backend.addParams({{"mem_size": "1GiB", "access_time": "70ns", **{backend}}})
above = sst.findComponentByName("channel0.bridge")
{between}
sst.Link("down").connect((above, "lowlink", "1ns"), (memory, "highlink", "1ns"))
"""
CACHE_BETWEEN = """
cache = sst.Component("cache", "memHierarchy.Cache")
cache.addParams({"cache_frequency": "1GHz", "cache_size": "4KiB", "associativity": 2, "L1": 1})
cache.addParams({"access_latency_cycles": 1})
sst.Link("up").connect((above, "lowlink", "1ns"), (cache, "highlink", "1ns"))
above = cache
"""
# In blocks of 64 bytes: 16384 of data, 2048 of MACs, 256 counter blocks, 32 + 4 + 1 tree nodes, 64
# of PUB, and a shadow table of 4 + 64 slots at 8 to a block.
ONE_MEBIBYTE = {
    "nvm.capacity": "1MiB",
    "block_bytes": 64,
    "tree.min_levels": 1,
    "pub.size": "4KiB",
    "tree_cache.size": "256B",
    "tree_cache.ways": 2,
}
BLOCKS = {"data": 16384, "mac": 2048, "counter": 256, "tree": 37, "pub": 64, "shadow": 9}
BYTES_NEEDED = 64 * sum(BLOCKS.values())


class StockMemory(SecnvmCase):
    def setUp(self):
        super().setUp()
        self.needs("secnvm.MemoryBridge", "memHierarchy.MemController", "Messier.Messier")

    def trace(self, text):
        path = self.folder / "trace.txt"
        path.write_text(text)
        return {"trace.files": path}

    def run_with(self, timing, settings, more="", scheme="thoth", ranks=1, options=()):
        topology = self.topology(graph_of(scheme, settings | {"nvm.timing": timing}), ranks, more)
        return self.sst(*options, topology, ranks=ranks)

    def ended(self, done):
        self.expect_status(done, 0)
        return read_outcome(self.folder).stats

    def own_memory(self, controller=(), backend=(), between=""):
        more = OWN_MEMORY.format(
            controller=dict(controller), backend=dict(backend), between=between
        )
        return self.run_with("custom", ONE_MEBIBYTE | self.trace("W 0\nF 0\nS\n"), more)

    def read_latency(self, timing, part="", parameters=()):
        more = (
            f"sst.findComponentByName('channel0.{part}').addParams({parameters})\n" if part else ""
        )
        settings = self.trace("R 0x100000\n") | {"block_bytes": 64}  # Row 0 starts open in Messier.
        return self.ended(self.run_with(timing, settings, more, "insecure"))["latency.read_ns"]

    def expect_right_contents_and_counts(self, timing):
        count = "sst.setStatisticLoadLevel(1)\nsst.enableAllStatisticsForComponentName(%r)\n"
        for scheme in ("thoth", "anubis-ecc"):
            done = self.run_with(timing, READ_BACK, count % "channel0.memory", scheme)
            stats = self.ended(done)
            self.assertEqual(stats["integrity.failures"] + stats["core.wrong_values"], 0)
            for ours, theirs in (("reads", "GetS"), ("writes", "Write")):
                total = stats[f"nvm.{ours}.total"]
                self.assertIn(f"received_{theirs} : Accumulator : Sum.u64 = {total};", done.stdout)

        # Far enough apart for the queue to write each, and with a last read that must verify.
        lines = "".join(f"W {at:#x}\nF {at:#x}\nS\nN 80000\n" for at in (0, 128, 0, 0))
        settings = self.trace(lines) | {"core.flush": "clflushopt", "wpq.drain_threshold": "0%"}
        stats = self.stats("anubis", settings | {"nvm.timing": timing}, "--engine=sst")
        for name in ("reads.data", "writes.data", "writes.counter", "writes.mac", "wear.max"):
            self.assertEqual(stats[f"nvm.{name}"], 4, name)
        self.assertEqual(stats["nvm.wear.blocks"], 2 + 1 + 1 + stats["nvm.writes.shadow"])

    def test_simple_mem(self):
        self.expect_right_contents_and_counts("simpleMem")
        self.assertAlmostEqual(self.read_latency("simpleMem"), 150, delta=1.1)
        slower = self.read_latency("simpleMem", "memory:backend", {"access_time": "900ns"})
        self.assertAlmostEqual(slower, 900, delta=1.1)

    def test_timing_dram(self):
        self.expect_right_contents_and_counts("timingDRAM")
        usual = self.read_latency("timingDRAM")
        self.assertAlmostEqual(usual, (16 + 16 + 4) / 1.2, delta=3)
        slower = self.read_latency("timingDRAM", "memory:backend", {"channel.rank.bank.RCD": 136})
        self.assertAlmostEqual(slower - usual, 120 / 1.2, delta=0.1)

    def test_messier(self):
        self.expect_right_contents_and_counts("Messier")
        usual = self.read_latency("Messier")
        self.assertAlmostEqual(usual, 150 + 15 + 5, delta=6)
        slower = self.read_latency("Messier", "messier", {"tRCD": 400})
        self.assertAlmostEqual(slower - usual, 250, delta=0.1)

    def test_ranks_and_threads_change_nothing(self):
        for timing in ("simpleMem", "timingDRAM", "Messier"):
            alone = self.ended(self.run_with(timing, SHORT_SPREAD))
            self.expect_same(self.ended(self.run_with(timing, SHORT_SPREAD, ranks=2)), alone)
        self.expect_same(self.ended(self.run_with(timing, SHORT_SPREAD, options=["-n2"])), alone)

    def test_the_bridge_can_sit_on_another_rank(self):
        settings = READ_BACK | {"workload.operations": 1}
        alone = self.ended(self.run_with("simpleMem", settings))
        more = "sst.findComponentByName('channel0.bridge').setRank(0)\n"
        self.expect_same(self.ended(self.run_with("simpleMem", settings, more, ranks=2)), alone)

    def test_a_run_restarts_exactly(self):
        whole = self.ended(self.run_with("simpleMem", READ_BACK))
        middle = round(whole["time_ns"] / 2)
        options = [f"--checkpoint-sim-period={middle}ns", f"--stop-at={middle + 100}ns"]
        self.expect_status(self.run_with("simpleMem", READ_BACK, options=options), 1)
        (checkpoint,) = self.folder.glob("checkpoint/*/*.sstcpt")
        self.expect_same(self.ended(self.sst("--stop-at=1000s", checkpoint)), whole)

    def test_every_crash_point_recovers(self):
        settings = flags(READ_BACK | {"workload.operations": 2, "nvm.timing": "timingDRAM"})
        done = command_line("crash", "--json", "--scheme=thoth", "--engine=sst", *settings)
        self.expect_status(done, 0)
        self.assertGreater(json.loads(done.stdout)["points"], 10)

    def test_the_address_map_begins_where_the_memory_does(self):
        start = 0x4000_0000
        done = self.own_memory({"addr_range_start": start}, {"mem_size": f"{BYTES_NEEDED}B"})
        self.expect_status(done, 0)
        expected = []
        for kind, blocks in BLOCKS.items():
            expected.append((kind, hex(start), hex(start + 64 * blocks - 1)))
            start += 64 * blocks
        self.assertEqual(re.findall(r"(\w+) +(0x\w+) to +(0x\w+)", done.stdout), expected)

    def test_a_memory_one_byte_too_small_is_refused(self):
        done = self.own_memory(backend={"mem_size": f"{BYTES_NEEDED - 1}B"})
        self.expect_one_message(done, 2, "mine is too small", f"needs {BYTES_NEEDED}")

    def test_a_line_size_that_does_not_match_is_one_message_from_two_ranks(self):
        more = "for at in range(4):\n"
        more += "  backend = sst.findComponentByName(f'channel{at}.memory:backend')\n"
        more += "  backend.addParams({'request_width': 128})\n"
        done = self.run_with("simpleMem", SPREAD, more, ranks=2)
        self.expect_one_message(done, 2, "request_width of 128", "block_bytes = 64")

    def test_an_interleaved_memory_is_refused(self):
        done = self.own_memory({"interleave_size": "64B", "interleave_step": "128B"})
        self.expect_one_message(done, 2, "mine is interleaved")

    def test_a_cache_in_between_is_refused(self):
        self.expect_one_message(self.own_memory(between=CACHE_BETWEEN), 2, "no cache")

    def test_a_missing_element_is_named(self):
        only_here = [f"--lib-path={self.folder}"]
        done = self.run_with("Messier", STRAINED, options=only_here)
        self.expect_one_message(done, 2, "SST has no memHierarchy.MemController")

        stock = execute(["sst-config", "SST_ELEMENT_LIBRARY", "SST_ELEMENT_LIBRARY_LIBDIR"]).stdout
        (self.folder / "libmemHierarchy.so").symlink_to(Path(stock.strip(), "libmemHierarchy.so"))
        done = self.run_with("Messier", STRAINED, options=only_here)
        self.expect_one_message(done, 2, "SST has no Messier.Messier")

    def test_a_bridge_with_no_memory_is_refused(self):
        self.expect_one_message(self.run_with("custom", STRAINED), 2, "'lowlink'", "needs a link")

    def test_a_memory_that_never_answers_is_no_hang(self):
        more = "sst.findComponentByName('channel0.messier').addParams({'max_outstanding': 0})\n"
        done = self.run_with("Messier", self.trace("R 0\n"), more, "insecure")
        self.expect_one_message(done, 2, "channel0.memory has answered no request")

    def test_a_key_of_the_built_in_device_brings_a_warning(self):
        settings = {"nvm.timing": "simpleMem", "nvm.write_latency": "1us", **lengths(1)}
        topology = self.folder / "mine.py"
        topology.write_text(
            f"import sst.secnvm\nsst.secnvm.add_machine('insecure', settings={settings})\n"
        )
        self.assertIn("no effect: nvm.write_latency\n", self.sst(topology).stderr)

    def test_the_manuals_map_and_example_are_right(self):
        manual = (ROOT / "docs" / "sst.md").read_text(encoding="utf-8")
        example = manual.split("```python")[-1].partition("```")[0]
        topology = self.folder / "mine.py"
        topology.write_text(example.replace('"custom"', f'"custom", **{lengths(1)}'))
        done = self.sst(topology)
        self.expect_status(done, 0)
        self.assertEqual(re.findall(r"(0x\w+) to", done.stdout), re.findall(r"`(0x\w+)`", manual))

    def test_the_topology_file_runs(self):
        done = self.sst(ROOT / "experiments" / "stock_memory.py")
        self.expect_status(done, 0)
        self.assertRegex(done.stdout, r"received_Write : Accumulator : Sum.u64 = [1-9]")
