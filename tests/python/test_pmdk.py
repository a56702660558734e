"""PMDK's example maps, built from the installed package and recorded."""

import gzip
import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

import secnvm
from recorded import PROGRAMS, needs_pmdk
from secnvm.checks.straining import _candidates
from secnvm.programs import pmdk_build
from secnvm.programs.pmdk import works_of
from secnvm.programs.pmdk_recording import driver, filled, recordings
from secnvm.running.execution import own_lengths
from secnvm.running.plan import make_plan
from secnvm.warming.places import lasting_store
from support import campaign

SHORT = {"workload.operations": 30, "workload.warmup": 7, "workload.prefill": "24KiB", "cores": 2}
SHORT |= {"pub.size": "16KiB"}
NATIVE = {
    "PMEM_IS_PMEM_FORCE": "1",
    "PMEM_WC_WORKAROUND": "0",
    "LD_PRELOAD": str(PROGRAMS / "libpmem_counter.so"),
}

pytestmark = needs_pmdk


def run(scheme="insecure", **changes):
    return secnvm.run(scheme, workload="pmdk-btree", settings=SHORT | changes)


def stored():
    with lasting_store() as store:
        return {path.name: path.stat().st_ino for path in store.root.glob("recording-*")}


@pytest.mark.parametrize("kind", campaign(["btree", "ctree", "rbtree", "hashmap"], every=4))
def test_flushes_and_fences_equal_a_native_runs(kind, tmp_path):
    work = pmdk_build.Work(1, 512, 100, 60, 250_000, -1)

    def native(transactions):
        with lasting_store() as store, ExitStack() as stack:
            its = work._replace(transactions=transactions)
            command = filled(driver(store, kind, stack), its, tmp_path)
            done = subprocess.run(command, env=NATIVE, capture_output=True, check=True)
        return map(int, done.stderr.split())

    # A run of no transactions opens and closes the pool, which is not recorded.
    flushes, fences = (all_ - rest for all_, rest in zip(native(60), native(0), strict=True))
    with recordings(kind, [work], "") as [trace]:
        counts = secnvm.trace_info(trace)
    assert (counts["flushes"], counts["fences"], counts["transactions"]) == (flushes, fences, 60)
    assert fences > 2 * 60


def test_lengths_are_exact_and_a_recording_serves_again():
    result = run()
    stats = result["stats"]
    assert (result["workload"], result["traces"]) == ("pmdk-btree", [])
    assert (stats["transactions.count"], result["warmup"]["operations"]) == (2 * 30, 7)
    assert result["per_core"][0]["instructions"] != result["per_core"][1]["instructions"]
    assert not {"workload.prefill", "workload.warmup"} & set(result["unread_keys"])
    before = stored()
    # The first 7 and the last 30 are the whole recording.
    whole = run(**{"workload.operations": 37, "workload.warmup": 0})["stats"]
    assert whole["transactions.count"] == 2 * 37
    assert secnvm.run("insecure", settings=result["config"])["stats"] == stats
    assert run("thoth", cores=1)["stats"]["transactions.count"] == 30
    assert stored() == before


@pytest.mark.long
def test_another_store_and_environment_give_the_same_numbers(tmp_path, monkeypatch):
    first = run("anubis", cores=1)["stats"]
    monkeypatch.setenv("SECNVM_CACHE", str(tmp_path / ("long" * 30)))
    monkeypatch.setenv("PMEM_NO_FLUSH", "1")
    assert run("anubis", cores=1)["stats"] == first


def test_the_keys_become_each_cores_work():
    def works(**settings):
        chosen = {f"workload.{key}": value for key, value in settings.items()}
        return works_of(make_plan("thoth", "thoth", "pmdk-ctree", (), SHORT | chosen).config)

    first, second = works(transaction_size="1KiB", prefill="25%", footprint="1MiB")
    assert first[1:] == second[1:] == (1024, (1 << 18) // (1024 + 64), 37, 250_000, -1)
    assert first.seed != second.seed
    assert works(prefill="auto")[0].items == (16 << 20) // (128 + 64)
    assert works(prefill=0, update_share="10%")[0][2:] == (0, 37, 100_000, 200_000)


def test_open_lengths_are_the_same_for_every_scheme_and_keep_to_a_cap():
    def lengths(scheme, settings):
        found = own_lengths(make_plan(scheme, "thoth", "pmdk-ctree", (), settings), "")
        return [int(found[key]) for key in ("workload.warmup", "workload.operations", "placements")]

    # 24 MiB of caches, at 384 bytes for each transaction of four cores.
    assert lengths("anubis", {}) == lengths("thoth", {}) == [(24 << 20) // 384 // 4, 2000, 1]
    assert lengths("thoth", {"warmup.max_operations": 4200})[0] == 4096


def test_it_is_swept_beside_its_stand_in_and_crashed(tmp_path):
    grid = {"schemes": ["anubis"], "workloads": ["btree", "pmdk-btree"], "set": SHORT}
    stand_in, real = secnvm.sweep(grid, tmp_path, jobs=1)["data"]
    assert (real["workload"], real["transactions.count"]) == ("pmdk-btree", 60)
    assert real["instructions"] == run()["stats"]["instructions"] != stand_in["instructions"]
    assert secnvm.sweep(grid, tmp_path, jobs=1)["ran"] == 0
    options = {"points": 5, "as_configured": True, "carry_on": 0}
    crashed = secnvm.crash("thoth", workload="pmdk-btree", settings=SHORT, **options)
    assert (crashed["points"], crashed["failures"]) == (5, 0)


def test_a_strained_machine_runs_few_enough_transactions_to_crash_at_every_point():
    plan = make_plan("thoth", "thoth", "pmdk-btree", (), None)
    assert {each["workload.operations"] for each in _candidates(plan, set())} == {"2", "8"}


def test_sources_may_be_compressed_and_a_change_is_noticed(tmp_path, monkeypatch):
    folder = tmp_path / "tree_map"
    shutil.copytree(pmdk_build.examples_folder() / "tree_map", folder)
    monkeypatch.setenv(pmdk_build.EXAMPLES, str(tmp_path))
    (folder / "btree_map.c.gz").write_bytes(gzip.compress(b"#error not a map\n"))
    with pytest.raises(secnvm.InputError, match=r"cannot be built: .*#error not a map"):
        run()


@pytest.mark.parametrize(
    ("kept", "advice", "piece"),
    [
        ("cc", "Install valgrind", "Valgrind"),
        ("valgrind", "install gcc", "a C compiler"),
        ("cc valgrind", "install libpmemobj-dev", "PMDK's example maps"),
    ],
)
def test_what_is_missing_is_named_with_its_package(tmp_path, monkeypatch, kept, advice, piece):
    for name in kept.split():
        (tmp_path / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(pmdk_build.EXAMPLES, os.devnull)
    with pytest.raises(secnvm.InputError, match=advice):
        secnvm.compare("thoth", workloads="pmdk")
    assert piece in {each["name"] for each in secnvm.doctor()["pieces"] if not each["found"]}


def test_a_recording_that_cannot_fit_is_refused_before_it_starts():
    with pytest.raises(secnvm.InputError, match=r"lower workload\.warmup or workload\.operations"):
        run(**{"workload.operations": 10**12})
