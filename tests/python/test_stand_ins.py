"""The SPEC stand-ins give back their inputs. Only baselines are run."""

import pytest

import secnvm


def stats(scheme, program, warmup, **settings):
    settings |= {"workload.operations": 300, "workload.warmup": warmup}
    settings["workload.footprint"] = "512MiB"
    result = secnvm.run(scheme, machine="plp", workload=f"standin-{program}", settings=settings)
    assert result["failure"] is None
    return result["stats"]


@pytest.mark.parametrize(("program", "ipc"), [("gamess", 2.45), ("povray", 1 / 0.41)])
def test_one_that_never_misses_runs_at_its_published_speed(program, ipc):
    assert stats("write-back", program, 3000)["core.ipc"] == pytest.approx(ipc, rel=0.01)


def test_a_narrow_core_is_still_the_limit():
    found = stats("write-back", "gamess", 3000, **{"core.issue_width": 1})
    assert found["core.ipc"] == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize(("program", "write_backs"), [("bwaves", 8.70), ("milc", 2)])
def test_write_backs_come_at_table_vs_rate_once_the_last_level_is_full(program, write_backs):
    found = stats("write-back", program, 8000)
    assert found["llc.write_backs_per_kilo_instruction"] == pytest.approx(write_backs, rel=0.15)


# The study's Xeon Gold 5120. An idle miss of a Skylake server takes 81 ns, by the calibration data
# in FD.io's CSIT report. The L1, the L2 and DDR4 take 42 of them here.
XEON = {
    "core.frequency": "3.2GHz",
    "llc.size": "7MiB",
    "llc.ways": 14,
    "llc.latency": "39ns",
    "nvm.timing": "ddr4",
    "page_size": "2MiB",
}


@pytest.mark.parametrize(
    ("program", "misses", "cpi"),
    [
        ("mcf", 33.91, 3.07),
        ("omnetpp", 11.67, 1.91),
        ("milc", 23.04, 1.88),
        ("leslie3d", 14.09, 1.09),
    ],
)
def test_on_the_studys_machine_it_has_the_studys_misses_and_speed(program, misses, cpi):
    found = stats("insecure", program, 14_000, **XEON)
    assert found["requests.reads"] / 300 == pytest.approx(misses, rel=0.05)
    assert 1 / found["core.ipc"] == pytest.approx(cpi, rel=0.05)
