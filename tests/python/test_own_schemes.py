"""Schemes and machines from users' files and from Python."""

import csv
import json
import shlex
import subprocess

import pytest

import secnvm
from secnvm import InputError, Machine, Scheme
from secnvm.configuration.config import configure
from secnvm.running.sst_engine import sst_command
from support import ROOT, SHORT, SHORT_OPTIONS, command, document, lengths, needs_sst, refusal

EAGER = 'base = "anubis"\n\n[set]\npolicy.reach = "eager"\n'
TINY = {"cores": 1, **lengths(5), "workload.footprint": "64KiB", "pub.size": "4KiB"}


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return write


def test_files_run_as_their_keys_would_under_their_own_names(write):
    machine = write("slow.toml", 'name = "Slow PCM"\n[set]\n"nvm.write_latency" = "1us"')
    scheme = write("mine.toml", EAGER)
    result = document("run", "--scheme", scheme, "--machine", machine, *SHORT_OPTIONS)
    keys = {"policy.reach": "eager", "nvm.write_latency": "1us"}
    spelled_out = secnvm.run("anubis", settings=SHORT | keys)

    assert (result["config"], result["stats"]) == (spelled_out["config"], spelled_out["stats"])
    assert (result["scheme"], result["machine"]) == ("mine", "Slow PCM")
    assert (result["changed_policies"], result["warnings"]) == ({}, [])


def test_an_object_equals_its_file(write):
    made = Scheme("mine", base="anubis", settings={"policy.reach": "EAGER"})
    assert configure(made) == configure(write("mine.toml", EAGER)) != configure("anubis")


def test_the_contract_follows_from_the_policies(write):
    lossy = write("lossy.toml", 'base = "anubis"\n[set]\npolicy.mac_persistence = "write-back"')
    listed = document("schemes", "--scheme", lossy, "--scheme", write("mine.toml", EAGER))
    assert [(each["name"], each["contract"]) for each in listed["schemes"]] == [
        ("lossy", "none"),
        ("mine", "any-instant"),
    ]


def test_the_examples_keep_their_contract_and_miss_no_attack():
    scheme, machine = (ROOT / "examples" / f"my-{kind}.toml" for kind in ("scheme", "machine"))
    crashes = secnvm.crash(scheme, machine=machine, settings=TINY)
    assert (crashes["contract"], crashes["failures"]) == ("any-instant", 0)
    assert crashes["points"] > 5
    attacks = secnvm.attack(scheme, machine=machine, settings=TINY, tries=1)
    assert (attacks["scheme"], attacks["missed"]) == ("half-thoth", 0)


@pytest.mark.parametrize("in_a_file", [True, False])
def test_the_replay_command_repeats_the_failure(write, in_a_file):
    text = 'base = "secpm"\n[set]\npolicy.commit = "data-apart"'
    made = Scheme("torn", base="secpm", settings={"policy.commit": "data-apart"})
    scheme = write("torn one.toml", text) if in_a_file else made
    first = secnvm.crash(scheme, machine=Machine("m", base="secpm"), settings=TINY)["first_failure"]
    again = json.loads(command(*shlex.split(first["replay"])[1:], "--json").stdout)["first_failure"]
    assert (again["instant_ns"], again["reason"]) == (first["instant_ns"], first["reason"])


def test_a_base_is_found_beside_its_file_and_hands_down_its_caveat(write):
    write("parts/small.toml", 'base = "rmcc-quick"\n[set]\ncores = 2\nwpq.entries = 8')
    child = Machine.of(write("parts/child.toml", 'base = "small.toml"\n[set]\ncores = 3'))
    config = configure("insecure", child)
    assert [config[key] for key in ("llc.size", "wpq.entries", "cores")] == ["32KiB", "8", "3"]
    assert "quick scale" in child.preset.caveat


def test_a_sweep_reuses_by_configuration_and_not_by_name(write, tmp_path):
    write("study/mine.toml", EAGER)
    keys = "\n".join(f'"{key}" = "{value}"' for key, value in TINY.items())
    grid = write("study/grid.toml", f'schemes = ["anubis", "mine.toml"]\n[set]\n{keys}')
    assert secnvm.sweep(grid, "out", jobs=1)["ran"] == 2

    renamed = Scheme("renamed", base="study/mine.toml")
    mapping = {"schemes": renamed, "machine": Machine("same"), "set": TINY}
    assert secnvm.sweep(mapping, "out", jobs=1)["ran"] == 0
    table = (tmp_path / "out" / "results.csv").read_text().splitlines()
    assert [row["scheme"] for row in csv.DictReader(table)] == ["renamed"]

    write("study/mine.toml", EAGER + "wpq.entries = 16")
    assert secnvm.sweep(grid, "out", jobs=1)["ran"] == 1


