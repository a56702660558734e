"""Intervals and trends of made-up batches, against tables, a pencil and random series."""

import math
import random
from statistics import fmean, stdev

import pytest

from batched import batches, result, zigzag
from secnvm.running.intervals import around, noise_of
from secnvm.running.noise import margin
from secnvm.running.results import means, relative
from secnvm.running.student import critical_value
from secnvm.running.trend import drift_in

T_2, T_19, T_38 = 4.303, 2.093, 2.024  # Student's t at 95%, by degrees of freedom.
# Of the mean of zigzag(100, 10), whose variance is 100 * 20 / 19.
ERROR = 0.1 / math.sqrt(19)


def close_to(value):
    return pytest.approx(value, rel=1e-3)


def margin_of(columns, name="time_ns"):
    return margin(noise_of(columns, name))


@pytest.mark.parametrize(
    ("degrees", "tabled"), [(1, 12.706), (2, T_2), (3, 3.182), (19, T_19), (120, 1.980)]
)
def test_students_t_is_that_of_the_tables(degrees, tabled):
    assert critical_value(degrees) == pytest.approx(tabled, abs=5e-4)


def test_an_interval_is_t_standard_errors_of_the_batches_mean():
    noise = noise_of(batches(zigzag(100, 10)), "time_ns")
    assert around(2000, noise) == close_to([2000 * (1 - T_19 * ERROR), 2000 * (1 + T_19 * ERROR)])


def test_a_batch_that_is_longer_in_proportion_adds_no_noise():
    columns = batches(zigzag(100, 10)) | {"operations": zigzag(10, 1)}
    assert margin_of(columns) == pytest.approx(0, abs=1e-12)


def test_a_mean_latency_is_a_ratio_of_sums_so_a_batch_without_requests_does_not_count():
    reads = {"requests.reads": [0, 50] * 10, "latency.read_ns": [0, 200] * 10}
    assert margin_of(batches(zigzag(100, 10), **reads), "latency.read_ns") == pytest.approx(0)


def test_nine_batches_give_no_interval():
    assert noise_of(batches(zigzag(100, 10)[:9]), "time_ns") is None


def test_placements_that_differ_give_the_interval_of_their_own_means():
    columns = batches(zigzag(90, 1), zigzag(100, 1), zigzag(110, 1))
    assert margin_of(columns) == close_to(T_2 * 0.1 / math.sqrt(3))


def test_placements_that_agree_by_luck_keep_the_noise_of_their_batches():
    columns = batches(zigzag(100, 10), zigzag(100, -10))
    assert margin_of(columns) == close_to(T_38 * ERROR / math.sqrt(2))


def test_a_placement_that_repeats_another_narrows_nothing():
    assert margin_of(batches(*[zigzag(100, 10)] * 3)) == close_to(T_19 * ERROR)


def test_what_slows_a_batch_under_both_schemes_cancels_in_the_speed_up():
    ratios = relative([(result(zigzag(50, 5)), result(zigzag(100, 10)))])
    assert ratios["speedup_interval"] == pytest.approx([2, 2])
    assert ratios["relative_writes_interval"] == pytest.approx([0.5, 0.5])


def test_what_moves_them_apart_adds_up():
    ratios = relative([(result(zigzag(50, -5)), result(zigzag(100, 10)))])
    factor = math.exp(T_19 * 2 * ERROR)
    assert ratios["speedup_interval"] == close_to([2 / factor, 2 * factor])


def test_a_mean_over_two_workloads_has_half_the_variance_of_each():
    runs = [result(zigzag(100, 10)), result(zigzag(50, 0))]
    mean = means([runs, runs])[1]
    assert mean["speedup_interval"][1] == close_to(2 * math.exp(T_38 * ERROR / math.sqrt(2)))
    assert mean["workloads"][0]["speedup_interval"][1] == close_to(2 * math.exp(T_19 * ERROR))


def test_a_mean_has_no_interval_if_a_workload_has_none_and_is_steady_only_if_all_are():
    long, short = result(zigzag(100, 10)), result([100]) | {"steady": False}
    mean = means([[long, long], [short, long]])[1]
    assert (mean["speedup_interval"], mean["steady"]) == (None, False)
    assert [each["steady"] for each in mean["workloads"]] == [True, False]


def series(generator, correlation):
    """20 batches of a first-order autoregressive process with a mean of 100."""
    values = [generator.gauss(0, 5)]
    for _ in range(19):
        fresh = generator.gauss(0, 5 * math.sqrt(1 - correlation**2))
        values.append(correlation * values[-1] + fresh)
    return [100 + value for value in values]


def coverage(correlation, margin_from):
    generator = random.Random(1)
    runs = [series(generator, correlation) for _ in range(1000)]
    return fmean(abs(100 / fmean(run) - 1) <= margin_from(run) for run in runs)


@pytest.mark.parametrize(("correlation", "least"), [(0, 0.94), (0.5, 0.89)])
def test_intervals_cover_a_known_mean(correlation, least):
    assert least <= coverage(correlation, lambda run: margin_of(batches(run))) <= 0.98


def test_the_textbook_interval_would_not_where_neighbours_are_alike():
    assert coverage(0.5, lambda run: T_19 * stdev(run) / math.sqrt(20) / fmean(run)) < 0.8


def line(rise):
    """Batches on a line whose mean is 100, but for the last, which a trend leaves out."""
    return [100 + rise * (number - 9) / 20 for number in range(20)]


@pytest.mark.parametrize(("rise", "words"), [(10, "rose by 10%"), (-4, "fell by 4%")])
def test_a_trend_is_reported_with_its_size(rise, words):
    time, writes = drift_in(batches(line(rise)))
    assert time.change == writes.change == pytest.approx(rise / 100)
    assert time.text == f"time per operation {words} of its mean during the run"


@pytest.mark.parametrize(
    "times",
    [zigzag(100, 1)[:6] + zigzag(200, 1)[:14], [200 - 100 * 0.7**number for number in range(20)]],
    ids=["step", "curve"],
)
def test_what_no_line_fits_is_drift_too(times):
    time, _ = drift_in(batches(times))
    assert time.change > 0.3


def test_a_trend_below_three_percent_or_a_slow_last_batch_is_no_drift():
    assert drift_in(batches(line(2.9))) == drift_in(batches([100] * 19 + [500])) == []


def test_placements_at_unlike_levels_are_no_trend():
    assert drift_in(batches(zigzag(80, 1), zigzag(100, 1), zigzag(120, 1))) == []


@pytest.mark.parametrize(("correlation", "most"), [(0, 1), (0.5, 15)])
def test_noise_is_hardly_ever_taken_for_a_trend(correlation, most):
    generator = random.Random(2)
    assert sum(bool(drift_in(batches(series(generator, correlation)))) for _ in range(1000)) <= most


@pytest.mark.parametrize(
    "columns", [batches([100] * 9, operations=500), batches(line(0), operations=49)]
)
def test_a_run_of_too_few_batches_or_operations_is_not_called_steady(columns):
    assert [each.what for each in drift_in(columns)] == ["length"]
