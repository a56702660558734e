"""The graph workloads, through the command and the whole controller."""

import pytest

import secnvm
from support import as_options, document, lengths, refusal

IRREGULAR = ["pagerank", "bfs", "components", "anneal"]
# So small that a few vertices bring evictions.
EVICTING = {
    "cores": 2,
    "l1.size": "256B",
    "l2.size": "1KiB",
    "llc.size": "2KiB",
    "workload.footprint": "8KiB",
    "nvm.capacity": "1MiB",
    "pub.size": "4KiB",
}


def test_the_suite_loads_the_right_values_and_writes_only_by_eviction():
    settings = EVICTING | lengths(100)
    runs = secnvm.compare(["thoth"], workloads="irregular", settings=settings)["runs"]
    assert [run["workload"] for run in runs] == IRREGULAR
    for stats in (run["stats"] for run in runs):
        assert stats["core.wrong_values"] == stats["core.flushes"] == stats["core.fences"] == 0
        assert stats["requests.writes"] == stats["llc.dirty_evictions"] > 0


@pytest.mark.parametrize("workload", IRREGULAR)
def test_what_was_evicted_survives_every_crash(workload):
    settings = EVICTING | {**lengths(8), "page_size": "4KiB"}
    result = secnvm.crash("thoth", workload=workload, settings=settings)
    assert result["points"] > 10
    assert result["failures"] == 0


def test_a_sweep_of_pagerank_loads_each_edge_at_both_ends(tmp_path):
    triangle_with_a_tail = tmp_path / "edges.txt"
    triangle_with_a_tail.write_text("10 20\n20 30\n30 10\n30 99\n")
    options = ["--set=cores=1", *as_options(lengths(4)), "--workload=pagerank"]
    result = document(
        "run", "--scheme=insecure", *options, f"--set=workload.graph={triangle_with_a_tail}"
    )
    # Two loads and two stores for a vertex, and two loads for each end of an edge.
    assert (result["stats"]["core.loads"], result["stats"]["core.stores"]) == (4 * 2 + 8 * 2, 4 * 2)


def test_a_bad_edge_list_is_refused_and_never_overwritten(tmp_path):
    edges = tmp_path / "edges.txt"
    edges.write_text("1 2\n2 x\n")
    words = ["run", "--scheme=thoth", "--workload=bfs", f"--set=workload.graph={edges}"]
    assert f"edge list '{edges}', line 2: 'x' is not a vertex id" in refusal(*words)
    assert "would overwrite the edge list" in refusal(*words, f"--set=wpq.journal={edges}")
