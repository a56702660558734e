"""What the suites share: a machine under strain, and ways to run it."""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from sst_unittest import SSTTestCase

import secnvm.checks.examining  # So that no child of command_line() has to import it.
import secnvm.cli.commands
from secnvm.cli.main import main
from secnvm.configuration.config import configure
from secnvm.graph import build_graph
from secnvm.running.sst_engine import read_outcome, sst_command, write_topology
from secnvm.topologies.saved_graph import library_folder

ROOT = Path(__file__).resolve().parents[2]
SECNVM = str(Path(sys.executable).with_name("secnvm"))
SECONDS_UNTIL_A_HANG = 120
# Given a file of its own, SST 15's --output-partition lists the first rank only.
SHOW_PLACEMENT = ("--output-partition", "--output-json=placed.json")
SCHEMES = [each["name"] for each in secnvm.schemes()["schemes"]]
SIDE_BY_SIDE = """\
import sst.secnvm
for name in {names}:
    sst.pushNamePrefix(name)
    sst.secnvm.add_saved_graph(name)
    sst.popNamePrefix()
"""


def lengths(operations):
    """So many are measured, after as many, from empty structures."""
    warmup = {"workload.warmup": operations, "warmup.mode": "detailed"}
    return {"workload.operations": operations, "workload.prefill": 0, **warmup}


# Everything is small, so that caches evict, queues fill, the PUB wraps and counters overflow.
STRAINED = {
    "cores": 2,
    "workload": "hashmap",
    **lengths(40),
    "workload.footprint": "512KiB",
    "block_bytes": 64,
    "l1.size": "1KiB",
    "l2.size": "2KiB",
    "llc.size": "8KiB",
    "counter_cache.size": "256B",
    "mac_cache.size": "2KiB",
    "tree_cache.size": "256B",
    "tree_cache.ways": 2,
    "pub.size": "4KiB",
    "wpq.entries": 16,
    "counters.minor_bits": 3,
    "counters.age": 300,
    "counters.age_spread": 0,
    "memo.epoch": 200,
    "memo.budget": "100%",
    "memo.new_group_reads": 4,
    "bitmap.adr_lines": 2,
    "conductor.probe_interval": "1us",
}
SPREAD = STRAINED | {"cores": 4, "core_groups": 2, "nvm.channels": 4, **lengths(20)}


def execute(command, **options):
    return subprocess.run(
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=SECONDS_UNTIL_A_HANG,
        check=False,
        **options,
    )


def command_line(*words):
    """As execute([SECNVM, *words]), but in a fork, since most runs are shorter than the imports."""

    def obey():
        os.dup2(output.fileno(), 1)
        os.dup2(errors.fileno(), 2)
        sys.exit(main([str(word) for word in words]))

    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        child = multiprocessing.get_context("fork").Process(target=obey)
        child.start()
        child.join(SECONDS_UNTIL_A_HANG)
        if child.is_alive():
            child.terminate()
            raise subprocess.TimeoutExpired(words, SECONDS_UNTIL_A_HANG)
        output.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(words, child.exitcode, output.read(), errors.read())


@cache
def is_installed(element):
    library, _, name = element.partition(".")
    listed = execute(["sst-info", library], env=os.environ | {"SST_LIB_PATH": library_folder()})
    return f": {name}\n" in listed.stdout


def flags(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def graph_of(scheme, settings):
    return build_graph(configure(scheme, settings=settings))


class SecnvmCase(SSTTestCase):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.use_a_new_folder()

    def use_a_new_folder(self):
        parent = Path(self.get_test_output_run_dir()).resolve()
        self.folder = Path(tempfile.mkdtemp(prefix=self.testname, dir=parent))

    def check_every_scheme(self, check):
        """`check` takes a list of schemes, and runs them side by side.

        One scheme can bring a whole launch down. So after a failure each is checked alone.
        """

        def failure(schemes):
            self.use_a_new_folder()
            try:
                check(schemes)
            except (AssertionError, subprocess.TimeoutExpired) as error:
                return error
            return None

        self.assertIn("thoth", SCHEMES)
        if together := failure(SCHEMES):
            alone = {scheme: error for scheme in SCHEMES if (error := failure([scheme]))}
            first = next(iter(alone.values()), together)
            raise AssertionError(f"the schemes that fail alone too: {list(alone)}") from first

    def needs(self, *elements):
        """Skips the test unless SST has these, each a LIBRARY.NAME."""
        for element in elements:
            if not is_installed(element):
                self.skipTest(f"SST has no {element}")

    def result(self, scheme, settings, *options):
        """From `secnvm run`, which must succeed, and print nothing but its JSON."""
        done = command_line("run", "--json", "--scheme", scheme, *flags(settings), *options)
        self.expect_status(done, 0)
        return json.loads(done.stdout)

    def stats(self, scheme, settings, *options):
        return self.result(scheme, settings, *options)["stats"]

    def topology(self, graph, ranks=1, more=""):
        """A topology file for the graph, with some more lines of Python at its end."""
        path = write_topology(graph, self.folder, ranks)
        path.write_text(path.read_text() + more)
        return path

    def side_by_side(self, graphs, ranks=1, more=""):
        """One topology file for independent machines. Each one's name is its components' prefix."""
        for name, graph in graphs.items():
            (self.folder / name).mkdir(exist_ok=True)
            write_topology(graph, self.folder / name, ranks)
        path = self.folder / "side_by_side.py"
        path.write_text(SIDE_BY_SIDE.format(names=list(graphs)) + more)
        return path

    def outcome_of(self, name):
        """Of one of those machines, which must have come to an end."""
        outcome = read_outcome(self.folder / name)
        self.assertIsNotNone(outcome, name)
        return outcome

    def sst(self, *arguments, ranks=1):
        return execute([*sst_command(ranks), *arguments], cwd=self.folder)

    def placement(self):
        """Each component's rank and thread, from the file that SST wrote for SHOW_PLACEMENT."""
        return {
            each["name"]: (each["partition"]["rank"], each["partition"]["thread"])
            for each in json.loads((self.folder / "placed.json").read_text())["components"]
        }

    def expect_status(self, done, status):
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)

    def expect_same(self, stats, reference, name=None):
        """To the last bit, and a whole number where the reference has one."""
        self.assertGreater(reference["requests.reads"] + reference["requests.writes"], 0, name)
        spelled = ({k: repr(v) for k, v in each.items()} for each in (stats, reference))
        self.assertEqual(*spelled, name)

    def expect_one_message(self, done, status, *parts):
        self.expect_messages(done, status, 1, *parts)

    def expect_messages(self, done, status, count, *parts):
        self.expect_status(done, status)
        self.assertEqual(done.stderr.count("secnvm: "), count, done.stderr)
        self.assertNotRegex(done.stdout + done.stderr, "Backtrace|Traceback")
        for part in parts:
            self.assertIn(part, done.stderr)
