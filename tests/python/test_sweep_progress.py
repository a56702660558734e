from secnvm.sweeps import progress
from secnvm.sweeps.tasks import Reply


def test_a_log_gets_a_line_a_minute_with_the_time_left(monkeypatch, capsys):
    monkeypatch.setattr(progress, "monotonic", iter([0, 30, 70, 100, 140]).__next__)
    with progress.progress_bar(8, []) as advance:
        for result in ({"failure": None}, None, {"failure": None}, {"failure": "a stall"}):
            advance([Reply("a run", result)])
    assert capsys.readouterr().err.splitlines() == [
        "secnvm: 2/8 runs, 1 failed, about 0:03:30 left",  # Six more at 35 seconds each.
        "secnvm: 4/8 runs, 2 failed, about 0:02:20 left",
    ]
