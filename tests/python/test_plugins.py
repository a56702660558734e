"""Plug-ins, built against the installed headers. None is ever loaded into pytest's own process."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import secnvm
from secnvm.running.sst_engine import _mpirun, sst_command
from support import COMMAND, ENGINES, ROOT, command, document, lengths, needs_sst, refusal

PERSISTS = 60
# One core that only stores and flushes, from cold, so that every count is known beforehand.
STORES = {
    "workload": "random",
    "cores": 1,
    **lengths(PERSISTS),
    "workload.warmup": 0,
    "workload.store_share": "100%",
}
UNMERGED = {"wpq.merge": False}
PROBED = {f"policy.{axis}": "probe" for axis in ("counter_persistence", "schedule", "commit")}
LOGGING = {f"policy.{kind}_persistence": "logging" for kind in ("counter", "mac")}
# Each record is a page of 64 blocks, in a log of 255.
LOG = {
    "workload": "append-log",
    "cores": 1,
    "block_bytes": 64,
    **lengths(16),
    "workload.warmup": 0,
    "workload.footprint": "16KiB",
    "workload.record_blocks": 64,
}
STRAINED = PROBED | {
    "workload": "append-log",
    "cores": 2,
    "core_groups": 2,
    "block_bytes": 64,
    **lengths(8),
    "workload.record_blocks": 40,
    "metadata_cache.unified": True,
    "metadata_cache.size": "512B",
    "metadata_cache.replacement": "keep-tree",
    "metadata_cache.prefetch": "stride",
}


@pytest.fixture(scope="module")
def built():
    """Each plug-in's file, by name. They are kept, so only what has changed is compiled."""
    folder = ROOT / "build" / "plug ins"
    where = f"-Dsecnvm_DIR={secnvm.cmake_dir()}"
    names = ["probes", "faulty", "keep_tree", "stride", "append_log"]
    names += ["logging_protocol", "outside"]
    unoptimised = ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]
    for words in (
        ["-S", ROOT / "tests" / "plugins", "-B", folder, where, *unoptimised],
        ["--build", folder, "--target", *names],
    ):
        subprocess.run(["cmake", *words], check=True)
    return {name: next(folder.rglob(f"{name}.so")) for name in names}


@pytest.fixture
def with_all(built):
    return os.environ | {"SECNVM_PLUGINS": ":".join(map(str, built.values()))}


def options(settings):
    return [f"--set={key}={value}" for key, value in settings.items()]


def stats(environment, scheme, settings, *words):
    result = document("run", f"--scheme={scheme}", *options(settings), *words, env=environment)
    return result["stats"]


