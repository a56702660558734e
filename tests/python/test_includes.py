"""The includes of elements/ point one way."""

import re
from pathlib import Path

import pytest

ELEMENTS = Path(__file__).parents[2] / "elements"

# A file may include its own folder and the layers below, but not another folder of its layer.
LAYERS = [
    {"hosts"},
    {"explorer"},
    {
        "audit",
        "conductor",
        "encryption_engine",
        "front_end",
        "metadata_cache",
        "nvm",
        "partial_update_buffer",
        "recovery",
        "tree_updater",
        "write_pending_queue",
    },
    {"traces"},
    {"policies", "timeline", "workloads"},
    {"crypto", "files", "journal", "layout"},
    {"kernel"},
]
DEPTH = {folder: depth for depth, layer in enumerate(LAYERS) for folder in layer}


def forbidden_includes(path, text):
    own = path.split("/")[0]
    for bracket, header in re.findall(r'^\s*#\s*include\s*([<"])([^>"]+)', text, re.MULTILINE):
        folder = header.split("/")[0]
        if folder == "sst" or header.startswith("hosts/sst/"):
            allowed = path.startswith("hosts/sst/")
        elif folder in DEPTH:
            allowed = folder == own or DEPTH[folder] > DEPTH[own]
        else:
            allowed = bracket == "<"
        if not allowed:
            yield f"{path} includes {header}"


def test_every_folder_has_a_layer():
    assert {path.name for path in ELEMENTS.iterdir() if path.is_dir()} == set(DEPTH)


def test_includes_point_down_and_only_its_host_includes_sst():
    found = []
    for source in [*ELEMENTS.rglob("*.h"), *ELEMENTS.rglob("*.cc")]:
        path = source.relative_to(ELEMENTS).as_posix()
        found += forbidden_includes(path, source.read_text(encoding="utf-8"))
    assert found == []


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("kernel/unit.h", '"policies/scheme.h"'),
        ("tree_updater/jobs.cc", '"encryption_engine/encryption_engine.h"'),
        ("tree_updater/jobs.cc", '"../nvm/contents.h"'),
        ("hosts/embedded/graph.h", "<sst/core/link.h>"),
        ("hosts/python/module.cc", '"hosts/sst/events.h"'),
    ],
)
def test_a_wrong_include_is_named(path, header):
    found = forbidden_includes(path, f"#include <sstream>\n#include {header}\n")
    assert list(found) == [f"{path} includes {header[1:-1]}"]
