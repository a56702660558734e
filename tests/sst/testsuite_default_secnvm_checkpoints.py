"""A run that is checkpointed, stopped and restarted ends with the embedded host's statistics."""

import gzip
import re
import shutil
import unittest
from collections import Counter

from secnvm_case import SPREAD, STRAINED, SecnvmCase, graph_of, lengths
from sst_unittest import setUpModule, tearDownModule  # noqa: F401

from secnvm import _native
from secnvm.running.outcome import parse_outcome
from secnvm.running.sst_engine import read_outcome
from secnvm.system.checkup import sst_version

PRINT_COUNTERS = "sst.setStatisticLoadLevel(1)\nsst.enableAllStatisticsForAllComponents()\n"
WRITES = r"^ *([\w-]+)\.\S+\.requests\.writes : Accumulator : Sum.u64 = (\d+)"
FAR_APART = SPREAD | {"interconnect.latency": "50ns"}  # So that the ranks meet less often.


def writes_counted(output):
    """By machine."""
    writes = Counter()
    for name, count in re.findall(WRITES, output, re.MULTILINE):
        writes[name] += int(count)
    return writes


def embedded_run(graph):
    """Its statistics, and the middle third of its measured phase in nanoseconds."""
    simulation = _native.Simulation(graph)
    stats = parse_outcome(simulation.advance(10**9)).stats
    # The measured phase is the run's last, but for a short drain.
    end, third = simulation.now_ps / 1000, stats["time_ns"] / 3
    return stats, range(round(end - 2 * third), round(end - third))


def shared_instants(spans):
    """As few instants as meet every span, each with the names of the spans that it stands for."""
    left = dict(spans)
    while left:
        earliest_end = min(span[-1] for span in left.values())
        names = [name for name, span in left.items() if earliest_end in span]
        latest_start = max(left.pop(name).start for name in names)
        yield (latest_start + earliest_end) // 2, names


class Checkpoints(SecnvmCase):
    def restart_exactly(self, schemes, settings=STRAINED, ranks=1, threads=1):
        def launch(names, *options):
            topology = self.side_by_side({n: graphs[n] for n in names}, ranks, PRINT_COUNTERS)
            return self.sst("-n", threads, *options, topology, ranks=ranks)

        def expect_the_end(done, names):
            self.expect_status(done, 0)
            expected = Counter({name: references[name]["requests.writes"] for name in names})
            self.assertEqual(writes_counted(done.stdout), expected)
            for name in names:
                self.expect_same(self.outcome_of(name).stats, references[name], name)

        graphs = {scheme: graph_of(scheme, settings) for scheme in schemes}
        references, middles = {}, {}
        for name, graph in graphs.items():
            references[name], middles[name] = embedded_run(graph)
        expect_the_end(launch(schemes), schemes)
        batches = {name: self.outcome_of(name).batches for name in schemes}

        for stop, names in shared_instants(middles):
            half = launch(names, f"--checkpoint-sim-period={stop}ns", f"--stop-at={stop + 100}ns")
            self.expect_messages(half, 1, len(names), "there is no result")
            writes = writes_counted(half.stdout)
            for name in names:
                self.assertIsNone(read_outcome(self.folder / name), name)
                self.assertTrue(
                    0.1 < writes[name] / references[name]["requests.writes"] < 0.9, name
                )

            (checkpoint,) = self.folder.glob("checkpoint/*/*.sstcpt")
            rest = self.sst("-n", threads, "--stop-at=1000s", checkpoint, ranks=ranks)
            expect_the_end(rest, names)
            for name in names:
                self.assertEqual(self.outcome_of(name).batches, batches[name], name)
            shutil.rmtree(self.folder / "checkpoint")

    def test_every_scheme_restarts_exactly(self):
        self.check_every_scheme(self.restart_exactly)

    def test_two_ranks_restart_exactly(self):
        self.restart_exactly(["thoth"], FAR_APART | lengths(8), ranks=2)

    def test_two_threads_restart_exactly(self):
        self.restart_exactly(["thoth"], SPREAD, threads=2)

    @unittest.skipIf(sst_version() < (16,), "SST 15 cannot repartition a checkpoint")
    def test_a_restart_may_have_other_ranks_and_threads(self):
        settings = FAR_APART | lengths(4)
        reference = self.stats("thoth", settings)
        topology = self.topology(graph_of("thoth", settings), 2)
        self.sst("--checkpoint-sim-period=20us", "--stop-at=21us", topology, ranks=2)
        (checkpoint,) = self.folder.glob("checkpoint/*/*.sstcpt")
        for ranks, threads in ((1, 1), (1, 2), (3, 1)):
            done = self.sst("-n", threads, "--stop-at=1000s", checkpoint, ranks=ranks)
            self.expect_status(done, 0)
            self.expect_same(read_outcome(self.folder).stats, reference)

    def test_no_older_result_outlives_a_restart_that_is_stopped(self):
        topology = self.topology(graph_of("thoth", STRAINED | lengths(4)))
        self.expect_status(self.sst("--checkpoint-sim-period=10us", topology), 0)
        (first,) = self.folder.glob("checkpoint/checkpoint_1_*/*.sstcpt")
        self.expect_one_message(self.sst("--stop-at=11us", first), 1, "there is no result")
        self.assertIsNone(read_outcome(self.folder))

    def test_ddr4_restarts_exactly(self):
        self.restart_exactly(["thoth"], STRAINED | {"nvm.timing": "ddr4"})

    def test_simultaneous_messages_keep_their_order_after_a_restart(self):
        # After 25 us, a near and a far group read one bank at one instant. Only the near one
        # has work left, so the run takes longer if the far one is served first.
        near, far = self.folder / "near.txt", self.folder / "far.txt"
        near.write_text("N 400000\nR 0x0\nN 400000\n")
        far.write_text("N 400000\nR 0x400000000\n")
        settings = {"trace.files": f"{near}\n{far}", "core_groups": 2}
        topology = self.topology(graph_of("insecure", settings), 2)
        self.sst("--checkpoint-sim-period=10us", "--stop-at=15us", topology, ranks=2)
        (checkpoint,) = self.folder.glob("checkpoint/*/*.sstcpt")
        self.expect_status(self.sst("--stop-at=1000s", checkpoint, ranks=2), 0)
        self.expect_same(read_outcome(self.folder).stats, self.stats("insecure", settings))

    def test_a_compressed_trace_from_below_the_caches_goes_on_too(self):
        trace = self.folder / "trace.gz"
        lines = (f"{step * 7919 % 500 * 128:#x} {'RWW'[step % 3]}\n" for step in range(3000))
        trace.write_bytes(gzip.compress("".join(lines).encode()))
        self.restart_exactly(["thoth"], {"trace.files": trace, "conductor.probe_interval": "1us"})

    def test_a_trace_goes_on_from_where_it_was(self):
        trace = self.folder / "trace.txt"
        addresses = (step * 7919 % 500 * 128 for step in range(2000))
        trace.write_text("".join(f"W {address:#x}\nF {address:#x}\nS\n" for address in addresses))
        self.restart_exactly(["thoth"], {"trace.files": trace, "conductor.probe_interval": "1us"})