def python(program, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_the_reference_lists_what_a_plug_in_declares(built):
    listed = document("reference", "--plugin", built["stride"], "--plugin", built["faulty"])
    assert "stride" in listed["keys"]["metadata_cache.prefetch"]["options"]
    assert listed["keys"]["stride.degree"]["allowed"] == "1 to 16"
    assert listed["keys"]["first.unused"]["help"] == "Two\nlines."
    assert listed["stats"]["stride.repeats"]["unit"] == "steps"
    assert "stride.degree" in listed["units"]["MetadataCache"]["keys"]
    assert "stride.degree" not in secnvm.reference()["keys"]


def test_its_parameters_are_checked(with_all):
    message = refusal("run", "--scheme=thoth", "--set=stride.degree=17", env=with_all)
    assert "stride.degree = '17': the allowed range is 1 to 16" in message


def test_loading_changes_no_other_number(built, with_all):
    result = document("run", "--scheme=thoth", *options(STORES), env=with_all)
    plain = secnvm.run("thoth", settings=STORES)
    assert plain["stats"].items() < result["stats"].items()
    assert result["plugins"] == [str(path) for path in built.values()]
    assert "plugins" not in plain


@pytest.mark.parametrize("engine", ENGINES)
def test_each_axis_reads_a_parameter_and_counts_a_statistic(with_all, engine):
    weights = {"changes": 2, "bookings": 3, "commits": 4, "checks": 5}
    settings = STORES | PROBED | {"policy.check_bits": "probe", "nvm.channels": 2}
    settings |= {f"probe.{name}_weight": weight for name, weight in weights.items()}
    counted = stats(with_all, "write-back", settings, f"--engine={engine}")
    assert {name: counted[f"probe.{name}"] / PERSISTS for name in weights} == weights


def test_the_warm_up_is_not_counted(with_all):
    counted = stats(with_all, "write-back", STORES | PROBED | {"workload.warmup": 25})
    assert counted["probe.changes"] == PERSISTS


def test_an_eviction_rule_counts_too(with_all):
    settings = {"pub.eviction": "probe", "pub.size": "1KiB", "probe.evictions_weight": 2}
    counted = stats(with_all, "thoth", STORES | settings | {"workload.operations": 200})
    written = sum(counted[f"pub.evictions.{kind}.written_back"] for kind in ("counter", "mac"))
    assert counted["probe.evictions"] == 2 * written > 0


@pytest.mark.parametrize("engine", ENGINES)
def test_a_persistence_that_logs_partial_updates_gets_a_pub(with_all, engine):
    settings = STORES | {"pub.size": "1KiB", "workload.operations": 200}
    own = stats(with_all, "thoth", settings | LOGGING, f"--engine={engine}")
    assert own["nvm.writes.pub"] > 0
    assert secnvm.run("thoth", settings=settings)["stats"].items() < own.items()


def test_the_survey_keeps_the_eviction_rules_of_its_pub_apart(built):
    program = f"""
import sys, secnvm
secnvm.load_plugins(sys.argv[1])
from secnvm.surveys.mixes import mix_of, simplest
print(simplest(mix_of("thoth-wtbc") | {LOGGING})["pub.eviction"])
"""
    assert python(program, built["probes"]) == ["wtbc"]


def test_it_gets_its_pub_where_the_native_module_cannot_be_loaded(built):
    program = f"""
import sys
sys.modules["secnvm._native"] = None
from secnvm.configuration.catalog import load_plugins
from secnvm.configuration.config import configure
from secnvm.graph import build_graph
load_plugins(sys.argv[1])
print(*(unit.type for unit in build_graph(configure("anubis", settings={LOGGING})).units))
"""
    assert "PartialUpdateBuffer" in python(program, built["probes"])[0].split()


def test_a_trace_format_is_recognised_and_a_persistence_keeps_state(with_all, tmp_path):
    trace = tmp_path / "own.trace"
    trace.write_text("persist 0x0\npersist 0x100000\n" * 7)
    assert document("trace", "info", trace, env=with_all)["flushes"] == 14
    settings = {"policy.counter_persistence": "probe", "wpq.merge": False, "probe.lines_weight": 3}
    counted = stats(with_all, "encrypted", settings, f"--trace={trace}")
    assert counted["probe.lines"] == 3 * 14
    assert counted["nvm.writes.counter"] == 2 * (7 // 3)


def test_the_example_workload(with_all):
    counted = stats(with_all, "insecure", LOG)
    assert counted["core.flushes"] == 16 * (64 + 1)
    assert counted["append_log.wraps"] == 16 * 64 // 255


def test_the_example_prefetcher_follows_a_stride(with_all, tmp_path):
    trace = tmp_path / "strided.trace"
    trace.write_text("".join(f"N 40000\nR {3 * page * 16384:#x}\n" for page in range(20)))
    settings = {"metadata_cache.prefetch": "stride"}
    counted = stats(with_all, "encrypted", settings, f"--trace={trace}")
    # It takes three pages to see two equal steps.
    assert (counted["counter_cache.misses"], counted["stride.repeats"]) == (3, 18)


def test_the_example_replacement_is_lru_without_its_bonus(with_all):
    def counted(**changes):
        return stats(with_all, "write-back", STRAINED | changes)

    assert counted(**{"keep_tree.bonus": 0}) == counted(**{"metadata_cache.replacement": "lru"})
    assert counted()["keep_tree.spared"] > 0


def test_a_parameter_in_the_wrong_section_is_not_silently_left_at_its_default(with_all):
    words = ["--set=metadata_cache.replacement=probe", "--set=probe.misplaced_weight=5"]
    message = refusal("run", "--scheme=thoth", *words, env=with_all)
    assert "probe.misplaced_weight is read by the MetadataCache" in message


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("choice", "metadata_cache.replacement already has a choice called 'lru'"),
        ("key", "there is already a key called 'wpq.entries'"),
        ("statistic", "there is already a statistic called 'instructions'"),
        ("capitals", "the name 'First' may have only lower-case letters"),
        ("default", "first.unused = '10': the allowed range is 0 to 9"),
        ("bound", "first.unused has a bound that is not in its unit: 9ns"),
        ("throw", "it threw something that is no exception"),
        ("abort", "it ends the process (Aborted"),
        ("exit", "it ends the process (status 0)"),
    ],
)
def test_a_faulty_plug_in_is_refused(built, with_all, fault, reason):
    message = refusal("schemes", env=with_all | {"FAULT": fault})
    assert f"the plug-in '{built['faulty']}' cannot be loaded: {reason}" in message


