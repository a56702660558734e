"""How real runs are cut into batches, and their percentiles."""

import pytest

import secnvm
from secnvm.configuration.catalog import STATISTICS

SMALL = {
    "cores": 2,
    "workload.operations": 200,
    "workload.warmup": 50,
    "workload.footprint": "1MiB",
    "pub.size": "4KiB",
}


def persists(path, count, gap=0):
    """Three operations each, to a page of their own."""
    lines = (f"N {gap + 1}\nW {4096 * page:#x}\nF {4096 * page:#x}\nS\n" for page in range(count))
    path.write_text("".join(lines))
    return path


@pytest.mark.parametrize("scheme", ["insecure", "anubis", "thoth"])
def test_every_scheme_is_cut_into_twenty_batches_of_equal_operations(scheme):
    batches = secnvm.run(scheme, workload="hashmap", settings=SMALL)["batches"]
    # A core may finish an operation while the cut is on its way.
    assert batches["operations"] == pytest.approx([2 * 200 / 20] * 20, abs=2)


@pytest.mark.parametrize("spread", [{}, {"cores": 4, "core_groups": 2, "nvm.channels": 2}])
def test_the_batches_of_every_counter_add_up_to_its_statistic(spread):
    result = secnvm.run("thoth", settings=SMALL | spread | {"batches.all": True})
    counters = [
        name for name, its in STATISTICS.items() if its["combination"] in ("sum", "elapsed")
    ]
    assert {name: sum(result["batches"][name]) for name in counters} == {
        name: result["stats"][name] for name in counters
    }
    assert set(map(len, result["batches"].values())) == {20}
    assert not any("batches.all" in warning for warning in result["warnings"])


def test_a_batch_has_its_own_mean_latency():
    result = secnvm.run("thoth", settings=SMALL)
    pairs = zip(*map(result["batches"].get, ("latency.write_ns", "requests.writes")), strict=True)
    whole = sum(mean * count for mean, count in pairs) / result["stats"]["requests.writes"]
    assert whole == pytest.approx(result["stats"]["latency.write_ns"])


@pytest.mark.parametrize(
    ("count", "step", "batches"), [(100, 8, 37), (110, 16, 20), (1000, 128, 23)]
)
def test_a_traces_step_doubles_whenever_it_has_forty_batches(tmp_path, count, step, batches):
    trace = persists(tmp_path / "trace", count)
    operations = secnvm.run("anubis", traces=trace)["batches"]["operations"]
    assert operations[:-1] == pytest.approx([step] * (batches - 1), abs=2)
    assert sum(operations) == 3 * count


def test_a_slow_phase_of_a_trace_is_in_its_own_batches(tmp_path):
    fast, slow = (persists(tmp_path / name, 320, gap) for name, gap in (("a", 0), ("b", 100_000)))
    fast.write_text(fast.read_text() + slow.read_text())
    result = secnvm.run("insecure", traces=fast)
    times = result["batches"]["time_ns"]
    assert len(times) == 30  # Of 64 operations.
    assert 5 * max(times[:14]) < min(times[16:])
    assert [each["what"] for each in result["drift"]] == ["warm-up", "time per operation"]


def test_a_tiny_run_has_no_intervals_and_is_not_called_steady(trace):
    result = secnvm.run("thoth", traces=trace)
    assert set(result["intervals"].values()) == {None}
    assert (result["steady"], result["drift"][-1]["what"]) == (False, "length")


def test_the_percentiles_of_a_single_request_are_its_latency(tmp_path):
    (tmp_path / "trace").write_text("W 0x1000\nF 0x1000\nS\n")
    stats = secnvm.run("anubis", traces=tmp_path / "trace")["stats"]
    for name in ("latency.read", "latency.write"):
        assert stats[f"{name}_p50_ns"] == stats[f"{name}_p99_ns"] == stats[f"{name}_ns"] > 0


def test_the_percentiles_of_two_transactions_are_the_faster_and_the_slower():
    stats = secnvm.run("thoth", settings=SMALL | {"cores": 1, "workload.operations": 2})["stats"]
    faster, slower = (stats[f"transactions.latency_p{percent}_ns"] for percent in (50, 99))
    assert faster < slower
    assert (faster + slower) / 2 == pytest.approx(stats["transactions.latency_ns"])
