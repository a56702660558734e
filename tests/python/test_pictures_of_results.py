"""The numbers that `secnvm plot` draws, against arithmetic."""

import pytest

from pictured import bars_of, drawn, note_of, row, table, tops_of, whiskers_of
from secnvm.pictures.findings import cautions
from secnvm.pictures.source import read_grid


def two_axes():
    """The baseline's time differs at every point, and thoth is entries * megabytes as fast."""
    rows = []
    for entries in (4, 2):
        for megabytes in (3, 1):
            keys = {"wpq.entries": entries, "pub.size": f"{megabytes}MiB", "l2.ways": megabytes + 1}
            time = 120 * (entries + 10 * megabytes)
            rows.append(row("anubis", "btree", time, **keys))
            rows.append(row("thoth", "btree", time / (entries * megabytes), **keys))
    return table(rows, ["wpq.entries", "pub.size", "l2.ways"], [["pub.size", "l2.ways"]])


def test_each_run_is_set_against_the_baseline_of_its_own_workload_and_seed():
    rows = [
        *(row("anubis", "btree", time, seed=seed) for seed, time in ((1, 100), (2, 800))),
        *(row("anubis", "queue", time, seed=seed) for seed, time in ((1, 80), (2, 160))),
        *(row("thoth", "queue", time, seed=seed) for seed, time in ((2, 20), (1, 10))),
        *(row("thoth", "btree", time, seed=seed) for seed, time in ((2, 800 / 2.2), (1, 55))),
    ]
    picture = drawn(table(rows, ["seed"]), "speedup")
    # btree: 2 / 1.1 and 2 * 1.1, whose mean is 2. queue: 8 and 8. The mean of 2 and 8 is 4.
    assert tops_of(picture) == pytest.approx([1, 2, 1, 8, 1, 4])
    factor = 1.1**12.706  # Student's t for two seeds.
    assert whiskers_of(picture)[0] == pytest.approx((2 / factor, 2 * factor), rel=1e-4)
    assert "2 seeds" in note_of(picture)


def test_bars_are_drawn_at_one_point_and_name_it():
    first = drawn(two_axes(), "speedup")
    assert tops_of(first) == pytest.approx([1, 4 * 3])
    assert note_of(first) == "At wpq.entries=4, pub.size=3MiB, l2.ways=4."
    chosen = drawn(two_axes(), "speedup", "thoth", {"pub.size": "1024 kB", "wpq.entries": 2})
    assert tops_of(chosen) == pytest.approx([1 / 2, 1])


def test_a_line_holds_the_other_axes_still_and_keys_that_vary_together_are_one_axis():
    picture = drawn(two_axes(), "speedup-against-pub.size+l2.ways", at={"wpq.entries": "2"})
    assert picture.headers[1:] == ["1MiB, 2", "3MiB, 4"]
    assert list(picture.figure.axes[0].lines[1].get_ydata()) == pytest.approx([2, 6])
    assert note_of(picture) == "On btree. At wpq.entries=2."


def test_a_single_scheme_is_drawn_in_its_own_units():
    source = two_axes()
    source["data"] = source["data"][::2]
    picture = drawn(source, "time-against-wpq.entries", baseline=None)
    assert picture.rows == [["btree", 120 * 32, 120 * 34]]


def test_writes_stack_as_shares_of_the_baselines_total():
    source = table([row("anubis", "btree", 1, (60, 40)), row("thoth", "btree", 1, (50, 25))])
    expected = [(0, 0.6), (0.6, 1), (0, 0.5), (0.5, 0.75)]
    assert bars_of(drawn(source, "writes-by-kind")) == [pytest.approx(bar) for bar in expected]
    name = "nvm.writes.counter"
    assert tops_of(drawn(source, f"{name}-relative", statistics=[name])) == [1, 25 / 40]


def test_reencrypted_blocks_are_stacked_apart_from_the_programs():
    def parts(program, again):
        return {"nvm.data_writes.program": program, "nvm.data_writes.reencrypted": again}

    rows = [row("anubis", "btree", 1, (60, 40)) | parts(50, 10)]
    rows.append(row("thoth", "btree", 1, (50, 25)) | parts(45, 5))
    expected = [(0, 0.5), (0.5, 0.9), (0.9, 1), (0, 0.45), (0.45, 0.7), (0.7, 0.75)]
    assert bars_of(drawn(table(rows), "writes-by-kind")) == [pytest.approx(bar) for bar in expected]


def test_writes_stack_in_blocks_if_the_baseline_wrote_nothing():
    source = table([row("anubis", "btree", 1, (0, 0)), row("thoth", "btree", 1, (50, 25))])
    assert bars_of(drawn(source, "writes-by-kind")) == [(0, 50), (50, 75)]


def test_latency_parts_stack_in_the_paths_order_and_no_request_is_not_0_ns():
    def reads(count, data, admission):
        parts = {"latency.read.data_ns": data, "latency.read.admission_ns": admission}
        return parts | {"latency.read_ns": data + admission, "requests.reads": count}

    rows = [row("anubis", "a", 1) | reads(5, 150, 10), row("thoth", "a", 1) | reads(0, 0, 0)]
    picture = drawn(table(rows), "read-latency")
    assert bars_of(picture) == [(0, 10), (10, 160)]
    assert [each[-1] for each in picture.rows] == [160, None]


@pytest.mark.parametrize(
    ("last", "caution"),
    [([row("anubis", "queue", 1, failure="stalled")], "1 of the 4 runs failed"), ([], "lacks 1")],
)
def test_a_failed_or_absent_baseline_leaves_gaps_in_the_bars_and_the_mean(last, caution):
    rows = [row("anubis", "btree", 4), row("thoth", "btree", 2), row("thoth", "queue", 1), *last]
    picture = drawn(table(rows), "speedup")
    assert picture.rows == [["anubis", 1, None, None], ["thoth", 2, None, None]]
    assert "n/a: a run failed or is absent" in note_of(picture)
    assert caution in cautions(read_grid(table(rows)))[0]


def test_a_key_that_varies_with_the_scheme_is_part_of_its_name():
    rows = [row("thoth", "btree", time, **{"wpq.entries": time}) for time in (8, 2)]
    source = table(rows, ["wpq.entries"], [["scheme", "wpq.entries"]])
    picture = drawn(source, "speedup", read_grid(source).scheme_called("THOTH"))
    assert picture.rows == [["thoth (wpq.entries=8)", 1], ["thoth (wpq.entries=2)", 4]]


def test_a_varied_policy_does_not_hide_the_star_of_one_that_is_set():
    changed = "this is not '{}' as defined, since it has {}"
    both = changed.format("anubis", "policy.reach=eager, policy.tree=none")
    one = changed.format("thoth", "policy.reach=eager")
    rows = [
        row(scheme, "btree", 1, warnings=[warning], **{"policy.reach": "eager"})
        for scheme, warning in (("anubis", both), ("thoth", one))
    ]
    assert read_grid(table(rows, ["policy.reach"])).schemes == ["anubis*", "thoth"]
