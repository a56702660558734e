"""Stock Ariel cores run secnvm's workloads and traces through memHierarchy's caches."""

import csv
import json
import re
from collections import defaultdict

from secnvm_case import SPREAD, command_line, flags, lengths
from sst_unittest import setUpModule, tearDownModule  # noqa: F401
from stock_case import ACKNOWLEDGED, ARIEL, EXPERIMENTS, READ, WRITE, StockCase, crossings

# Ariel's clock ticks until the watchdog has seen the machine at rest.
PROMPT = {"conductor.probe_interval": "1us"}
BTREE = {"cores": 4, "workload": "btree", **lengths(10), "pub.size": "16KiB"}
TINY_CACHES = {"l1.size": "256B", "l2.size": "512B", "l2.ways": 2, "llc.size": "4KiB"}
ISSUED = ("instructions", "core.loads", "core.stores", "core.flushes", "core.fences")


class Ariel(StockCase):
    elements = ("ariel.ariel", "secnvm.ArielFeed")

    def command(self, name, scheme, settings, *options):
        return command_line(name, "--json", "--scheme", scheme, *flags(settings), *options)

    def values_written(self, log):
        by_block = defaultdict(list)
        for crossing in crossings(self.folder / log, 128):
            if crossing.kind == WRITE:
                by_block[crossing.block].append(crossing.value)
        return by_block

    def shared_traces(self):
        """Two cores take turns, far apart in time, to write a line and to read the other's."""
        turn, pause = "W 0x1000\nS\n", "N 40000\n"
        first = self.write("first.txt", f"{turn}{pause}{pause}R 0x1000\n" * 5)
        second = self.write("second.txt", f"{pause}R 0x1000\n{turn}{pause}" * 5)
        return first, second

    def test_four_cores_write_to_thoth_what_they_flush(self):
        settings = BTREE | {"workload.warmup": 0}
        ariel = self.stats("thoth", settings | {"engine.boundary_log": self.folder / "a"}, *ARIEL)
        builtin = self.stats("thoth", settings | {"engine.boundary_log": self.folder / "b"})
        self.assertEqual(ariel.keys(), builtin.keys())
        self.assertEqual(ariel["transactions.count"], 4 * 10)
        for name in (*ISSUED, "core.persists"):
            self.assertEqual(ariel[name], builtin[name], name)
        self.assertEqual(ariel["requests.flushes"], ariel["core.flushes"])
        self.assertEqual(ariel["requests.writes"], ariel["core.persists"])
        self.assertGreater(ariel["requests.writes"], 100)
        self.assertEqual(self.values_written("a"), self.values_written("b"))

    def test_every_crash_point_of_that_run_recovers(self):
        done = self.command("crash", "thoth", BTREE, *ARIEL)
        self.expect_status(done, 0)
        found = json.loads(done.stdout)
        self.assertGreater(found["points"], 100)
        self.assertEqual(found["failures"], 0)

    def test_ranks_and_threads_change_nothing(self):
        # Two Ariel components and four channels, with evictions from every cache.
        settings = SPREAD | TINY_CACHES | {**lengths(5), "llc.size": "2KiB"}
        settings |= {"llc.ways": 2, "l1.size": "128B", "l2.size": "128B"}
        settings["interconnect.latency"] = "50ns"  # So that the ranks meet less often.
        alone = self.stats("thoth", settings, *ARIEL)
        self.assertGreater(alone["llc.dirty_evictions"], 0)
        self.expect_same(self.stats("thoth", settings, *ARIEL, "--ranks=2"), alone)
        settings["conductor.probe_interval"] = "100us"
        topology = self.write(
            "threads.py",
            "from sst.secnvm import add_machine\n"
            f"add_machine('thoth', settings={settings}, outcome_file='outcome.json', "
            "frontend='ariel')\n",
        )
        self.expect_same(self.outcome("-n", 2, topology)["stats"], alone)

    def test_the_caches_count_what_memhierarchy_counts(self):
        settings = TINY_CACHES | {"trace.warmup": 0}
        names = {"CacheHits": "hits", "CacheMisses": "misses", "eventSent_PutM": "dirty_evictions"}
        topology = self.write(
            "counting.py",
            "import sst\nfrom sst.secnvm import add_machine\n"
            f"add_machine('thoth', traces={self.fighting_traces('RW')}, settings={settings}, "
            "outcome_file='outcome.json', frontend='ariel')\n"
            "sst.setStatisticLoadLevel(2)\n"
            "sst.setStatisticOutput('sst.statOutputCSV', {'filepath': 's.csv', 'separator': ','})\n"
            f"sst.enableStatisticsForComponentType('memHierarchy.Cache', {list(names)})\n",
        )
        stats, stock = self.outcome(topology)["stats"], defaultdict(int)
        for row in csv.DictReader((self.folder / "s.csv").read_text().splitlines()):
            level = re.search(r"l1|l2|llc", row["ComponentName"])[0]
            stock[f"{level}.{names[row['StatisticName']]}"] += int(row["Sum.u64"])
        self.assertEqual(len(stock), 9)
        self.assertNotIn(0, stock.values())
        self.assertEqual({name: stats[name] for name in stock}, stock)

    def test_ssts_statistics_of_the_feed_add_up_to_the_result(self):
        topology = self.write(
            "counting.py",
            "import sst\nfrom sst.secnvm import add_machine\n"
            f"add_machine('thoth', settings={BTREE | lengths(2)}, outcome_file='outcome.json', "
            "frontend='ariel')\n"
            "sst.setStatisticLoadLevel(1)\n"
            "sst.setStatisticOutput('sst.statOutputCSV', {'filepath': 's.csv', 'separator': ','})\n"
            "sst.enableAllStatisticsForComponentType('secnvm.ArielFeed', "
            "{'rate': '10us', 'resetOnOutput': True})\n",
        )
        stats, sums = self.outcome(topology)["stats"], defaultdict(int)
        for row in csv.DictReader((self.folder / "s.csv").read_text().splitlines()):
            sums[row["StatisticName"]] += int(row["Sum.u64"])
        for name in (*ISSUED, "l1.hits", "l2.misses", "time_ps"):
            self.assertGreater(stats[name], 0, name)
            self.assertEqual(sums[name], stats[name], name)

    def test_the_warm_up_is_left_out(self):
        ariel, builtin = self.stats("anubis", BTREE, *ARIEL), self.stats("anubis", BTREE)
        for name in (*ISSUED, "requests.writes", "transactions.count"):
            self.assertEqual(ariel[name], builtin[name], name)
        trace = self.write("t.txt", "R 0x0\nR 0x1000\nS\n" + "R 0x0\n" * 3 + "R 0x2000\n")
        stats = self.stats("anubis", {"trace.warmup": 3}, "--trace", trace, *ARIEL)
        self.assertEqual((stats["l1.hits"], stats["l1.misses"]), (3, 1))

    def test_arithmetic_takes_a_cycle_for_each_four_instructions(self):
        stats = self.stats("thoth", {}, "--trace", self.write("t.txt", "N 4000\n"), *ARIEL)
        self.assertEqual((stats["instructions"], stats["core.cycles"]), (4000, 1000))
        self.assertAlmostEqual(stats["time_ns"], 250, delta=0.25)

    def test_a_flush_keeps_its_line_unless_it_is_a_clflushopt(self):
        trace = self.write("t.txt", "W 0x1000\nF 0x1000\nS\nR 0x1000\n")
        for flush, reads in (("clwb", 1), ("clflushopt", 2)):
            stats = self.stats("thoth", {"core.flush": flush}, "--trace", trace, *ARIEL)
            self.assertEqual((stats["requests.reads"], stats["requests.writes"]), (reads, 1))

    def test_a_fence_waits_for_the_commit_even_if_an_eviction_took_the_data(self):
        levels = ("l1", "l2", "llc")
        one_line = {f"{each}.size": "128B" for each in levels} | {
            f"{each}.ways": 1 for each in levels
        }
        # A write takes far longer than a read, and each trace ends with a read of block 64.
        settings = one_line | {"aes.latency": "5us", "engine.boundary_log": self.folder / "log"}
        for eviction, evictions in (("", 0), ("R 0x80\n", 1)):
            trace = self.write("t.txt", f"W 0x0\nS\n{eviction}N 4000\nF 0x0\nS\nR 0x2000\n")
            stats = self.stats("write-back", settings, "--trace", trace, *ARIEL)
            self.assertEqual(stats["llc.dirty_evictions"], evictions)
            self.assertEqual(stats["requests.writes"], 1)
            last = [(each.kind, each.block) for each in crossings(self.folder / "log", 128)][-2:]
            self.assertEqual(last, [(ACKNOWLEDGED, 0), (READ, 64)])

    def test_cores_that_fight_over_lines_read_what_was_written(self):
        # memHierarchy itself fails if a flush and an eviction race for a shared line.
        for operations, settings in (
            ("RW", TINY_CACHES),
            ("RRWWF", {"core.flush": "clwb"}),
            ("RRWWF", {"core.flush": "clflushopt"}),
        ):
            traces = self.fighting_traces(operations)
            done = self.command("run", "thoth", settings, "--trace", *traces, *ARIEL)
            self.expect_status(done, 0)
            self.assertGreater(json.loads(done.stdout)["stats"]["requests.writes"], 50)
            self.assertNotIn("were not checked", done.stdout)

    def test_loads_that_race_are_counted_and_not_judged(self):
        trace = self.write("t.txt", "W 0x0\nF 0x0\nR 0x0\n" * 10)
        done = self.command("run", "thoth", {}, "--trace", trace, trace, *ARIEL)
        self.expect_status(done, 0)
        self.expect_warnings(json.loads(done.stdout), "20 loads were not checked")

    def test_the_check_of_loads_catches_caches_that_are_not_coherent(self):
        example = (EXPERIMENTS / "ariel.py").read_text()
        work = re.search(r'workload="btree",\s+settings=.*}', example)[0]
        sharing = (work, f"traces={[str(trace) for trace in self.shared_traces()]}")
        outcome = self.outcome(self.variant("ariel.py", sharing))
        self.assertEqual(outcome["stats"]["core.loads"], 10)
        self.expect_warnings(outcome, *["has no flush"] * 2, "no flush ever", "no write reached")

        careless = ('"mshr_latency_cycles": 1', '"coherence_protocol": "NONE"')
        private = ("L2 = CACHE", 'L2 = {"cache_type": "noninclusive"} | CACHE')
        done = self.sst(self.variant("ariel.py", sharing, careless, private))
        self.expect_status(done, 1)
        self.assertIn("the run failed: core.wrong_values", done.stderr)
        self.assertIn("got a wrong value from memHierarchy's caches", done.stderr)

    def test_a_key_that_ariel_ignores_is_named(self):
        done = self.command("run", "thoth", BTREE | {"core.store_buffer": 8}, *ARIEL)
        self.expect_warnings(json.loads(done.stdout), "had no effect: core.store_buffer")

    def test_a_persistency_model_that_the_caches_cannot_give_is_refused(self):
        for scheme, model in (("plp-sp", "strict"), ("plp-o3", "epoch")):
            done = self.command("run", scheme, lengths(10), *ARIEL)
            self.expect_one_message(done, 2, f"core.persistency = '{model}'", "pass no fence down")

    def test_eadr_runs_without_flushes_but_cannot_be_drained(self):
        stats = json.loads(self.command("run", "eadr", lengths(10), *ARIEL).stdout)["stats"]
        self.assertGreater(stats["core.flushes"], 0)
        self.assertEqual(stats["requests.flushes"], 0)
        done = self.command("crash", "eadr", lengths(10), "--as-configured", *ARIEL)
        self.expect_one_message(done, 2, "cannot be made to drain")

    def test_a_bad_trace_line_stops_every_ariel(self):
        good, bad = self.write("good.txt", "N 1000000000\n"), self.write("bad.txt", "R nowhere\n")
        for ranks in (1, 2):
            options = ("--trace", good, bad, *ARIEL, f"--ranks={ranks}")
            done = self.command("run", "thoth", {"core_groups": 2}, *options)
            self.expect_one_message(done, 2, "bad.txt", "line 1")

    def test_a_stall_below_the_caches_says_who_waits(self):
        topology = self.write(
            "stall.py",
            "import sst.secnvm\n"
            "from secnvm.configuration.config import configure\n"
            "from secnvm.graph import Graph, build_graph\n"
            f"configs = (configure(each, settings={PROMPT}) for each in ('thoth', 'anubis'))\n"
            "thoth, anubis = map(build_graph, configs)\n"
            "units = [unit for unit in thoth.units if unit.type != 'PartialUpdateBuffer']\n"
            "sst.secnvm.add_graph(Graph(units, anubis.links), frontend='ariel')\n",
        )
        for ranks in (1, 2):
            done = self.sst(topology, ranks=ranks)
            self.expect_one_message(done, 1, "the run stalled", "of core 0 wait", "room in the PUB")

    def test_a_checkpoint_is_refused(self):
        topology = self.write(
            "machine.py",
            "from sst.secnvm import add_machine\n"
            f"add_machine('thoth', settings={lengths(1)}, frontend='ariel')\n",
        )
        done = self.sst("--checkpoint-sim-period=10ns", topology)
        self.expect_one_message(done, 2, "cannot be checkpointed")

    def test_an_ariel_on_another_clock_is_refused(self):
        feed = "cores = memory.feed(ariel)\n"
        slower = feed + 'ariel.addParam("clock", "2GHz")\n'
        done = self.sst(self.variant("ariel.py", (feed, slower)))
        self.expect_one_message(done, 2, "ariel needs clock = 250ps", "core.frequency")

    def test_an_ariel_with_other_limits_than_the_keys_is_refused(self):
        feed = "cores = memory.feed(ariel)\n"
        for name, remedy in (
            ("maxissuepercycle", "= 4; change core.issue_width"),
            ("maxtranscore", "change core.load_queue"),
            ("max_insts", "= 0"),
        ):
            done = self.sst(
                self.variant("ariel.py", (feed, f'{feed}ariel.addParam("{name}", 3)\n'))
            )
            self.expect_one_message(done, 2, f"ariel needs {name} ", remedy)

    def test_an_ariel_that_translates_addresses_is_refused(self):
        feed = "cores = memory.feed(ariel)\n"
        translating = (
            feed + 'ariel.addParams({"memmgr.vtop_translate": 1, "memmgr.pagecount0": 99})\n'
        )
        done = self.sst(self.variant("ariel.py", (feed, translating)))
        self.expect_one_message(done, 2, "memmgr.vtop_translate = 0")
