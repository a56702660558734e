"""What a recording holds, against counts and bytes that are known in some other way."""

import os
import subprocess

import pytest

import secnvm
from recorded import (
    EXAMPLES,
    PROGRAMS,
    after_stores,
    listing,
    mapping_of,
    needs_examples,
    needs_recorder,
)
from support import command, document

pytestmark = needs_recorder

ROUND = {"instructions": 14, "loads": 4, "stores": 5, "flushes": 4, "fences": 2}
COUNTER = {"LD_PRELOAD": str(PROGRAMS / "libpmem_counter.so"), "PMEM_IS_PMEM_FORCE": "1"}


def counts(recorded):
    return {name: recorded[name] for name in ROUND}


def rounds(number):
    return {name: count * number for name, count in ROUND.items()}


def new_pool(example, path):
    """Creating one takes an msync, whose flushes no count of libpmem's calls could tell."""
    program = [EXAMPLES / example, path, "1", "1"]
    subprocess.run(program, env=os.environ | COUNTER, check=True, capture_output=True)
    return path


def test_each_thread_has_the_counts_of_its_loop(tmp_path):
    out = tmp_path / "t"
    recorded = secnvm.record(PROGRAMS / "known_counts", out=out, region=True)
    assert recorded["traces"] == [str(out), f"{out}.1", f"{out}.2"]
    assert [counts(thread) for thread in recorded["threads"]] == [rounds(100)] * 3
    assert document("trace", "info", out)["branches"] == 100
    stats = secnvm.run("thoth", traces=recorded["traces"])["stats"]
    assert {name: stats.get(f"core.{name}", stats["instructions"]) for name in ROUND} == rounds(300)


def test_skip_and_limit_count_the_instructions_of_all_threads(tmp_path):
    options = {"region": True, "skip": 14 * 170, "limit": 14 * 50}
    recorded = secnvm.record(PROGRAMS / "known_counts", out=tmp_path / "t", **options)
    assert [thread["thread"] for thread in recorded["threads"]] == [1, 2]
    assert [counts(thread) for thread in recorded["threads"]] == [rounds(30), rounds(20)]
    assert (recorded["reached_limit"], recorded["exit_status"]) == (True, 0)


def test_the_marks_of_the_header_count_once(tmp_path):
    recorded = secnvm.record(PROGRAMS / "append_log", out=tmp_path / "t")
    # For each of 1,000 records: its two lines and a fence, then the length and a fence.
    assert (recorded["flushes"], recorded["fences"]) == (3000, 2000)


def test_every_kind_of_store_and_flush_has_its_bytes_and_address(tmp_path):
    file = tmp_path / "file"
    recorded = secnvm.record([PROGRAMS / "every_store", file], out=tmp_path / "t")
    assert recorded["exit_status"] == 0
    records, contents = listing(tmp_path / "t"), file.read_bytes()
    assert after_stores(records, bytes(len(contents))) == contents
    first = mapping_of(records, len(contents))
    flushed = [at - first for word, at, _ in records if word == "flush"]
    assert flushed[:10] == list(range(0, 640, 64))


@needs_examples
def test_the_stores_of_libpmemobj_reproduce_its_pool(tmp_path):
    pool = tmp_path / "pool"
    program = [EXAMPLES / "ctree", pool, "1", "50"]
    subprocess.run(program, env=os.environ | COUNTER, check=True, capture_output=True)
    before = pool.read_bytes()
    secnvm.record([*program[:-1], "120"], out=tmp_path / "t")
    assert before != pool.read_bytes()
    assert after_stores(listing(tmp_path / "t"), before) == pool.read_bytes()


@needs_examples
@pytest.mark.parametrize("example", ["hashmap", "ctree"])
def test_flushes_and_fences_match_the_calls_of_a_native_run(tmp_path, example):
    native = [EXAMPLES / example, new_pool(example, tmp_path / "native"), "1"]
    counted = subprocess.run(native, env=os.environ | COUNTER, check=True, capture_output=True)
    program = [EXAMPLES / example, new_pool(example, tmp_path / "pool"), "1"]
    recorded = secnvm.record(program, out=tmp_path / "t")
    assert recorded["transactions"] == 200
    assert [recorded["flushes"], recorded["fences"]] == list(map(int, counted.stderr.split()))


@needs_examples
def test_threads_match_the_calls_that_they_made(tmp_path, monkeypatch, capfd):
    # How threads meet changes what they flush, so here the calls are counted in the same run.
    monkeypatch.setenv("LD_PRELOAD", COUNTER["LD_PRELOAD"])
    program = [EXAMPLES / "hashmap", new_pool("hashmap", tmp_path / "pool")]
    recorded = secnvm.record(program, out=tmp_path / "t")
    assert len(recorded["traces"]) == 4
    assert f"{recorded['flushes']} {recorded['fences']}\n" == capfd.readouterr().err


@pytest.mark.long
@needs_examples
@pytest.mark.parametrize("example", ["hashmap", "ctree"])
def test_an_example_is_compared_and_every_sampled_point_recovers(tmp_path, example):
    program = [EXAMPLES / example, tmp_path / "pool", "3", "12"]
    recorded = secnvm.record(program, out=tmp_path / "t", region=True)
    assert (recorded["exit_status"], recorded["warnings"]) == (0, [])
    traces, stacks = recorded["traces"], set()
    for trace in traces:
        records = listing(trace)
        assert {word for word, _, _ in records} >= {"persistent", "store", "on_stack"}
        stacks |= {at for word, at, _ in records if word == "stack"}
    assert len(stacks) == 3

    for run in secnvm.compare(["anubis", "thoth"], traces=traces)["runs"]:
        assert run["failure"] is None
        assert run["stats"]["core.fences"] == recorded["fences"]
        assert run["stats"]["requests.writes"] > 3 * 12
        crashed = secnvm.crash(run["scheme"], traces=traces, points=40, carry_on=1)
        assert (crashed["points"], crashed["failures"]) == (40, 0)


@needs_examples
def test_a_mapping_without_a_flush_gets_a_warning(tmp_path):
    program = [EXAMPLES / "hashmap", tmp_path / "pool", "1", "1"]
    environment = os.environ | {"PMEM_NO_FLUSH": "1"}
    done = command("record", "--out", tmp_path / "t", "--", *program, env=environment)
    assert done.returncode == 0
    assert "PMEM_NO_FLUSH=1 in the environment" in done.stderr