def test_a_file_that_is_no_plug_in_is_refused(built, tmp_path):
    good = built["stride"].read_bytes()
    stamp_end = good.index(b"for headers ") + 60
    (tmp_path / "old.so").write_bytes(re.sub(rb"(for headers ).", rb"\1x", good))
    (tmp_path / "cut.so").write_bytes(good[:stamp_end])
    (tmp_path / "copy.so").write_bytes(good)
    os.mkfifo(tmp_path / "pipe.so")
    for file, reason in {
        "absent.so": "No such file",
        ".": "it is not a file",
        "pipe.so": "it is not a file",
        ROOT / "examples/plugins/stride.cc": "not a library that CMake's secnvm_add_plugin() built",
        secnvm._native.__file__: "not a library that CMake's secnvm_add_plugin() built",
        "old.so": "built against the headers of another secnvm, so build it again",
        "cut.so": "cut.so' cannot be loaded",
        "copy.so": "there is already a statistic called 'stride.repeats'",
        "a:b.so": "has ':' in its path",
        "": "cannot be the name",
    }.items():
        words = ["--plugin", built["stride"], "--plugin", file]
        assert reason in refusal("schemes", *words, cwd=tmp_path)


def test_python_goes_on_unharmed_after_a_refusal(built, tmp_path):
    program = """if True:
        import os, sys, secnvm
        faulty, good = sys.argv[1:]
        def run(**settings):
            small = {"workload.operations": 20, "workload.warmup": 20, "workload.prefill": 0}
            small["counter_cache.size"] = "512B"
            return secnvm.run("thoth", settings=small | settings)["stats"]
        def refused(action):
            try:
                action()
            except secnvm.InputError as error:
                print(error)
        before = run()
        os.environ["FAULT"] = "choice"
        refused(lambda: secnvm.load_plugins([good, faulty]))
        assert run() == before
        secnvm.load_plugins(good)
        secnvm.load_plugins([good, good])
        assert run(**{"stride.degree": 3})["stride.repeats"] == 0
        os.remove(good)
        open(good, "w").close()
        refused(run)
    """
    clash, rebuilt = python(program, built["faulty"], shutil.copy(built["stride"], tmp_path))
    assert "already has a choice called 'lru'" in clash
    assert "has changed or gone since it was loaded" in rebuilt


def test_a_file_blames_its_line_for_a_missing_plug_in(tmp_path):
    (tmp_path / "mine.toml").write_text('base = "thoth"\nplugins = ["gone.so"]\n')
    message = refusal("schemes", "--scheme", tmp_path / "mine.toml")
    assert f"mine.toml, line 2: the plug-in '{tmp_path / 'gone.so'}' cannot be loaded" in message


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_sweep_s_workers_load_them(built, tmp_path, ranks):
    if ranks > 1 and not shutil.which("mpirun"):
        pytest.skip("MPI is not installed")
    shutil.copy(built["append_log"], tmp_path)
    (tmp_path / "grid.toml").write_text(
        'plugins = "append_log.so"\nschemes = "insecure"\nworkloads = "append-log"\n'
        "[set]\ncores = 1\nworkload.operations = 5\nworkload.warmup = 5\n"
        "[vary]\nworkload.record_blocks = [1, 2, 3, 4]\n"
    )
    launcher = [*_mpirun(), "-n", str(ranks)] if ranks > 1 else []
    words = ["sweep", tmp_path / "grid.toml", "--out", tmp_path, "--jobs=1"]
    subprocess.run([*launcher, COMMAND, *words], check=True, capture_output=True, timeout=300)
    with (tmp_path / "results.csv").open() as table:
        rows = [(row["core.flushes"], row["append_log.wraps"]) for row in csv.DictReader(table)]
    assert rows == [(str(5 * (blocks + 1)), "0") for blocks in (1, 2, 3, 4)]


def test_a_failure_s_replay_names_them(built):
    words = ["crash", "--scheme=write-back", "--points=5", *options(STORES | PROBED), "--json"]
    failure = json.loads(command(*words, "--plugin", built["probes"]).stdout)["first_failure"]
    assert f"'--plugin={built['probes']}'" in failure["replay"]


