"""What each mix of policies promises, against what its paper says."""

import re
import subprocess

import pytest

import secnvm
from secnvm.configuration.config import configure
from secnvm.configuration.definitions import Scheme
from secnvm.configuration.guarantees import CONTRACTS, Guarantees, guarantees_of
from support import ROOT, SCHEMES, SHORT_OPTIONS, document

PLUGIN = """
#include "policies/mac/data_mac.h"
namespace secnvm {
namespace {
const Flag on_pins{policy_section, "movable.on_pins", "false", "Beside the data."};
struct Movable final : DataMac {
  explicit Movable(const Settings& settings) : DataMac(settings), beside(on_pins(settings)) {}
  bool co_located() const override { return beside; }
  Mac compute(const Block& data, BlockNumber, uint64_t) const override {
    return Mac(data.size() / macs_per_block);
  }
  Time latency() const override { return {}; }
  Time ready(const PadInputs& inputs) const override { return inputs.counter; }
  bool beside;
};
const bool registered = mac_axis.add<Movable>("movable", "A MAC that a key places.");
}
}
"""
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(movable CXX)
find_package(secnvm REQUIRED)
secnvm_add_plugin(movable movable.cc)
"""


def promised(scheme, **policies):
    settings = {f"policy.{axis}": choice for axis, choice in policies.items()}
    return guarantees_of(configure(Scheme.of(scheme), settings=settings))


def test_the_classes_of_the_named_schemes():
    classes = {}
    for scheme in SCHEMES:
        classes.setdefault(promised(scheme), set()).add(scheme)
    assert classes[Guarantees("nothing", "any-instant", False)] == {"insecure"}
    assert classes[Guarantees("confidentiality", "any-instant", False)] >= {
        "secpm",
        "secpm-no-cwr",
        "xts",
    }
    assert classes[Guarantees("integrity", "any-instant", True)] == {"xts-mac"}
    assert classes[Guarantees("freshness", "any-instant", False)] >= {
        "anubis",
        "thoth",
        "triad",
        "plp-sp",
    }
    assert classes[Guarantees("freshness", "any-instant", True)] >= {"anubis-ecc", "osiris", "scue"}
    assert classes[Guarantees("freshness", "epoch", False)] >= {"plp-o3", "plp-coalescing"}
    assert classes[Guarantees("freshness", "none", True)] >= {"sgx", "rmcc", "sit-lazy"}
    assert classes[Guarantees("freshness", "any-instant", False, battery=True)] >= {"eadr"}


@pytest.mark.parametrize("contract", CONTRACTS)
def test_the_manual_lists_every_scheme_under_its_contract(contract):
    manual = (ROOT / "docs/crashes.md").read_text()
    [row] = re.findall(rf"^\| `{contract}` \|.*\|(.*)\|$", manual, re.MULTILINE)
    named = {scheme for scheme in SCHEMES if promised(scheme).contract == contract}
    assert set(re.findall(r"`(.*?)`", row)) == named


@pytest.mark.parametrize(
    ("persistence", "contract"), [("write-through", "any-instant"), ("write-back", "none")]
)
def test_macs_without_a_tree_give_integrity_but_not_freshness(persistence, contract):
    expected = Guarantees("integrity", contract, False)
    assert promised("secpm", mac="separate", mac_persistence=persistence) == expected


def test_a_tree_without_macs_protects_no_data():
    assert promised("triad", mac="none").protection == "confidentiality"


@pytest.mark.parametrize("mac", ["co-located", "dot-product"])
def test_a_mac_beside_the_data_needs_pins_and_no_persistence_of_its_own(mac):
    expected = Guarantees("integrity", "any-instant", True)
    assert promised("secpm", mac=mac, mac_persistence="write-back") == expected


def test_check_bits_need_pins_though_the_macs_have_blocks():
    assert promised("triad", check_bits="co-located").spare_pins


@pytest.mark.long
def test_a_plugins_mac_is_asked_where_it_lies(tmp_path):
    (tmp_path / "movable.cc").write_text(PLUGIN)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    where = f"-Dsecnvm_DIR={secnvm.cmake_dir()}"
    for words in (["-B", "build", where, "-DCMAKE_BUILD_TYPE=None"], ["--build", "build"]):
        subprocess.run(["cmake", *words], cwd=tmp_path, check=True)
    words = ["run", "--scheme=triad", f"--plugin={tmp_path}/build/movable.so", *SHORT_OPTIONS]
    for on_pins in (False, True):
        result = document(*words, "--set=policy.mac=movable", f"--set=movable.on_pins={on_pins}")
        assert tuple(result["guarantees"].values()) == ("freshness", "any-instant", on_pins, False)
