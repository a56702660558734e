"""A key that the user set and that nothing read gets a warning, and no other key does."""

from random import Random

import pytest

import secnvm
from secnvm.configuration.presets import WORKLOAD_SUITES, workload_names
from secnvm.graph import OWN_DEVICES
from support import ENGINES, SCHEMES, SHORT, SHORT_OPTIONS, campaign, command, document, needs_sst
from test_random_machines import KEYS, MACHINES, SMALL, contract, random_value

NO_EFFECT = "nothing that ran reads these keys, so they had no effect: "
PUB = {"pub.size": "1MiB"}


def warned(result):
    """The keys that its warning names."""
    lists = [each.removeprefix(NO_EFFECT) for each in result["warnings"] if NO_EFFECT in each]
    return [key for keys in lists for key in keys.split(", ")]


@pytest.fixture
def trace(tmp_path):
    path = tmp_path / "trace.txt"
    path.write_text("".join(f"W {at:#x}\nF {at:#x}\nS\n" for at in range(0, 1 << 20, 1 << 15)))
    return path


@pytest.mark.parametrize("engine", ENGINES)
def test_the_command_warns_and_succeeds(engine):
    words = ["run", "--scheme=scue", "--machine=scue", f"--engine={engine}", *SHORT_OPTIONS]
    words += ["--set=counter_cache.size=64KiB", "--set=metadata_cache.size=64KiB"]
    assert warned(document(*words)) == ["counter_cache.size"]
    process = command(*words)
    assert process.returncode == 0
    assert f"warning: {NO_EFFECT}counter_cache.size" in " ".join(process.stderr.split())


@pytest.mark.parametrize(
    ("key", "value", "deaf", "hearing"),
    [
        ("hash.latency", "80cycles", "insecure", "anubis"),
        ("hash.latency", "80cycles", "encrypted", "write-back"),
        ("aes.latency", "80cycles", "insecure", "encrypted"),
        ("counter_cache.size", "4KiB", "insecure", "encrypted"),
        ("metadata_cache.latency", "9cycles", "insecure", "encrypted"),
        ("tree_cache.ways", 2, "encrypted", "anubis"),
        ("mac_cache.size", "4KiB", "anubis-ecc", "anubis"),
        ("pub.size", "1MiB", "anubis", "thoth"),
        ("bitmap.adr_lines", 2, "scue-agit", "scue-star"),
    ],
)
def test_a_key_is_unread_only_in_a_scheme_without_its_part(key, value, deaf, hearing):
    settings = SHORT | {key: value}
    assert warned(secnvm.run(deaf, settings=settings)) == [key]
    assert warned(secnvm.run(hearing, settings=settings)) == []


def test_the_keys_of_the_other_device_are_unread():
    settings = SHORT | {"ddr4.ranks": 2}
    assert warned(secnvm.run("insecure", settings=settings)) == ["ddr4.ranks"]
    assert warned(secnvm.run("insecure", settings=settings | {"nvm.timing": "ddr4"})) == []


def test_a_trace_reads_no_key_of_a_workload(trace):
    assert warned(secnvm.run("thoth", traces=trace, settings=SHORT)) == sorted(
        SHORT.keys() - {"warmup.mode"}
    )


def test_the_graph_builder_reads_keys_too():
    settings = SHORT | {"interconnect.latency": "9ns", "nvm.timing": "builtin"}
    assert warned(secnvm.run("insecure", settings=settings)) == []


def test_the_timeline_reads_its_keys_only_if_there_is_one(tmp_path):
    settings = SHORT | {"timeline.length": "1us"}
    assert warned(secnvm.run("insecure", settings=settings)) == ["timeline.length"]
    assert warned(secnvm.run("insecure", settings=settings, timeline=tmp_path / "t.json")) == []


def test_a_whole_config_handed_back_is_no_choice_of_keys():
    config = secnvm.run("anubis", settings=SHORT)["config"]
    assert warned(secnvm.run("anubis", settings=config)) == []


def test_a_comparison_warns_once_and_only_if_no_run_reads_the_key():
    for schemes, expected in ((["anubis", "thoth"], []), (["insecure", "anubis"], ["pub.size"])):
        comparison = secnvm.compare(schemes, settings=SHORT | PUB)
        assert warned(comparison) == expected
        assert [warned(run) for run in comparison["runs"]] == [[], []]


def test_a_sweep_warns_only_if_no_run_reads_the_key_even_from_its_store(tmp_path):
    grid = {"set": SHORT | PUB, "vary": {"memo.epoch": [100, 200]}}
    both = secnvm.sweep(grid | {"schemes": ["anubis", "thoth"]}, tmp_path, jobs=1)
    assert warned(both) == ["memo.epoch"]
    assert [warned(row) for row in both["data"]] == [[]] * 4
    one = secnvm.sweep(grid | {"schemes": ["anubis"]}, tmp_path, jobs=1)
    assert (one["ran"], warned(one)) == (0, ["memo.epoch", "pub.size"])


@pytest.mark.parametrize(
    ("timing", "engine", "idle"),
    [
        ("ddr4", "embedded", ["nvm.read_latency", "pub.size"]),
        pytest.param("simplemem", "sst", ["pub.size"], marks=needs_sst),
    ],
)
def test_a_crash_counts_what_recovery_reads_and_not_its_own_default(trace, timing, engine, idle):
    settings = PUB | {"nvm.timing": timing, "nvm.read_latency": "100ns"}
    options = {"engine": engine, "at": "last", "as_configured": True}
    assert warned(secnvm.crash("anubis", traces=trace, settings=settings, **options)) == idle


def test_an_attack_counts_what_its_audits_read():
    # An audit reads enough blocks to empty the largest cache, in use or not.
    settings = SMALL | {"mac_cache.size": "4KiB"}
    result = secnvm.attack("anubis-ecc", settings=settings, tries=1)
    assert "mac_cache.size" in result["run"]["unread_keys"]
    assert "mac_cache.size" not in warned(result)
    assert "pub.size" in warned(result)


@pytest.mark.parametrize("seed", campaign(range(len(SCHEMES)), every=7))
def test_changing_unread_keys_changes_no_statistic(seed, trace):
    random, scheme = Random(seed), SCHEMES[seed]
    machine = random.choice(MACHINES)
    settings = SMALL | {"nvm.timing": random.choice(list(OWN_DEVICES))}
    if seed % 4 == 0:
        settings |= {"trace.files": trace, "cores": 1}
    else:
        settings["workload"] = random.choice(sorted({*workload_names()} - {*WORKLOAD_SUITES}))
    if not contract(scheme, machine, settings):
        settings["wpq.metadata_entries"] = 0  # SCUE's few are not enough for every scheme.
    before = secnvm.run(scheme, machine=machine, settings=settings)

    changes = {}
    for key in (key for key in before["unread_keys"] if key in KEYS):
        tried = changes | {key: random_value(random, key)}
        if contract(scheme, machine, settings | tried):
            changes = tried
    after = secnvm.run(scheme, machine=machine, settings=settings | changes)
    assert sum(after["config"][key] != before["config"][key] for key in changes) > 10
    assert after["stats"] == before["stats"]
    assert set(changes) <= set(warned(after))
