"""Runs every `sh` and `python` block of the manual, page by page and in order, in a scratch folder.

A command must succeed, or exit with 1 if its comment says that it fails. The tables below hold
every exception. Each is matched against a step: one shell command, or a block of Python.
"""

import re
import shutil
import subprocess
import sys
from functools import cache

import pytest

import secnvm
from manual import Block, blocks_of, pages, scratch_clone
from recorded import EXAMPLES
from secnvm.running.sst_engine import sst_command
from support import ROOT

SECONDS_FOR_A_BLOCK = 300
_SHORT = "--set=workload.operations=2 --set=workload.warmup=0 --set=workload.footprint=1MiB"
_SHORT += " --set=pub.size=4KiB --set=workload.prefill=0"
# What is appended to these commands of secnvm.
SHRINKING = {"run|compare|crash|attack": _SHORT, "check": f"{_SHORT} --stop-early"}
# A topology file gets the same through the defaults.
TOPOLOGY = """\
__import__("sst.secnvm")
from secnvm.configuration.catalog import PARAMETERS
PARAMETERS["workload.operations"]["default"] = "10"
PARAMETERS["workload.warmup"]["default"] = "10"
PARAMETERS["workload.footprint"]["default"] = "1MiB"
PARAMETERS["pub.size"]["default"] = "16KiB"
"""

# A part of a command, and what is run in its place.
SHRUNK = {
    r"^make demo": "make --old-file=build demo",
    r"^make test": f"make --directory='{ROOT}' --dry-run test",  # It is what runs this.
    r"(?<=^secnvm attack) (?!.*--tries)": " --tries 1 ",
    r"(?<=--tries )10": "1",
    r"(?<=^secnvm crash --scheme eadr)$": " --points 2 --no-battery",
    r"(?<=^secnvm soak --seconds )600": "0",
    r"--workload transactions": "--workload queue --workload btree",
    r"(?<=workload\.log_size=)1MiB": "64KiB",
    r"--workload standins": "--workload standin-astar",
    r"^sudo apt install (.*\\\n)*.*": "true",
    r"^make$": "make --old-file=build",
    r"(--limit|pagerank) \d+0{5}\b": r"\1 20000",
    r"(?<=trace\.skip=)\d+0{5}\b": "2000",
    r"--workload pmdk-btree": "--workload btree",  # test_pmdk.py records it, at a second a core.
    r"(?<=build/examples/hashmap map\.pool)$": " 2 5",
    # `make test` has built them, and must not have the model linked again under its other tests.
    r"^cmake --build build --target (\w+_(?:overflows|export|traces))": r"test -x build/\1",
    r"(?<!-x )(build/counter_overflows)( writes=\d+)?": r"\1 writes=2000",
    r"(?<!-x )(build/(?:ddr4|pcm)_traces)( blocks=\d+)?": r"\1 blocks=500",
}

# A step that is not run here, and the test that does the same.
COVERED = {
    r"experiments/benchmark\.py": "test_the_benchmark_has_a_measurement_for_each_target",
    r"experiments/steady_state\.py": "test_the_steady_state_experiment_fills_a_row",
    r"experiments/rmcc_ageing\.py": "test_rmccs_start_is_set_against_a_long_run",
    r"^secnvm reproduce": "test_every_output_names_the_scale_and_a_second_time_runs_nothing",
    r"experiments/agreement\.py": "test_two_scorecards_agree_but_for_a_changed_verdict",
    r"experiments/champsim\.py": "test_a_trace_written_for_champsim_keeps_its_chain_and_branches",
    r"experiments/host_profile\.py": "test_the_profile_finds_each_part_where_it_runs",
    r"experiments/sweep_benchmark\.py": "test_the_benchmark_times_a_sweep_and_a_start",
    r"experiments/crash_benchmark\.py": "test_the_crash_benchmark_reports_each_capacity",
    r"experiments/stand_ins\.py": "test_a_stand_in_is_set_beside_its_map",
    r"experiments/seeded_faults\.py": "test_a_fault_is_caught",
    r"experiments/laws\.py": "test_the_laws_fill_a_row_for_a_machine",
    r"experiments/ranks\.py": "test_the_ranks_benchmark_reports_every_size",
    r"^cmake .*build/install|^sst-register|^sst-test-elements": (
        "test_the_library_and_its_test_suite_work_with_no_virtual_environment"
    ),
    r"experiments/stock_memory\.py": "test_the_topology_file_runs",
    r'"nvm\.timing": "custom"': "test_the_manuals_map_and_example_are_right",
    # Fragments of a topology, which need cores and caches around them.
    r"\(last_cache, ": "test_each_line_is_read_and_all_but_a_cacheful_written_back",
    r"memory\.feed\(ariel\)": "test_two_ariels_and_two_controllers_agree_on_ranks_and_threads",
    r"run_program\(ariel": "test_every_flush_of_the_program_is_a_write",
}

