"""What an SST user meets: the topology file, sst-info, and the processes that secnvm starts."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from unittest import mock

from secnvm_case import (
    ROOT,
    SECNVM,
    SECONDS_UNTIL_A_HANG,
    STRAINED,
    SecnvmCase,
    execute,
    graph_of,
    lengths,
)
from sst_unittest import setUpModule, tearDownModule  # noqa: F401

from secnvm import InputError
from secnvm.configuration import catalog
from secnvm.running.sst_engine import run_on_sst, sst_command, unavailable
from secnvm.topologies.saved_graph import library_folder

TOPOLOGY = ROOT / "experiments" / "thoth.py"


def processes_naming(folder):
    listed = execute(["ps", "-A", "-ww", "-o", "args="]).stdout
    return [line for line in listed.splitlines() if str(folder) in line]


class Usage(SecnvmCase):
    def test_the_topology_file_runs_with_no_set_up(self):
        tools = Path(shutil.which("sst")).parent
        bare = {"PATH": f"{tools}:{os.defpath}", "HOME": str(self.folder)}
        alone = execute(["sst", TOPOLOGY], cwd=self.folder, env=bare)
        spread = self.sst(TOPOLOGY, ranks=2)
        self.assertEqual([path.name for path in self.folder.iterdir()], [".cache"])

        settings = {"workload": "hashmap", **lengths(200), "pub.size": "16KiB"}
        stats = self.stats("thoth", settings | {"warmup.mode": "functional"})
        for done in (alone, spread):
            self.expect_status(done, 0)
            for name in ("time_ns", "nvm.writes.data", "nvm.writes.pub", "nvm.writes.total"):
                self.assertIn([name, str(stats[name])], map(str.split, done.stdout.splitlines()))
            counter = f"nvm.reads.data : Accumulator : Sum.u64 = {stats['nvm.reads.data']};"
            self.assertIn(counter, done.stdout)

    def test_a_mistake_in_a_topology_file_is_one_message(self):
        topology = self.folder / "mine.py"
        topology.write_text("from sst.secnvm import add_machine\nadd_machine('tooth')\n")
        self.expect_one_message(self.sst(topology), 2, "did you mean 'thoth'")

    def test_sst_info_lists_the_whole_catalog(self):
        done = execute(["sst-info", "secnvm"], env=os.environ | {"SST_LIB_PATH": library_folder()})
        self.assertNotIn("WARNING", done.stdout)
        parts = re.split(r"   Component \d+: (\w+)\n", done.stdout)
        pages = dict(zip(parts[1::2], parts[2::2], strict=True))
        self.assertGreaterEqual(pages.keys(), catalog.UNIT_TYPES.keys())
        for name, unit in catalog.UNIT_TYPES.items():
            expected = [unit["help"], *(f" {key}: (" for key in unit["keys"])]
            for port in unit["ports"]:
                number = "%d" if port["links"] == "numbered" else ""
                expected.append(f" {port['name']}{number}: {port['help']}")
            for parameter in filter(None, map(catalog.PARAMETERS.get, unit["keys"])):
                expected += [parameter["help"], parameter["allowed"], f"[{parameter['default']}]"]
                expected += [f"{option}: {text}" for option, text in parameter["options"].items()]
            self.assertEqual([text for text in expected if text not in pages[name]], [], name)
        for name, statistic in catalog.STATISTICS.items():
            line = re.escape(f" {name}: {statistic['help']}") + ".*" + re.escape(statistic["unit"])
            self.assertTrue(re.search(line, done.stdout), name)

    def test_peak_memory_is_in_bytes(self):
        _, peak = run_on_sst(graph_of("thoth", STRAINED), 2)
        self.assertTrue(10e6 < peak < 10e9, peak)

    def test_more_ranks_than_partitions_are_refused(self):
        with self.assertRaisesRegex(InputError, "1 to 2, which is core_groups plus nvm.channels"):
            run_on_sst(graph_of("thoth", STRAINED), 3)

    def test_a_missing_program_is_named(self):
        sst = shutil.which("sst")
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assertIn("no `sst` on the PATH", unavailable())
            (self.folder / "sst").symlink_to(sst)
            self.assertIsNone(unavailable())
            with self.assertRaisesRegex(InputError, "need `mpirun`"):
                run_on_sst(graph_of("thoth", STRAINED), 2)

    def test_the_root_option_is_for_root_alone(self):
        with mock.patch("os.geteuid", return_value=1000):
            self.assertNotIn("--allow-run-as-root", sst_command(2))

    def test_an_interrupted_run_leaves_nothing_behind(self):
        endless = [
            "--workload=random",
            "--set=workload.operations=1000000000",
            "--set=workload.warmup=0",
        ]
        for ranks, number in ((1, signal.SIGINT), (2, signal.SIGINT), (2, signal.SIGTERM)):
            with subprocess.Popen(
                [SECNVM, "run", "--scheme=thoth", *endless, "--engine=sst", f"--ranks={ranks}"],
                env=os.environ | {"TMPDIR": str(self.folder)},
                stderr=subprocess.PIPE,
                # A shell's background jobs ignore Ctrl-C, and their children inherit that.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as command:
                try:
                    self.wait_for_the_conductor()
                    self.assertGreaterEqual(len(processes_naming(self.folder)), ranks)
                finally:
                    command.send_signal(number)
                self.assertNotIn(b"Traceback", command.communicate()[1])
            self.assertNotEqual(command.returncode, 0)
            self.assertEqual(processes_naming(self.folder), [])
            self.assertEqual(list(self.folder.iterdir()), [])

    def wait_for_the_conductor(self):
        deadline = time.monotonic() + SECONDS_UNTIL_A_HANG
        while not list(self.folder.glob("*/outcome.json")):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
