"""The measurement counts the writes that its own requests cause, and re-encryption apart."""

import pytest

import secnvm
from support import KINDS, as_options, command, lengths

# One core's 300 transactions overflow the commit record's 7-bit minor twice.
OVERFLOWING = {"cores": 1, **lengths(300), "workload.warmup": 0}


@pytest.mark.parametrize("entries", [8, 64, 4096])
@pytest.mark.parametrize("timing", ["builtin", "ddr4"])
def test_each_request_is_one_write_or_one_merge_whatever_the_warm_up_left(entries, timing):
    settings = {"wpq.entries": entries, "nvm.timing": timing, **lengths(1500)}
    # With one core no write is under way when the warm-up ends.
    stats = secnvm.run("insecure", workload="random", settings=settings | {"cores": 1})["stats"]
    assert stats["nvm.writes.total"] + stats["wpq.coalesced.total"] == stats["requests.writes"] > 0


@pytest.mark.parametrize("scheme", ["secpm-no-cwr", "sit-lazy"])
def test_a_deep_queue_that_merges_nothing_counts_what_a_shallow_one_does(scheme):
    def writes(entries):
        settings = {"wpq.entries": entries, "wpq.merge": False, **lengths(100)}
        stats = secnvm.run(scheme, workload="random", settings=settings | {"cores": 1})["stats"]
        return [stats[f"nvm.writes.{kind}"] for kind in KINDS], stats["requests.writes"]

    shallow, requests = writes(8)
    assert shallow == [requests, requests] + [0] * len(KINDS[2:])
    assert writes(4096) == (shallow, requests)


def test_an_overflow_at_the_end_of_the_warm_up_is_the_warm_ups():
    def stats_after(warmup):
        settings = {"cores": 1, **lengths(20), "workload.warmup": warmup}
        settings |= {"wpq.merge": False, "wpq.entries": 4}
        return secnvm.run("encrypted", workload="atomic", settings=settings)["stats"]

    # The commit record's 128th write overflows, and the rest of its page follows in the background.
    inside, before = stats_after(127), stats_after(128)
    assert inside["nvm.data_writes.reencrypted"] == inside["counters.reencrypted_blocks"] == 127
    assert before["nvm.data_writes.reencrypted"] == before["counters.reencrypted_blocks"] == 0
    assert before["nvm.writes.data"] == before["requests.writes"] == 2 * 20


def test_reencrypted_blocks_are_counted_apart():
    settings = OVERFLOWING | {"wpq.merge": False}
    stats = secnvm.run("thoth", workload="atomic", settings=settings)["stats"]
    # An overflow rewrites the page's other 127 blocks.
    again = 127 * stats["counters.overflows"]
    assert stats["nvm.data_writes.reencrypted"] == stats["pcb.reencryption.updates"] == again > 0
    assert stats["nvm.data_writes.program"] == stats["pcb.updates"] == stats["requests.writes"]
    assert stats["nvm.writes.data"] == again + stats["requests.writes"]


def test_the_queues_merge_rate_is_the_programs():
    stats = secnvm.run("encrypted", workload="atomic", settings=OVERFLOWING)["stats"]
    assert stats["wpq.reencryption.blocks"] >= 127 * stats["counters.overflows"] > 0
    assert stats["wpq.blocks"] < stats["requests.writes"] + 10  # And a few counter blocks.
    assert stats["wpq.merge_rate"] == stats["wpq.merges"] / stats["wpq.blocks"] > 0


@pytest.mark.long
def test_they_are_shown_and_drawn_apart(tmp_path):
    words = as_options(OVERFLOWING)
    words += ["--scheme=insecure", "--scheme=encrypted", "--workload=atomic", f"--plots={tmp_path}"]
    assert " re-enc " in command("compare", *words).stdout
    assert "re-encrypted" in (tmp_path / "writes-by-kind.svg").read_text()
