"""SST starts from a functional warm-up as the embedded host does."""

import json
import shutil
from unittest.mock import patch

from secnvm_case import SPREAD, SecnvmCase
from sst_unittest import setUpModule, tearDownModule  # noqa: F401

from secnvm.running.sst_engine import read_outcome

WARM = SPREAD | {"warmup.mode": "functional", "workload.warmup": 400, "workload.prefill": "32KiB"}
SMALL_CACHES = {"l1.size": "1KiB", "l2.size": "4KiB", "llc.size": "16KiB", "l1.ways": 2}
UNTIL_STEADY = WARM | SMALL_CACHES | {"workload.warmup": "auto", "placements": 1}


class Warming(SecnvmCase):
    def machine(self, settings):
        path, outcome = self.folder / "machine.py", str(self.folder / "outcome.json")
        call = f"add_machine('thoth', settings={json.dumps(settings)}, outcome_file={outcome!r})"
        path.write_text(f"import sst.secnvm\nsst.secnvm.{call}\n")
        return path

    def test_both_hosts_agree_on_any_number_of_ranks(self):
        for scheme in ("thoth", "rmcc", "scue-star"):
            reference = self.stats(scheme, WARM)
            for ranks in (1, 3):
                on_sst = self.stats(scheme, WARM, "--engine=sst", "--ranks", ranks)
                self.expect_same(on_sst, reference)

    def test_a_topology_file_warms_until_steady(self):
        with patch.dict("os.environ", SECNVM_CACHE=str(self.folder / "cache")):
            self.expect_status(self.sst(self.machine(UNTIL_STEADY), ranks=2), 0)
        self.expect_same(read_outcome(self.folder).stats, self.stats("thoth", UNTIL_STEADY))

    def test_a_checkpoint_needs_no_warm_state(self):
        reference = self.stats("thoth", WARM)
        middle = round(reference["time_ns"] / 2)
        options = [f"--checkpoint-sim-period={middle}ns", f"--stop-at={middle + 100}ns"]
        with patch.dict("os.environ", SECNVM_CACHE=str(self.folder / "cache")):
            self.expect_status(self.sst(*options, self.machine(WARM)), 1)
        shutil.rmtree(self.folder / "cache")
        (checkpoint,) = self.folder.glob("checkpoint/*/*.sstcpt")
        self.expect_status(self.sst("--stop-at=1000s", checkpoint), 0)
        self.expect_same(read_outcome(self.folder).stats, reference)

    def test_under_ariel_the_controller_starts_warm_and_the_stock_caches_settle(self):
        self.needs("ariel.ariel", "secnvm.ArielFeed")
        settings = UNTIL_STEADY | {
            "workload.warmup": 4096,
            "pub.size": "128KiB",
            "workload.operations": 100,
        }
        built_in = self.stats("thoth", settings)
        ariel = self.stats("thoth", settings, "--engine=sst", "--frontend=ariel")
        self.assertEqual(
            (ariel["core.wrong_values"], ariel["core.stores"]), (0, built_in["core.stores"])
        )
        self.assertGreater(ariel["pub.turnovers"], 2)
        # Cold caches would read the logs and the upper nodes again, and more than this.
        self.assertAlmostEqual(ariel["requests.reads"] / built_in["requests.reads"], 1, delta=0.25)
