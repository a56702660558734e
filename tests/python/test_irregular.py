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


SHARED = {"workload.shared_graph": True}


def test_threads_divide_a_sweep_of_one_graph_and_store_to_each_neighbour(tmp_path):
    triangle_with_a_tail = tmp_path / "edges.txt"
    triangle_with_a_tail.write_text("10 20\n20 30\n30 10\n30 99\n")
    settings = SHARED | lengths(2) | {"cores": 2, "workload.graph": triangle_with_a_tail}
    settings |= {"block_bytes": 64, "tlb.entries": 0, "workload.warmup": 0}
    stats = secnvm.run("insecure", workload="pagerank", settings=settings)["stats"]
    assert (stats["core.loads"], stats["core.stores"]) == (4 * 2 + 8 * 2, 4 * 2 + 8)
    # Four records, and eight edges that start in the middle of a line. Each is read once.
    assert stats["requests.reads"] == 4 + 2


def test_threads_take_one_memory_latency_for_each_neighbour():
    settings = SHARED | lengths(20) | {"cores": 1, "workload.least_degree": 50}
    stats = secnvm.run("insecure", machine="rmcc", workload="pagerank", settings=settings)["stats"]
    neighbours = stats["core.stores"] - 20 * 2
    assert neighbours >= 20 * 50
    # The three caches take 23 ns, and DDR4 at least 13.75 more.
    assert stats["time_ns"] > neighbours * (23 + 13.75)


@pytest.mark.parametrize("workload", IRREGULAR)
def test_what_threads_evict_survives_every_crash(workload):
    settings = EVICTING | SHARED | {**lengths(4), "page_size": "4KiB"}
    result = secnvm.crash("thoth", workload=workload, settings=settings, points=20)
    assert result["commits"] > 0
    assert (result["failures"], result["run"]["stats"]["core.wrong_values"]) == (0, 0)


def test_a_community_keeps_its_vertices_neighbours():
    def reads(communities):
        settings = lengths(500) | {"cores": 1, "workload.communities": communities}
        settings |= {"block_bytes": 64, "tlb.entries": 0}
        return secnvm.run("insecure", workload="pagerank", settings=settings)["stats"]["llc.misses"]

    # 64 MiB have 342,000 vertices. 500 have 7,750 neighbours, and 970 lines of edges.
    assert reads(1) > 7000
    assert reads(342) < 1000 + 1200


def test_groups_cannot_share_a_graph():
    words = ["run", "--scheme=insecure", "--workload=bfs", *as_options(SHARED | lengths(1))]
    assert "groups share no data" in refusal(*words, "--set=core_groups=2")


def test_a_bad_edge_list_is_refused_and_never_overwritten(tmp_path):
    edges = tmp_path / "edges.txt"
    edges.write_text("1 2\n2 x\n")
    words = ["run", "--scheme=thoth", "--workload=bfs", f"--set=workload.graph={edges}"]
    assert f"edge list '{edges}', line 2: 'x' is not a vertex id" in refusal(*words)
    assert "would overwrite the edge list" in refusal(*words, f"--set=wpq.journal={edges}")
