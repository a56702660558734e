"""The secure memory stands in a memory controller's place, in topologies that are not ours."""

import json

from secnvm_case import SHOW_PLACEMENT, lengths
from sst_unittest import setUpModule, tearDownModule  # noqa: F401
from stock_case import EXPERIMENTS, WRITE, StockCase, crossings, sst_config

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

    def test_rmccs_counters_start_in_its_table(self):
        rmcc = (SCHEME, '"rmcc", settings={"block_bytes": 64, "counters.age": 100000}')
        stats = self.outcome(*self.topology_with("", rmcc, lines=20))["stats"]
        self.assertEqual(stats["memo.hits"], 20)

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
        topology = self.topology_with("", ('"16KiB"', '"1KiB"'), lines=60)
        alone = self.outcome(*topology)["stats"]
        self.assertEqual(alone["requests.writes"], 60 - 1024 // 64)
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

    def test_an_interface_with_no_clock_of_its_own_is_given_one(self):
        elements = sst_config("SST_ELEMENT_LIBRARY", "SST_ELEMENT_LIBRARY_SOURCE_ROOT")
        options = f"{sst_config('--ELEMENT_CXXFLAGS')} {sst_config('--ELEMENT_LDFLAGS')}".split()
        library = self.compiled("clocked_link.cc", "libclocked.so", f"-I{elements}/src", *options)
        interface = '(controller.setSubComponent("highlink", "clocked.Link"), "port"'
        topology = self.topology_with("", ('(controller, "highlink"', interface), lines=20)
        outcome = self.outcome(f"--add-lib-path={library.parent}", "--stop-at=1ms", *topology)
        self.assertEqual(outcome["stats"]["requests.reads"], 20)
        self.assertAlmostEqual(outcome["stats"]["time_ns"], 19_500, delta=500)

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


# That core again. `first` and `between` put parts below it, before and after secnvm is imported.
FLUSHING_CORE = """\
import sst
core = sst.Component("core", "memHierarchy.standardCPU")
core.addParams({{"memSize": "64KiB", "memFreq": 2, "opCount": 20, "verbose": 0}} | {operations})
above = core.setSubComponent("memory", "memHierarchy.standardInterface"), "lowlink"
def pass_through(name, element, parameters, ports=("highlink", "lowlink")):
    global above, last
    last = sst.Component(name, "memHierarchy." + element)
    last.addParams(parameters)
    sst.Link(name).connect((*above, "1ns"), (last, ports[0], "1ns"))
    above = last, ports[1]
CACHE = {{"cache_frequency": "1GHz", "cache_size": "1KiB", "associativity": 2}}
CACHE["access_latency_cycles"] = 1
more = {{}}
{first}
from sst.secnvm import add_secure_memory
settings = {{"block_bytes": 64, "nvm.capacity": "64KiB", "aes.latency": "10us"}} | more
memory = add_secure_memory("write-back", settings=settings, outcome_file="outcome.json")
{between}
sst.Link("memory").connect((*above, "1ns"), (memory.controllers[0], "highlink", "1ns"))
"""
L1 = 'pass_through("l1", "Cache", CACHE | {"L1": 1})\n'
DIRECTORY = 'pass_through("directory", "DirectoryController", memory.region(0))\n'
DEVICE = """\
pass_through("bus", "Bus", {"bus_frequency": "1GHz"}, ("highlink0", "lowlink0"))
device = sst.Component("device", "memHierarchy.mmioEx")
device.addParams({"base_addr": 1 << 20})
port = device.setSubComponent("iface", "memHierarchy.standardInterface")
sst.Link("device").connect((last, "lowlink1", "1ns"), (port, "lowlink", "1ns"))
"""
SECOND_CORE = """\
pass_through("bus", "Bus", {"bus_frequency": "1GHz"}, ("highlink0", "lowlink0"))
second = sst.Component("second", "memHierarchy.standardCPU")
second.addParams({"memSize": "64KiB", "memFreq": 2, "opCount": 10000, "maxOutstanding": 1})
second.addParams({"flushcache_freq": 1, "read_freq": 0, "write_freq": 0})
port = second.setSubComponent("memory", "memHierarchy.standardInterface")
sst.Link("second").connect((port, "lowlink", "1ns"), (last, "highlink1", "1ns"))
"""
CORE_ON_SECOND_CHANNEL = """\
idle = sst.Component("idle", "memHierarchy.standardCPU")
idle.addParams({"memSize": "64KiB", "memFreq": 2, "opCount": 0})
port = idle.setSubComponent("memory", "memHierarchy.standardInterface")
sst.Link("idle").connect((port, "lowlink", "1ns"), (memory.controllers[1], "highlink", "1ns"))
"""
DRAM_BEYOND = """\
pass_through("bus", "Bus", {"bus_frequency": "1GHz"}, ("highlink0", "lowlink0"))
dram = sst.Component("dram", "memHierarchy.MemController")
dram.addParams({"clock": "1GHz", "backing": "none", "addr_range_start": 65536})
dram.setSubComponent("backend", "memHierarchy.simpleMem").addParams({"mem_size": "64KiB"})
far = sst.Component("far", "memHierarchy.DirectoryController")
far.addParams({"addr_range_start": 65536})
sst.Link("far").connect((last, "lowlink1", "1ns"), (far, "highlink", "1ns"))
sst.Link("dram").connect((far, "lowlink", "1ns"), (dram, "highlink", "1ns"))
"""


class OwnCaches(StockCase):
    elements = RandomCore.elements

    def topology_with(self, operations, first="", between=""):
        text = FLUSHING_CORE.format(operations=operations, first=first, between=between)
        return self.write("core.py", text)

    def test_a_flush_of_everything_is_answered_if_no_cache_is_in_the_way(self):
        only = {"flushcache_freq": 1, "read_freq": 0, "write_freq": 0}
        self.assertEqual(self.outcome(self.topology_with(only))["stats"]["requests.flushes"], 20)

    def test_that_answer_waits_for_the_writes_before_it(self):
        # The second core ends the run. The first one's evictions take 10 us to encrypt.
        clean, dirty = (
            self.outcome(self.topology_with({never: 0}, L1 + SECOND_CORE))["stats"]
            for never in ("write_freq", "read_freq")
        )
        self.assertGreater(dirty["time_ns"] - clean["time_ns"], 9_900)

    def test_a_flush_of_a_whole_cache_is_refused(self):
        # A cache that is made before secnvm is imported has no guard unless it is a global.
        older = L1.replace("})", '}, ("high_network_0", "low_network_0"))')
        for first, between in ((L1, ""), ("", L1 + DIRECTORY), (L1 + DEVICE, ""), (older, "")):
            done = self.sst(self.topology_with({"flushcache_freq": 50}, first, between))
            self.expect_one_message(done, 2, "core:memory flushes a whole cache")

    def test_a_directory_gets_no_address_beyond_the_memory(self):
        reads = {"memSize": "128KiB", "write_freq": 0, "opCount": 200}
        stats = self.outcome(self.topology_with(reads, L1 + DRAM_BEYOND, DIRECTORY))["stats"]
        self.assertAlmostEqual(stats["requests.reads"], 100, delta=25)

    def test_a_directory_may_take_part_of_its_channel_but_not_every_address(self):
        def run(region):
            below = DIRECTORY.replace("memory.region(0)", region) + CORE_ON_SECOND_CHANNEL
            two_channels = 'more = {"nvm.channels": 2}\n'
            return self.sst(self.topology_with({"memSize": "4KiB"}, L1 + two_channels, below))

        self.expect_status(run('memory.region(0) | {"interleave_step": "16KiB"}'), 0)
        self.expect_one_message(run("{}"), 2, "directory takes 0x1000")

    def test_a_checkpoint_is_refused(self):
        done = self.sst("--checkpoint-sim-period=10ns", self.topology_with({}, L1))
        self.expect_one_message(done, 2, "cannot be checkpointed")


class Partitioners(StockCase):
    elements = ("secnvm.ArielFeed", "ariel.ariel", "miranda.BaseCPU", "merlin.hr_router")

    def test_no_link_shorter_than_a_nanosecond_is_cut(self):
        machine = self.write(
            "machine.py",
            "from sst.secnvm import add_machine\n"
            f"add_machine('thoth', settings={lengths(1)}, frontend='ariel')\n",
        )
        options = ("-n", 2, "--run-mode=init", *SHOW_PLACEMENT)
        examples = (EXPERIMENTS / f"{name}.py" for name in ("ariel", "miranda", "merlin"))
        for topology in (machine, *examples):
            # Of SST's partitioners, this one parts the most neighbours.
            self.sst(*options, "--partitioner=sst.roundrobin", topology)
            placed = self.placement()
            cut = {
                link["left"]["latency"]
                for link in json.loads((self.folder / "placed.json").read_text())["links"]
                if len({placed[link[end]["component"].split(":")[0]] for end in ("left", "right")})
                > 1
            }
            self.assertEqual({latency.split()[1] for latency in cut}, {"ns"}, topology)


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

    def test_one_directory_may_serve_channels_in_different_groups_of_the_network(self):
        topology = self.variant(
            "merlin.py",
            ("CORES + CHANNELS", "CORES + CHANNELS + 2"),
            (
                "def join_network(component, slot, level):",
                "def join_network(component, slot, level, **more):",
            ),
            ('"network_bw": "64GB/s"}', '"network_bw": "64GB/s"} | more'),
            ("for channel, controller in enumerate(memory.controllers):", "for channel in [0]:"),
            ("DIRECTORY | memory.region(channel)", "DIRECTORY"),
            (
                'join_directly(f"channel{channel}", (directory, "lowlink"), controller)',
                'join_network(directory, "lowlink", 3, destinations=[4, 5])\n'
                "for group, controller in enumerate(memory.controllers, 4):\n"
                '    join_network(controller, "highlink", group, sources=[3])',
            ),
        )
        self.assertGreater(self.outcome(topology)["stats"]["requests.writes"], 100)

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

    def test_a_directory_that_takes_another_channels_pages_is_refused(self):
        # Pages are 16 KiB long, so channel 0 holds 0x0 and 0x8000, but not 0x4000 or 0xc000.
        for change, stray in (
            ({"interleave_size": "32KiB", "interleave_step": "64KiB"}, "0x4000"),
            ({"interleave_step": "48KiB"}, "0xc000"),
            ({"addr_range_start": 0x14000}, "0x14000"),
            ({"interleave_size": "0B", "interleave_step": "0B"}, "0x4000"),
        ):
            region = f"memory.region(channel) | ({change} if channel == 0 else {{}})"
            done = self.sst(self.variant("merlin.py", ("memory.region(channel)", region)))
            self.expect_one_message(done, 2, f"directory0 takes {stray}, but channel0.controller")

    def test_a_core_group_that_was_not_fed_is_named(self):
        done = self.sst(self.variant("merlin.py", ("range(GROUPS)", "range(1)")))
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("core_group_1_was_not_given", done.stdout + done.stderr)