def sst(*words, folder, environment):
    return subprocess.run(
        [*sst_command(1), *words],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def topology(folder, scheme, settings):
    path = folder / "topology.py"
    arguments = f"{scheme!r}, settings={settings!r}, outcome_file='outcome.json'"
    path.write_text(f"from sst.secnvm import add_machine\nadd_machine({arguments})\n")
    return path


@needs_sst
def test_every_rank_of_sst_loads_them(built, with_all):
    words = [f"--plugin={path}" for path in built.values()]
    on_ranks = stats(None, "write-back", STRAINED, *words, "--engine=sst", "--ranks=2")
    assert on_ranks == stats(with_all, "write-back", STRAINED)


@needs_sst
def test_a_topology_file_gives_their_persistence_a_pub(with_all, tmp_path):
    sst(topology(tmp_path, "anubis", STORES | LOGGING), folder=tmp_path, environment=with_all)
    outcome = json.loads((tmp_path / "outcome.json").read_text())
    assert outcome["stats"] == stats(with_all, "anubis", STORES | LOGGING)


@needs_sst
def test_sst_info_lists_what_they_declare(with_all):
    environment = with_all | {"SST_LIB_PATH": str(secnvm.cmake_dir().parent)}
    page = subprocess.check_output(["sst-info", "secnvm.MetadataCache"], env=environment, text=True)
    assert all(name in page for name in ("keep-tree: ", "stride.degree: ", "stride.repeats: "))


@needs_sst
def test_their_state_and_statistics_survive_a_checkpoint(built, with_all, tmp_path):
    settings = STRAINED | {"workload.warmup": 0}
    reference = stats(with_all, "write-back", settings)
    middle = round(reference["time_ns"] / 2)
    words = [f"--checkpoint-sim-period={middle}ns", f"--stop-at={middle + 100}ns"]
    sst(*words, topology(tmp_path, "write-back", settings), folder=tmp_path, environment=with_all)
    [checkpoint] = tmp_path.glob("checkpoint/*/*.sstcpt")

    without = sst("--stop-at=1000s", checkpoint, folder=tmp_path, environment=None)
    assert without.returncode == 2
    assert "that the checkpoint was written with: probes.so:faulty.so" in without.stderr
    assert sst("--stop-at=1000s", checkpoint, folder=tmp_path, environment=with_all).returncode == 0
    assert json.loads((tmp_path / "outcome.json").read_text())["stats"] == reference


@needs_sst
def test_sst_refuses_in_one_line(built, with_all, tmp_path):
    (tmp_path / "mine.toml").write_text(f'plugins = ["{built["stride"]}"]\n')
    own = topology(tmp_path, "mine.toml", STORES)
    clash, gone = with_all | {"FAULT": "choice"}, os.environ | {"SECNVM_PLUGINS": "gone.so"}
    for file, environment, reason in (
        (own, clash, "already has a choice called 'lru'"),
        (own, gone, "'gone.so' cannot be loaded: No such file"),
        (own, None, f"set SECNVM_PLUGINS={built['stride']}"),
        # This one imports the package before sst loads the library.
        (ROOT / "experiments" / "thoth.py", gone, "gone.so' cannot be loaded: No such file"),
    ):
        done = sst(file, folder=tmp_path, environment=environment)
        [message] = done.stderr.splitlines()
        assert done.returncode == 2
        assert reason in message


RING = {"policy.reach": "ring", "policy.tree_write_through": 0}


def test_a_protocol_has_its_own_kind_of_block_and_hears_of_evictions(with_all):
    counted = stats(with_all, "triad", STORES | RING | {"tree_cache.size": "1KiB"} | UNMERGED)
    assert counted["nvm.writes.ring"] == PERSISTS
    # The tree cache has eight places, and the counter cache is never full.
    assert counted["ring.evictions"] == counted["tree_cache.misses"] - 8 > 0


@pytest.mark.parametrize(("skips", "status"), [(False, 0), (True, 1)])
def test_a_protocols_region_and_register_survive_a_crash(with_all, skips, status):
    settings = options(RING | {"ring.fault": "record" * skips, "cores": 1})
    done = command("crash", "--scheme=triad", "--points=40", *settings, env=with_all)
    assert done.returncode == status
    assert ("the ring does not end at its head" in " ".join(done.stdout.split())) == skips


@pytest.mark.parametrize(("fault", "rule"), [("path", "of the Path"), ("room", "footprint()")])
def test_a_protocol_that_breaks_a_rule_is_stopped_and_told_which(with_all, fault, rule):
    settings = options(STORES | RING | {"ring.fault": fault})
    done = command("run", "--scheme=triad", *settings, env=with_all)
    assert done.returncode == 3
    assert rule in done.stderr


def test_a_protocol_is_refused_on_a_tree_without_digests(with_all):
    message = refusal("run", "--scheme=sit-lazy", *options(RING), env=with_all)
    assert "hold no digests" in message


def test_amnt_works_alike_from_outside_the_tree(with_all):
    settings = {"workload": "hashmap", **lengths(30), "page_size": "4KiB"}
    inside = stats(with_all, "amnt", settings | {"amnt.history": 4})
    outside = stats(with_all, "amnt", settings | {"policy.reach": "outside", "outside.history": 4})
    assert outside["outside.moves"] == inside["amnt.moves"] > 0
    assert outside["time_ns"] == inside["time_ns"]
