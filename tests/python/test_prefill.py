"""Structures that start filled, in whole runs."""

import pytest

import secnvm

CONTAINERS = ["queue", "btree", "hashmap", "rbtree", "ctree"]
SMALL = {"cores": 2, "workload.footprint": "1MiB", "workload.warmup": 0}


def counts(workload, prefill, operations, **settings):
    keys = SMALL | {"workload.prefill": prefill, "workload.operations": operations} | settings
    stats = secnvm.run("insecure", workload=workload, settings=keys)["stats"]
    assert stats["core.operations"] == 2 * operations
    return [stats[f"workload.{name}"] for name in ("inserts", "deletes", "items")]


# An item is 128 bytes of payload and its share of the index.
@pytest.mark.parametrize(
    ("workload", "item_bytes"), [("queue", 128), ("hashmap", 168), ("rbtree", 192), ("ctree", 192)]
)
def test_the_items_are_the_fill_and_the_inserts_less_the_deletes(workload, item_bytes):
    inserts, deletes, items = counts(workload, "48KiB", 100)
    assert items == 2 * (48 * 1024 // item_bytes) + inserts - deletes


def test_a_filled_map_gets_three_inserts_and_three_deletes_for_each_update():
    inserts, deletes, _ = counts("hashmap", "48KiB", 3500)
    assert inserts == pytest.approx(3000, abs=60)
    assert deletes == pytest.approx(3000, abs=60)


def test_an_empty_queue_grows():
    inserts, deletes, items = counts("queue", 0, 500)
    assert deletes == pytest.approx(200, abs=40)
    assert (inserts, items) == (1000 - deletes, inserts - deletes)


def test_the_warm_up_adds_items_but_no_inserts():
    settings = {"workload.delete_share": "0%", "workload.warmup": 30}
    assert counts("queue", "1280B", 20, **settings) == [2 * 20, 0, 2 * (10 + 30 + 20)]


@pytest.mark.parametrize("workload", CONTAINERS)
def test_a_filled_structure_recovers_from_every_crash(workload):
    settings = SMALL | {"workload.prefill": "2KiB", "workload.operations": 5}
    assert secnvm.crash("anubis", workload=workload, settings=settings)["first_failure"] is None


@pytest.mark.parametrize(
    ("key", "value", "advice"),
    [
        ("workload.prefill", "2MiB", "raise workload.footprint"),
        ("workload.prefill", "101%", "0% to 100%, or auto"),
        ("workload.prefill", "half", "such as 16MiB"),
        ("workload.delete_share", "some", "or auto"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(key, value, advice):
    with pytest.raises(secnvm.InputError, match=f"{key} = .*{advice}"):
        secnvm.run("insecure", workload="btree", settings=SMALL | {key: value})