# These build, install or take long. One that is in no table is not run, and fails the test.
NEEDS_A_ROW = (
    r"^(sudo|apt|make|cmake|pip|sst-register|sst-test|\.ci/run|secnvm (reproduce|survey))\b"
    r"|python3? (-m pip|experiments/)|sweep experiments/"
)

IN_SST = r"^(from sst\.|import sst\b)"
# A step, and the piece of `secnvm doctor` without which it is skipped.
NEEDS = {
    rf"--engine sst|^(mpirun .*)?sst[ -]|{IN_SST}": "SST",
    r"^mpirun|--ranks": "MPI",
    r'--frontend ariel|frontend="ariel"': "secnvm's parts for ariel",
    r"timingDRAM|memHierarchy": "secnvm's parts for memHierarchy",
    r"^secnvm record|^secnvm run .* -- |graph\.trace": "secnvm's recorder",
    r"build/examples|map\.trace": "libpmemobj",
}


@cache
def available():
    return {piece["name"]: piece["found"] for piece in secnvm.doctor()["pieces"]} | {
        "SST": shutil.which("sst-config"),  # An SST that the build failed to use is a failure.
        "libpmemobj": (EXAMPLES / "hashmap").exists(),
    }


def matches(pattern, step):
    return re.search(pattern, step, re.MULTILINE)


def runnable(page):
    return [block for block in blocks_of(page) if block.language in ("sh", "python")]


def lacking(step):
    return {need for row, need in NEEDS.items() if matches(row, step) and not available()[need]}


def shrunk(step):
    for pattern, replacement in SHRUNK.items():
        step = re.sub(pattern, replacement, step, flags=re.MULTILINE)
    if matches(r"#.*\bfails\b", step):
        return f"status=0; {{ {step}}} || status=$?; test $status = 1\n"
    return step


def command_for(language, script, folder):
    if language == "sh":
        return ["bash", "-e", "-x", "-c", script]
    if not matches(IN_SST, script):
        return [sys.executable, "-c", script]
    (folder / "topology.py").write_text(TOPOLOGY + script)
    return [*sst_command(1), "topology.py"]


def run_blocks(blocks, folder):
    """Gives what was lacking for the steps that had to be skipped."""
    environment = scratch_clone(folder, SHRINKING)
    skipped, topology = set(), ""
    for block in blocks:
        steps = [step for step in block.steps() if not any(matches(row, step) for row in COVERED)]
        skipped = skipped.union(*map(lacking, steps))
        steps = [step for step in steps if not lacking(step)]
        script = "".join(map(shrunk, steps) if block.language == "sh" else steps)
        if matches(IN_SST, script):
            # One that adds no machine goes on from the topology before it.
            script = topology = script if "sst.secnvm" in script else topology + script
        done = subprocess.run(
            command_for(block.language, script, folder),
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=SECONDS_FOR_A_BLOCK,
            check=False,
        )
        assert done.returncode == 0, f"{block.text}\n{done.stdout[-1000:]}\n{done.stderr[-2000:]}"
    return skipped


def without_a_row(page):
    steps = [step for block in runnable(page) if block.language == "sh" for step in block.steps()]
    slow = [step for step in steps if matches(NEEDS_A_ROW, step)]
    rows = [*SHRUNK, *COVERED]
    return [step for step in slow if not any(matches(row, step) for row in rows)]


@pytest.mark.parametrize("page", [page for page in pages() if runnable(page)])
def test_the_pages_commands_run(page, tmp_path):
    assert without_a_row(page) == [], "add a row to SHRUNK or COVERED"
    if skipped := run_blocks(runnable(page), tmp_path):
        pytest.skip(f"{page} ran, but for the commands that need {', '.join(sorted(skipped))}")


def test_every_row_is_used_and_names_a_test_that_exists():
    steps = [step for page in pages() for block in runnable(page) for step in block.steps()]
    for row in (*SHRUNK, *COVERED, *NEEDS):
        assert any(matches(row, step) for step in steps), row
    tests = "".join(path.read_text() for path in ROOT.glob("tests/*/test*.py"))
    for name in COVERED.values():
        assert f"def {name}(" in tests


def test_no_block_escapes_under_another_language():
    languages = {block.language for page in pages() for block in blocks_of(page)}
    assert not languages & {"bash", "shell", "console", "py"}


@pytest.mark.parametrize(
    "wrong", ["false\ntrue\n", "true  # fails\n", "secnvm run --scheme toth  # fails\n"]
)
def test_a_wrong_command_is_caught(wrong, tmp_path):
    with pytest.raises(AssertionError):
        run_blocks([Block("sh", wrong)], tmp_path)
