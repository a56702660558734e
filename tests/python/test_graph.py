"""The units and links that a configuration becomes."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import secnvm
from secnvm.configuration.config import configure
from secnvm.graph import build_graph
from secnvm.running.engine import run_embedded
from support import SHORT

WIDE = {"cores": 4, "core_groups": 2, "nvm.channels": 4, "interconnect.latency": "7ns"}


def graph_of(scheme, settings=None):
    return build_graph(configure(scheme, settings=settings))


@pytest.mark.parametrize(
    ("scheme", "settings", "buffers"),
    [
        ("anubis", {}, 0),
        ("thoth", {}, 1),
        ("anubis", {"policy.mac_persistence": "Partial-Updates"}, 1),
    ],
)
def test_the_buffer_is_there_when_a_policy_needs_it(scheme, settings, buffers):
    types = Counter(unit.type for unit in graph_of(scheme, settings).units)
    assert types["PartialUpdateBuffer"] == buffers


def test_a_mix_that_the_model_refuses_is_left_for_the_units_to_name():
    graph = graph_of("thoth", {"policy.mac": "none"})
    with pytest.raises(secnvm.InputError, match="a partial update is recognised by its MAC"):
        run_embedded(graph, print)


@pytest.mark.parametrize("channels", ["two", "0", "1000000000"])
def test_a_count_that_shapes_the_graph_is_refused_in_the_models_words(channels):
    with pytest.raises(secnvm.InputError, match=r"^nvm\.channels = .*allowed range is 1 to 256$"):
        graph_of("thoth", {"nvm.channels": channels})


def test_groups_and_channels_are_partitions():
    sizes = Counter(unit.partition for unit in graph_of("thoth", WIDE).units)
    channels = {("channel", number): 6 for number in range(4)}
    assert sizes == {("group", 0): 1, ("group", 1): 1, ("conductor", 0): 1, **channels}


def test_only_long_links_cross_partitions():
    graph = graph_of("thoth", WIDE)
    partition = {unit.name: unit.partition for unit in graph.units}
    links = Counter(
        (partition[link.a.unit] != partition[link.b.unit], link.latency) for link in graph.links
    )
    # 2 x 4 from groups to channels and 2 + 4 x 6 to the conductor; 8 inside each channel.
    assert links == {(True, "7ns"): 8 + 26, (False, "1ps"): 4 * 8}


def test_a_unit_is_told_its_place_and_only_its_own_keys():
    units = {unit.name: unit.settings for unit in graph_of("thoth", WIDE).units}
    assert units["group1"]["placement.group"] == "1"
    assert "pub.size" in units["channel3.pub"]
    assert "pub.size" not in units["group1"]


def test_two_units_of_one_name_are_refused():
    graph = graph_of("insecure")
    graph.add("channel0.nvm", "Nvm", configure("insecure"), ("channel", 0))
    with pytest.raises(secnvm.InputError, match=r"2 units called 'channel0\.nvm'"):
        run_embedded(graph, print)


def unit_named(graph, name):
    return next(unit for unit in graph.units if unit.name == name)


@pytest.mark.parametrize(
    ("name", "key", "value", "message"),
    [
        ("channel0.wpq", "wpq.entries", "16", "'64' in channel0.engine, but '16' in channel0.wpq"),
        ("channel3.nvm", "block_bytes", "64", "'128' in group0, but '64' in channel3.nvm"),
        ("group1", "workload", "queue", "'btree' in group0, but 'queue' in group1"),
        # The unit would refuse this, in words that hide the cause.
        ("channel0.pub", "policy.mac", "none", "'separate' in channel0.engine, but 'none' in"),
    ],
)
def test_units_that_disagree_on_a_key_are_refused(name, key, value, message):
    graph = graph_of("thoth", WIDE)
    unit_named(graph, name).settings[key] = value
    with pytest.raises(secnvm.InputError, match=re.escape(f"{key} is {message}")):
        run_embedded(graph, print)


def test_a_unit_that_is_not_given_a_key_has_its_default():
    graph = graph_of("insecure", {"seed": 7})
    del unit_named(graph, "channel0.nvm").settings["seed"]
    with pytest.raises(secnvm.InputError, match=r"'7' in group0, but '1' in channel0\.nvm"):
        run_embedded(graph, print)


def test_another_spelling_of_a_value_is_no_disagreement():
    graph = graph_of("anubis", SHORT)
    expected = run_embedded(graph, print)
    unit_named(graph, "channel0.wpq").settings["counter_cache.size"] = "65536B"
    unit_named(graph, "channel0.engine").settings["policy.mac"] = "Separate"
    del unit_named(graph, "channel0.nvm").settings["seed"]
    assert run_embedded(graph, print) == expected


def test_a_graph_needs_neither_the_native_module_nor_other_packages():
    program = f"""
import sys
sys.path.insert(0, {str(Path(secnvm.__file__).parents[1])!r})
sys.modules["secnvm._native"] = None
from secnvm.configuration.config import configure
from secnvm.graph import build_graph
print(len(build_graph(configure("thoth")).units))
"""
    # -S leaves site-packages off the path.
    assert subprocess.check_output([sys.executable, "-S", "-c", program], text=True) == "8\n"
