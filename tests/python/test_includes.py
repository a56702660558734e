"""The includes of elements/ point one way. Its folders give the layers, and the parts of each."""

import re
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ELEMENTS = Path(__file__).parents[2] / "elements"
SOURCES = {
    path.relative_to(ELEMENTS).as_posix(): path.read_text(encoding="utf-8")
    for path in [*ELEMENTS.rglob("*.h"), *ELEMENTS.rglob("*.cc")]
}


def part_of(path):
    return "/".join(path.split("/")[:2])


def includes(sources):
    """Pairs of paths. One of ours is included with its layer or without."""
    ours = {name: path for path in sources for name in (path, path.partition("/")[2])}
    for path, text in sources.items():
        for bracket, header in re.findall(r'^\s*#\s*include\s*([<"])([^>"]+)', text, re.MULTILINE):
            if bracket == '"' or header.startswith("sst/"):
                yield path, ours.get(header, header)


def cycle_among(groups):
    below = defaultdict(set)
    for above, included in groups:
        below[above] |= {included} - {above}
    try:
        TopologicalSorter(below).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def faults(sources):
    units = {part_of(path) for path, text in sources.items() if "= register_unit<" in text}
    pairs = list(includes(sources))
    for path, header in pairs:
        if header.startswith(("sst/", "hosts/sst/")) or header not in sources:
            allowed = path.startswith("hosts/sst/")
        else:
            both = {part_of(path), part_of(header)}
            allowed = len(both) == 1 or not both <= units or path.startswith("hosts/")
        if not allowed:
            yield f"{path} includes {header}"
    layers = [(path.split("/")[0], header.split("/")[0]) for path, header in pairs]
    # The axes of a scheme know each other, so policies/ counts as one part.
    parts = [tuple(re.sub("policies/.*", "policies", part_of(p)) for p in pair) for pair in pairs]
    if cycle := cycle_among(layers) or cycle_among(p for p in parts if "hosts" not in p[0]):
        yield f"a cycle: {', '.join(sorted(set(cycle)))}"


def test_includes_point_one_way_and_only_its_host_includes_sst():
    assert list(faults(SOURCES)) == []


@pytest.mark.parametrize(
    ("path", "header", "fault"),
    [
        ("base/kernel/unit.h", '"policies/scheme.h"', "a cycle: base, "),
        ("base/kernel/unit.h", '"layout/layout.h"', "a cycle: base/"),
        ("policies/scheme.h", '"recovery/recovery.h"', "a cycle: checking, "),
        ("controller/nvm/nvm.cc", '"tree_updater/job.h"', "includes controller/tree_updater/job.h"),
        ("controller/nvm/nvm.cc", '"../tree_updater/job.h"', "includes ../tree_updater/job.h"),
        ("hosts/embedded/graph.h", "<sst/core/link.h>", "includes sst/core/link.h"),
        ("hosts/python/module.cc", '"hosts/sst/events.h"', "includes hosts/sst/events.h"),
    ],
)
def test_a_wrong_include_is_named(path, header, fault):
    [found] = faults(SOURCES | {path: f"#include {header}\n{SOURCES[path]}"})
    assert fault in found
