"""What each mix of policies promises, against what its paper says."""

import pytest

from secnvm.config import configure
from secnvm.definitions import Scheme
from secnvm.guarantees import guarantees_of
from support import SCHEMES


def promised(scheme, **policies):
    settings = {f"policy.{axis}": choice for axis, choice in policies.items()}
    return guarantees_of(configure(Scheme.of(scheme), settings=settings))


def test_the_classes_of_the_named_schemes():
    classes = {}
    for scheme in SCHEMES:
        classes.setdefault(promised(scheme), set()).add(scheme)
    assert classes["nothing", "any-instant", False] == {"insecure"}
    assert classes["confidentiality", "any-instant", False] >= {"secpm", "secpm-no-cwr"}
    assert classes["freshness", "any-instant", False] >= {"anubis", "thoth", "triad", "plp-sp"}
    assert classes["freshness", "any-instant", True] >= {"anubis-ecc", "osiris", "scue"}
    assert classes["freshness", "epoch", False] >= {"plp-o3", "plp-coalescing"}
    assert classes["freshness", "none", True] >= {"sgx", "rmcc", "sit-lazy"}


@pytest.mark.parametrize(
    ("persistence", "contract"), [("write-through", "any-instant"), ("write-back", "none")]
)
def test_macs_without_a_tree_give_integrity_but_not_freshness(persistence, contract):
    expected = ("integrity", contract, False)
    assert promised("secpm", mac="separate", mac_persistence=persistence) == expected


def test_a_tree_without_macs_protects_no_data():
    assert promised("triad", mac="none").protection == "confidentiality"


@pytest.mark.parametrize("mac", ["co-located", "dot-product"])
def test_a_mac_beside_the_data_needs_pins_and_no_persistence_of_its_own(mac):
    expected = ("integrity", "any-instant", True)
    assert promised("secpm", mac=mac, mac_persistence="write-back") == expected


def test_check_bits_need_pins_though_the_macs_have_blocks():
    assert promised("triad", check_bits="co-located").spare_pins
