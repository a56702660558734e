"""A warm-up is paid for once, and what is stored of it can never change a result."""

import os
import shutil
import subprocess
import sys

import pytest

import secnvm
from secnvm.warming import places
from support import COMMAND, SMALL_MACHINE, as_options, refusal

RUN = SMALL_MACHINE | {"cores": 2, "workload.warmup": 3000, "workload.operations": 40}
RUN |= {"workload.prefill": "64KiB"}
OPTIONS = as_options(RUN)


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv(places.FOLDER, str(tmp_path / "cache"))
    return tmp_path / "cache" / "warm-states"


def stats(scheme="thoth", **changes):
    result = secnvm.run(
        scheme, settings=RUN | {k.replace("__", "."): v for k, v in changes.items()}
    )
    assert result["failure"] is None
    return result["stats"]


def entries(store, kind=""):
    return {folder.name: folder.stat().st_ino for folder in store.glob(f"{kind}*-*")}


def test_a_stored_warm_up_gives_the_statistics_of_a_fresh_one(store):
    fresh, stored = stats(), entries(store)
    assert (stats(), entries(store)) == (fresh, stored)
    assert store.stat().st_mode & 0o077 == 0


@pytest.mark.long
def test_so_does_one_that_goes_on_from_a_shorter_one(store):
    stats(workload__warmup=2048, workload__operations="auto", placements=1)
    assert entries(store, "walk")
    continued = stats()
    shutil.rmtree(store)
    assert stats() == continued


def test_schemes_share_the_front_ends_pass(store):
    stats("anubis")
    shared = entries(store, "stream") | entries(store, "front-end")
    second = stats("thoth")
    assert entries(store, "stream") | entries(store, "front-end") == shared
    shutil.rmtree(store)
    assert stats("thoth") == second


@pytest.mark.parametrize(
    ("change", "states"),
    [
        ({"nvm__write_latency": "1us"}, 1),
        ({"hash__latency": "10ns", "core__issue_width": 2, "nvm__banks": 4}, 1),
        ({"aes__energy": "1nJ", "sram__leakage": "1W", "nvm__endurance": 1000}, 1),
        ({"wpq__entries": 32}, 2),  # It sizes the combining buffer.
        ({"mac_cache__ways": 2}, 2),
        ({"seed": 2}, 2),
    ],
)
def test_runs_that_differ_only_in_timing_share_a_state(store, change, states):
    assert stats() != stats(**change)
    assert len(entries(store, "start")) == states


@pytest.mark.parametrize("damage", ["flip", "cut", "delete"])
def test_what_is_damaged_is_made_again(store, damage):
    expected = stats()
    [start] = store.glob("start-*")
    for name in ("nvm.0", "caches.0", "manifest.json"):
        for file in (start / name, next(store.glob("stream-*/requests"))):
            content = bytearray(file.read_bytes() or b"0")
            content[len(content) // 2] ^= 1
            file.write_bytes(content if damage == "flip" else content[:-1])
            if damage == "delete":
                file.unlink()
        assert stats() == expected


def test_a_trace_that_has_changed_is_warmed_again(tmp_path):
    def reads(first):
        (tmp_path / "t").write_text(f"R {first}\n" * 30_000 + "R 0x1000\n")
        settings = {"trace.warmup": 30_000}
        return secnvm.run("thoth", traces=tmp_path / "t", settings=settings)["stats"][
            "requests.reads"
        ]

    assert (reads("0x1000"), reads("0x2000")) == (0, 1)


def test_the_store_keeps_to_its_size_and_to_its_own_files(store, monkeypatch):
    def stored_bytes():
        return sum(file.stat().st_size for file in store.glob("*-*/*"))

    stats()
    one = stored_bytes()
    (store / "notes").mkdir()
    monkeypatch.setenv(places.SIZE, f"{2 * one}B")
    for seed in range(2, 6):
        stats(seed=seed)
    assert one / 2 < stored_bytes() <= 2 * one
    monkeypatch.setenv(places.SIZE, "0B")
    stats(seed=6)
    assert sorted(path.name for path in store.iterdir()) == ["notes", "turns"]


def test_a_brief_warm_up_is_not_stored(store):
    stats(workload__warmup=20, workload__prefill=0)
    assert not store.exists()


def test_processes_that_start_together_agree(store):
    command = [COMMAND, "run", "--scheme=thoth", *OPTIONS]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    outputs = {process.communicate()[0] for process in processes}
    assert ([process.returncode for process in processes], len(outputs)) == ([0] * 3, 1)
    assert (len(entries(store, "start")), entries(store, "draft")) == (1, {})


def test_a_process_that_is_suspended_is_not_waited_for(store, monkeypatch):
    stats(seed=2)
    hold = "import fcntl, sys; fcntl.lockf(f := open(sys.argv[1], 'w'), fcntl.LOCK_EX)"
    hold += "; print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", hold, store / "turns"], **pipes) as holder:
        holder.stdout.readline()
        monkeypatch.setattr("secnvm.warming.store.PATIENCE_SECONDS", 0.05)
        stats()
        holder.communicate(b"\n")
    assert len(entries(store, "start")) == 2


def test_a_higher_cap_goes_on_from_the_lower(store):
    def capped(cap):
        return stats(workload__warmup="auto", warmup__max_operations=cap, pub__size="1MiB")

    capped(4096)
    for folder in store.glob("stream-*"):
        shutil.rmtree(folder)
    continued = capped(8192)
    assert len(entries(store, "stream")) == 4  # 5120, 6144, 7168 and 8192.
    shutil.rmtree(store)
    assert capped(8192) == continued


def test_a_store_that_cannot_be_written_is_refused(tmp_path):
    (tmp_path / "cache").touch()
    assert "SECNVM_CACHE chooses" in refusal("run", "--scheme=thoth", *OPTIONS)


def test_a_size_that_is_none_is_refused():
    environment = os.environ | {places.SIZE: "large"}
    assert "expected a size" in refusal("run", "--scheme=thoth", *OPTIONS, env=environment)


def test_a_home_that_cannot_be_written_is_no_obstacle(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.delenv(places.FOLDER)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    stats()
    assert len(list(tmp_path.glob("secnvm-warm-states-*/start-*"))) == 1