@pytest.mark.long
def test_a_reproduction_draws_it_beside_the_papers_own():
    mine = Scheme("mine", base="secpm-no-cwr")
    scorecard = secnvm.reproduce("secpm", scale="smoke", figures="15", schemes=mine, jobs=1)
    [figure] = scorecard["figures"]
    assert "mine" in {point["at"]["scheme"] for point in figure["points"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('base = "anubus"', "line 1: unknown scheme 'anubus'; did you mean 'anubis'"),
        ('\nbsae = "anubis"', "line 2: unknown name 'bsae'; did you mean 'base'"),
        ('[set]\npolicy.raech = "lazy"', "line 2: unknown key .* did you mean 'policy.reach'"),
        ('[set]\npolicy.reach = "eagre"', "line 2: policy.reach = 'eagre'.*eager"),
        ("[set]\n\nwpq.entries = 0", "line 3: wpq.entries = '0'.* 1 to 4096"),
        ("[set]\nwpq.entries = [1, 2]", "line 2: .*expected one value"),
        ("[set]\nwpq.entries = 1\nWPQ.entries = 2", "line 3: wpq.entries is given twice"),
        ('policy.reach = "eager"', r"line 1: policy.reach is a key, so it belongs in \[set\]"),
        ('[set]\nbase = "anubis"', r"line 2: base must come before \[set\]"),
        ("[set]\nworkload.operations = 1", "line 2: a scheme cannot set workload.operations"),
        ('[set]\nwpq.journal = "j"', "line 2: a scheme cannot set wpq.journal"),
        ('name = " Thoth"', "line 1: 'Thoth' is the name of a built-in scheme"),
        ('name = "thoth*"', r"line 1: name = 'thoth\*'"),
        ("name = 3", "line 1: name = '3': expected text"),
        ("format = 2", "line 1: format = '2': this secnvm reads 1"),
        ('base = "bad.toml"', "line 1: the bases go round in a circle"),
        ('base = "absent.toml"', "line 1: the scheme file 'absent.toml' cannot be read"),
        ("# Nothing yet.", "it is empty"),
        (r'summary = "\u001b[2J"', "line 1: summary = "),
        ("set = 1", "line 1: set must be a table"),
        ("base = anubis", "not valid TOML.*line 1"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(write, text, message):
    with pytest.raises(InputError, match=rf"^bad\.toml[,:] (this is )?{message}"):
        secnvm.run(write("bad.toml", text))


def test_a_file_named_after_a_built_in_needs_a_name(write):
    assert 'name = "my-thoth"' in refusal("run", "--scheme", write("thoth.toml", EAGER))


def test_kinds_do_not_mix():
    with pytest.raises(InputError, match=r"a machine cannot set policy\.reach"):
        Machine("m", settings={"policy.reach": "eager"})
    with pytest.raises(InputError, match="'m' is a machine, and not a scheme"):
        secnvm.run(Machine("m"))


def test_two_different_schemes_cannot_share_a_name():
    twins = [Scheme("mine", base="anubis"), Scheme("Mine", base="thoth")]
    for attempt in (secnvm.compare, lambda schemes: secnvm.sweep({"schemes": schemes}, "out")):
        with pytest.raises(InputError, match="two different schemes are called 'Mine'"):
            attempt(twins)


@pytest.mark.parametrize("function", [secnvm.run, secnvm.compare, secnvm.schemes])
def test_a_senseless_mix_names_the_scheme(write, function):
    with pytest.raises(InputError, match=r"in 'odd' \(odd\.toml.*needs policy\.counters"):
        function(write("odd.toml", '[set]\npolicy.pad = "aes"'))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_like_a_clean_one(write, encoding):
    saved = 'Base = "Anubis"\r\n\r\n[SET]\r\nPolicy.Reach = "Eager"\r\n'.encode(encoding)
    assert configure(write("A.TOML", saved)) == configure(write("b.toml", EAGER))


@needs_sst
def test_a_topology_file_takes_both_forms(write, tmp_path):
    write("mine.toml", EAGER)
    topology = f"""
from sst.secnvm import add_machine
from secnvm import Machine
machine = Machine("small", settings={TINY})
add_machine("mine.toml", machine, outcome_file="outcome.json")
"""
    subprocess.run([*sst_command(1), write("topology.py", topology)], check=True, timeout=120)
    outcome = json.loads((tmp_path / "outcome.json").read_bytes())
    assert outcome["stats"] == secnvm.run("mine.toml", settings=TINY)["stats"]
