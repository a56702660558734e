"""Pictures and reports say when their runs differ in guarantees or in length."""

import pytest

import secnvm
from pictured import collisions, drawn, note_of, row, table
from secnvm.pictures.findings import cautions
from secnvm.pictures.source import read_grid
from support import SCHEMES, SHORT


def promising(protection="freshness", contract="any-instant", spare_pins=False):
    promised = {"protection": protection, "contract": contract, "spare_pins": spare_pins}
    return {f"guarantees.{name}": value for name, value in promised.items()}


def test_like_schemes_share_one_sentence():
    rows = [row(scheme, "btree", 1) | promising() for scheme in ("anubis", "thoth")]
    note = note_of(drawn(table(rows), "speedup"))
    assert note == "Encryption, MACs and a tree; recovers at any instant."


def test_unlike_schemes_are_named_by_class_in_pictures_and_report(tmp_path):
    rows = [
        row("<b>mine", "btree", 1) | promising("integrity", "none", True),
        *(row(scheme, "btree", 2) | promising() for scheme in ("anubis", "thoth")),
    ]
    assert note_of(drawn(table(rows), "writes-by-kind")).endswith(
        "not like for like. anubis, thoth: Encryption, MACs and a tree; recovers at any instant. "
        "<b>mine: Encryption and MACs; does not recover; needs spare pins."
    )
    secnvm.plot(table(rows), tmp_path, formats="svg")
    report = (tmp_path / "report.html").read_text()
    cells = ["&lt;b&gt;mine", "does not recover", "confidentiality, integrity", "needed"]
    assert "</td><td>".join(cells) in report
    assert "<b>" not in report


def test_a_varied_policy_changes_the_guarantees_along_a_line():
    rows = [
        row("sgx", "btree", 1, **{"policy.tree": tree}) | promising(protection)
        for tree, protection in (("sit", "freshness"), ("none", "integrity"))
    ]
    source = table(rows, ["policy.tree"])
    line = note_of(drawn(source, "time-against-policy.tree", None))
    assert "sgx at policy.tree=none: Encryption and MACs;" in line
    assert "a tree" not in note_of(drawn(source, "time", None, {"policy.tree": "none"}))


@pytest.mark.long
def test_the_note_fits_with_every_scheme():
    comparison = secnvm.compare(SCHEMES, settings=SHORT | {"cores": 1, "workload.operations": 2})
    assert collisions(drawn(comparison, "speedup")) == []
    assert not any("lengths" in each for each in cautions(read_grid(comparison)))


@pytest.mark.parametrize("other", [("thoth", 1), ("anubis", 2)], ids=["ratio", "mean"])
def test_runs_of_unlike_lengths_are_pointed_out(other):
    runs = [
        secnvm.run(scheme, settings=SHORT | {"seed": seed, "workload.operations": operations})
        for (scheme, seed), operations in ((("anubis", 1), 5), (other, 10))
    ]
    source = {"format": 1, "version": "", "warnings": [], "runs": runs}
    assert cautions(read_grid(source))[0].endswith("workload.operations is 5 or 10")
    assert "unlike lengths" in note_of(drawn(source, "speedup"))


def test_a_length_that_comes_with_the_scheme_shows_in_its_accesses():
    def accessing(scheme, loads):
        return row(scheme, "btree", 1) | {"core.loads": loads, "core.stores": 500}

    [caution] = cautions(read_grid(table([accessing("anubis", 500), accessing("mine", 1500)])))
    assert caution.endswith("anubis has 1,000 loads and stores, and mine has 2,000")
    assert cautions(read_grid(table([accessing("anubis", 500), accessing("mine", 510)]))) == []


def test_a_length_that_is_varied_is_an_axis_and_merges_nothing():
    rows = [
        row(scheme, "btree", 1, **{"workload.operations": length}) | {"core.loads": length}
        for scheme in ("anubis", "thoth")
        for length in (10, 100)
    ]
    assert cautions(read_grid(table(rows, ["workload.operations"]))) == []
