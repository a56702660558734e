"""What the command says about itself: schemes, the reference, help and the version."""

from importlib import metadata

import pytest

import secnvm
from support import ROOT, command, document


def test_only_schemes_that_persist_their_metadata_promise_recovery():
    contracts = {scheme["name"]: scheme["contract"] for scheme in document("schemes")["schemes"]}

    assert contracts["encrypted"] == contracts["write-back"] == "none"
    assert contracts["anubis"] == contracts["thoth"] == contracts["thoth-wtbc"] == "any-instant"


def test_schemes_shows_policies_contract_and_source():
    [thoth] = [part for part in command("schemes").stdout.split("\n\n") if part[:6] == "thoth "]
    for expected in ("any-instant", "counter_persistence=partial-updates", "section IV"):
        assert expected in thoth


@pytest.mark.parametrize("name", ["schemes", "reference"])
def test_the_api_returns_what_json_prints(name):
    assert getattr(secnvm, name)() == document(name)


def test_the_reference_page_is_current():
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert page == command("reference").stdout, "run `make reference`"


def test_the_command_the_package_and_its_metadata_have_one_version():
    assert command("--version").stdout == f"secnvm {secnvm.__version__}\n"
    assert metadata.version("secnvm") == secnvm.__version__
    assert f"\nversion: {secnvm.__version__}\n" in (ROOT / "CITATION.cff").read_text()


@pytest.mark.parametrize("name", ["run", "compare"])
def test_help_lists_the_workloads(name):
    process = command(name, "--help")
    assert process.returncode == 0
    assert "rbtree" in process.stdout


def test_the_reference_lists_each_commands_options_on_any_terminal(monkeypatch):
    page = command("reference").stdout
    crash = page.partition("- `secnvm crash`: ")[2].partition("\n- ")[0]
    assert "\n  - As above: `--scheme S` (required), " in crash
    assert "\n  - `--anywhere`: " in crash
    assert "\n- `secnvm trace convert`: " in page

    monkeypatch.setenv("COLUMNS", "40")
    assert command("reference").stdout == page
