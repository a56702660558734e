"""Checks an installed secnvm. It needs only `sst`, and takes the ranks and threads that
sst-test-elements is given."""

import json
from pathlib import Path

from sst_unittest import SSTTestCase, setUpModule, tearDownModule  # noqa: F401

TOPOLOGY = """\
from sst.secnvm import add_machine
add_machine(**{arguments!r})
"""
SMALL = {
    "workload.operations": 20,
    "workload.warmup": 20,
    "workload.prefill": 0,
    "workload.footprint": "512KiB",
    "pub.size": "4KiB",
}


class Secnvm(SSTTestCase):
    def path(self, name):
        return Path(self.get_test_output_run_dir(), f"secnvm_{self.testname}_{name}").resolve()

    def stats(self, scheme, **arguments):
        topology, outcome = self.path(f"{scheme}.py"), self.path(f"{scheme}.json")
        arguments |= {"scheme": scheme, "outcome_file": str(outcome)}
        topology.write_text(TOPOLOGY.format(arguments=arguments))
        self.run_sst(str(topology), str(self.path(f"{scheme}.log")))
        return json.loads(outcome.read_text())["stats"]

    def test_the_baseline_writes_a_counter_block_and_a_mac_block_with_each_data_block(self):
        # One block in each of 50 pages, so that no two share any of the three.
        trace = self.path("trace.txt")
        trace.write_text(
            "".join(f"W {page << 14:#x}\nF {page << 14:#x}\nS\n" for page in range(50))
        )
        stats = self.stats("anubis", traces=str(trace))
        for kind in ("data", "counter", "mac"):
            self.assertEqual(stats[f"nvm.writes.{kind}"], 50, kind)

    def test_thoth_completes_every_transaction_and_reads_what_it_wrote(self):
        stats = self.stats("thoth", workload="hashmap", settings=SMALL | {"cores": 2})
        self.assertEqual(stats["transactions.count"], 2 * 20)
        self.assertGreater(stats["nvm.writes.pub"], 0)
        self.assertEqual(stats["integrity.failures"] + stats["core.wrong_values"], 0)
