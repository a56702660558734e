"""A libpmemobj program is recorded, and its threads run on Ariel's cores."""

import json
import unittest

from secnvm_case import ROOT, command_line
from sst_unittest import setUpModule, tearDownModule  # noqa: F401
from stock_case import ARIEL, StockCase

HASHMAP = ROOT / "build" / "examples" / "hashmap"


@unittest.skipUnless(HASHMAP.exists(), "the examples need Valgrind and libpmemobj-dev")
class Recorded(StockCase):
    elements = ("ariel.ariel", "secnvm.ArielFeed")

    def document(self, command, *words):
        done = command_line(command, "--json", *words)
        self.expect_status(done, 0)
        return json.loads(done.stdout)

    def test_a_recorded_hash_map_is_compared_and_recovers(self):
        pool = self.folder / "pool"
        pool.unlink(missing_ok=True)
        program = ("--", HASHMAP, pool, 3, 8)
        recorded = self.document("record", "--region", "--out", self.folder / "trace", *program)
        pool.unlink()
        replay = (*ARIEL, "--trace", *recorded["traces"])

        compared = self.document("compare", "--scheme=anubis", "--scheme=thoth", *replay)
        for run in compared["runs"]:
            self.assertEqual(run["config"]["cores"], 3)
            for name in ("loads", "stores", "flushes", "fences"):
                self.assertEqual(run["stats"][f"core.{name}"], recorded[name], name)
            self.assertGreater(run["stats"]["requests.writes"], 3 * 8)
        for scheme in ("anubis", "thoth"):
            found = self.document("crash", "--scheme", scheme, "--points=40", *replay)
            self.assertEqual((found["points"], found["failures"]), (40, 0))
