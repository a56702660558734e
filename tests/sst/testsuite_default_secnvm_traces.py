"""The threads of a recording, and traces from below the caches, on both hosts and under Ariel."""

import struct
import zlib

from secnvm_case import command_line
from sst_unittest import setUpModule, tearDownModule  # noqa: F401
from stock_case import ARIEL, WRITE, StockCase, crossings

# An 8-byte store at 0x7000, its flush, and a fence, each one instruction.
PERSIST = bytes([0b01_011_010, 0x80, 0xC0, 0x03, 0b01_000_100, 0, 0b01_000_101])
# 16384 instructions.
PAUSE = bytes([0b11_000_000, 0x80, 0x80, 0x01])


def thread_of_a_recording(thread, records):
    """A binary trace, made from the manual's description and not by secnvm."""
    uncompressed_zstd = b"\x28\xb5\x2f\xfd\x20" + bytes([len(records)])
    frame = uncompressed_zstd + (len(records) << 3 | 1).to_bytes(3, "little") + records
    header = b"\x89SECNVM\n" + struct.pack("<IIQI", 1, 1, 77, thread)
    trace, checksum = b"", 0
    for part in (header, struct.pack("<I", len(frame)) + frame, struct.pack("<I", 0)):
        checksum = zlib.crc32(part, checksum)
        trace += part + struct.pack("<I", checksum)
    return trace


class Traces(StockCase):
    elements = ("ariel.ariel", "secnvm.ArielFeed")

    def test_threads_share_a_page_on_both_hosts_and_under_ariel(self):
        threads = [self.folder / "first", self.folder / "second"]
        for number, path in enumerate(threads):
            path.write_bytes(thread_of_a_recording(number, PAUSE * number + PERSIST))
        settings = {"engine.boundary_log": self.folder / "log"}
        results = []
        for options in ((), ("--engine=sst",), ARIEL):
            results.append(self.stats("thoth", settings, "--trace", *threads, *options))
            log = crossings(self.folder / "log", 128)
            first, second = (each.block for each in log if each.kind == WRITE)
            self.assertEqual(first, second)
            self.assertEqual(results[-1]["instructions"], 16384 + 2 * 3)
        self.expect_same(results[1], results[0])

    def test_a_column_of_threads_and_its_stamps_run_on_both_hosts(self):
        lines = (f"{2000 * step} W {64 * step:#x} 0 {step % 3}\n" for step in range(30))
        trace = self.write("threads.nvt", "".join(lines))
        stats = self.stats("thoth", {}, "--trace", trace, "--engine=sst")
        # Blocks of 64 bytes need no read, and 58,000 cycles of 2 GHz are 29 microseconds.
        self.assertEqual((stats["requests.reads"], stats["requests.writes"]), (0, 30))
        self.assertGreater(stats["time_ns"], 29_000)
        self.expect_same(stats, self.stats("thoth", {}, "--trace", trace))

    def test_a_trace_from_below_the_caches_runs_on_both_hosts_but_not_under_ariel(self):
        trace = self.write("dram.trace", "0x40 W\n0x40 R\n0x40 R\n" * 20)
        stats = self.stats("thoth", {}, "--trace", trace, "--engine=sst")
        self.assertEqual((stats["requests.reads"], stats["requests.writes"]), (40, 20))
        self.expect_same(stats, self.stats("thoth", {}, "--trace", trace))
        done = command_line("run", "--scheme=thoth", "--trace", trace, *ARIEL)
        self.expect_one_message(done, 2, "taken below the caches")
