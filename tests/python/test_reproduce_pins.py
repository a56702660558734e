"""Notices when a change moves a result. pins.py says how to accept that."""

import pytest

import pins
from secnvm.configuration.presets import MACHINES
from support import campaign


@pytest.mark.parametrize("paper", campaign(pins.FIGURES, every=3))
def test_no_result_has_moved(paper, tmp_path):
    assert pins.moved(paper, pins.measure(tmp_path, paper)) == {}, pins.__doc__


def test_a_parameter_that_moves_by_a_percent_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setitem(MACHINES["scue"].settings, "nvm.write_latency", "303ns")
    assert "figure-10 scue btree" in pins.moved("scue", pins.measure(tmp_path, "scue"))
