"""With no options, `crash` and `attack` make every mechanism fire, or say which did not."""

import shlex

import pytest

import secnvm
from support import ENGINES, SCHEMES, campaign, command, document, lengths


@pytest.mark.parametrize("scheme", campaign(SCHEMES, every=5))
def test_every_mechanism_of_every_scheme_fires(scheme):
    found = secnvm.crash(scheme, at="last", carry_on=0)
    assert found["mechanisms"]
    assert [name for name, fired in found["mechanisms"].items() if not fired] == []


@pytest.mark.parametrize(
    ("scheme", "has", "lacks"),
    [
        ("insecure", "full queue", "overflow of a counter"),
        ("secpm-no-cwr", "eviction of a clean counter block", "merge in the queue"),
        ("secpm", "merge in the queue", "eviction of a dirty counter block"),
        ("anubis", "reuse of a shadow slot", "wrap of the PUB"),
        ("thoth", "wrap of the PUB", "overflow of a tree node"),
        ("sgx", "eviction of a dirty tree node", "overflow of a counter"),
        ("sc64", "overflow of a tree node", "eviction of a clean MAC block"),
        ("scue-star", "bitmap line written to NVM", "reuse of a shadow slot"),
    ],
)
def test_the_mechanisms_follow_from_the_policies(scheme, has, lacks):
    mechanisms = secnvm.run(scheme, settings=lengths(5))["mechanisms"]
    assert has in mechanisms
    assert lacks not in mechanisms


@pytest.mark.parametrize("engine", ENGINES)
def test_a_mechanism_counts_only_if_it_fired_before_a_point_that_was_tried(engine):
    settings = {"cores": 1, "workload.operations": 70}

    def overflow_was_tried(at):
        found = secnvm.crash("secpm", workload="atomic", settings=settings, at=at, engine=engine)
        return found["mechanisms"]["overflow of a counter"], found["verdict"]

    # An append is two commits, and the count's 128th write overflows.
    assert overflow_was_tried(2 * 127) == (False, "passed in part")
    assert overflow_was_tried(2 * 128)[0]


def test_a_pass_that_left_a_mechanism_untried_says_so():
    process = command("crash", "--scheme=thoth", "--as-configured", "--points=5")
    assert process.returncode == 0
    verdict = " ".join(process.stdout.split("Verdict: ")[1].split())
    assert verdict.startswith("passed in part. Never tried: ")
    assert "wrap of the PUB" in verdict
    assert "Strained" not in process.stdout


@pytest.mark.long
def test_sizes_that_the_user_set_are_kept_and_the_others_are_printed(tmp_path):
    machine = tmp_path / "mine.toml"
    machine.write_text('base = "scue"\n[set]\n"l2.size" = "512KiB"\n')  # As its base has it.
    words = ["crash", "--scheme=thoth", f"--machine={machine}", "--set=pub.size=64MiB", "--at=last"]
    found = document(*words)
    config, strained = found["run"]["config"], found["strained"]
    assert (config["pub.size"], config["l2.size"]) == ("64MiB", "512KiB")
    assert not strained.keys() & {"pub.size", "l2.size", "counter_cache.size"}
    assert config["metadata_cache.size"] == strained["metadata_cache.size"] != "256KiB"
    assert not found["mechanisms"]["wrap of the PUB"]
    assert f"metadata_cache.size={strained['metadata_cache.size']}" in command(*words).stdout


def test_a_recoverys_time_is_that_of_the_machine_as_configured():
    strained, configured = (
        secnvm.crash("thoth", at="last", carry_on=0, as_configured=each) for each in (False, True)
    )
    assert strained["strained"]["pub.size"] == "512B"
    assert strained["timed_run"]["config"] == configured["run"]["config"]
    assert strained["slowest_recovery"] == configured["slowest_recovery"]
    # 80% of 64 MiB, in blocks of 128 bytes.
    assert configured["slowest_recovery"]["reads"]["pub"] == pytest.approx(0.8 * 2**19, abs=2)


@pytest.mark.long
@pytest.mark.parametrize(
    ("scheme", "key", "choice"),
    [
        ("thoth", "policy.mac_persistence", "write-back"),
        ("thoth", "policy.counter_persistence", "write-back"),
        ("anubis", "policy.mac_persistence", "write-back"),
        ("anubis", "policy.counter_persistence", "write-back"),
        ("anubis", "policy.recovery_aid", "none"),
        ("anubis", "policy.commit", "data-apart"),
        ("thoth", "policy.commit", "data-apart"),
        ("osiris", "policy.commit", "data-apart"),
        ("plp-o3", "policy.commit", "root-unordered"),
        ("plp-sp", "policy.reach", "lazy"),
        ("sit-plp", "policy.tree_write_through", "2"),
        ("scue", "policy.reach", "lazy"),
    ],
)
def test_each_choice_that_voids_a_contract_fails_with_no_options(scheme, key, choice):
    found = secnvm.crash(scheme, settings={key: choice})
    assert (found["contract"], found["verdict"]) == ("none", "failed")
    again = command(*shlex.split(found["first_failure"]["replay"])[1:])
    assert again.returncode == 1
    assert f"First failure, at point {found['first_failure']['point']}," in again.stdout


@pytest.mark.long
def test_a_program_that_never_flushes_is_made_to_write():
    assert secnvm.crash("write-back", workload="pagerank", points=40)["failures"] > 0
    assert secnvm.attack("insecure", workload="pagerank", tries=1)["missed"] > 0


@pytest.mark.parametrize("name", ["crash", "attack"])
def test_a_run_that_tested_nothing_is_no_pass(name):
    process = command(name, "--scheme=insecure", "--workload=pagerank", "--as-configured")
    assert process.returncode == 1
    assert "Verdict: nothing tested." in process.stdout


@pytest.mark.parametrize("seed", campaign(range(1, 11), every=5))
def test_a_scheme_without_freshness_falls_to_a_replay_on_every_seed(seed):
    scheme, changes = [("sgx", {}), ("anubis", {"policy.recovery_aid": "none"})][seed % 2]
    settings = changes | {"policy.tree": "none", "seed": seed, "workload.operations": 20}
    rows = secnvm.attack(scheme, settings=settings, tries=1)["attacks"]
    aimed = {row["when"]: row["missed"] for row in rows if row["kind"] == "replay-tuple"}
    assert aimed == {"running": 1, "off": 1}


@pytest.mark.parametrize("scheme", ["write-back", "sit-lazy", "morphable"])
def test_a_scheme_without_a_contract_is_attacked_after_an_orderly_shutdown(scheme):
    found = secnvm.attack(scheme, settings={"workload.operations": 20}, tries=1)
    off = [row for row in found["attacks"] if row["when"] == "off"]
    assert found["run"]["stats"]["metadata_cache.dirty_at_end"] == 0
    assert {row["target"] for row in off if row["detected"]} == {"data", "mac", "counter", "tree"}
    assert (found["missed"], found["failures"]) == (0, 0)
