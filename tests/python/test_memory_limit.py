"""A machine that the computer cannot hold is refused before it is built."""

import os
import resource

import pytest

import secnvm
from secnvm.running import memory_limit
from secnvm.running.plan import make_plan
from support import document, lengths, refusal

TINY = {"workload": "random", **lengths(1), "workload.footprint": "1MiB"}
GIB = 2**30


def options(settings):
    return [f"--set={key}={value}" for key, value in settings.items()]


def within_a_gibibyte():
    resource.setrlimit(resource.RLIMIT_AS, (GIB, GIB))


@pytest.mark.parametrize("command", ["run", "compare", "crash", "attack"])
def test_the_message_names_the_limit_and_the_keys(command):
    large = options({"nvm.channels": 16, "tree_cache.size": "1GiB"})
    message = refusal(command, "--scheme=anubis", *large, preexec_fn=within_a_gibibyte)
    assert "needs at least 3.0 GiB" in message
    assert "`ulimit -v` allows 1.0 GiB; the largest part is tree_cache.size x nvm." in message


def test_a_sweep_is_refused_before_its_first_run(tmp_path, monkeypatch):
    monkeypatch.setattr(memory_limit, "_installed_bytes", lambda: GIB // 16)
    grid = {"schemes": ["anubis"], "set": TINY, "vary": {"llc.size": ["1MiB", "4GiB"]}}
    with pytest.raises(secnvm.InputError, match=r"llc.size=4GiB: .* this computer has 64 MiB"):
        secnvm.sweep(grid, tmp_path / "out")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("0::/job/step", "job/memory.max"),
        ("4:memory:/job/step", "memory/job/memory.limit_in_bytes"),
    ],
)
def test_the_limit_of_an_enclosing_cgroup_counts(tmp_path, monkeypatch, line, name):
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text(f"{GIB // 16}\n")
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / "own").write_text(f"9:cpu:/\n{line}\n")
    monkeypatch.setattr(memory_limit, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory_limit, "_GROUPS", tmp_path)
    monkeypatch.setattr(memory_limit, "_group_limits", memory_limit._group_limits.__wrapped__)
    with pytest.raises(secnvm.InputError, match="cgroup allows 64 MiB"):
        secnvm.run("anubis", settings=TINY | {"llc.size": "4GiB"})


@pytest.mark.parametrize(
    "settings",
    [
        {"cores": 32, "l2.size": "64MiB", "l1.size": "16MiB"},
        {"llc.size": "2GiB", "pub.size": "8GiB"},
        {"nvm.channels": 2, "mac_cache.size": "256MiB"},
        {"metadata_cache.unified": True, "metadata_cache.size": "512MiB", "mac_cache.size": "1GiB"},
        {"nvm.banks": 1024, "nvm.ranks": 64},
    ],
)
def test_the_estimate_is_near_what_the_model_takes(settings):
    def estimated(changes):
        config = make_plan("thoth", "thoth", None, (), changes).config
        return sum(memory_limit.bytes_needed(config).values())

    def measured(changes):
        # In a new interpreter, since a copy of this one would reuse the memory that it has freed.
        result = document("run", "--scheme=thoth", *options(TINY | changes), env=os.environ)
        return result["host"]["peak_bytes"]

    growth = measured(settings) - measured({})
    assert 0.7 < (estimated(settings) - estimated({})) / growth < 1.1
