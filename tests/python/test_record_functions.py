"""Recording, and counting transactions, at named functions and at libpmemobj's."""

import pytest

import secnvm
from recorded import PROGRAMS, needs_examples, needs_recorder, operations
from support import document, refusal

pytestmark = needs_recorder

# Each of its two rounds has these fences: 3 in recurse, 10 in throws, 100 in insert, 10 in jumps,
# and 1,000 and 2,000 in the two puts.
NAMED = PROGRAMS / "named_functions"


@pytest.mark.parametrize(
    ("options", "fences", "transactions"),
    [
        ({"function": "recurse", "transaction": "recurse"}, 2 * 3, 2),
        ({"function": "throws", "transaction": "fences"}, 2 * 10, 2),
        ({"function": "jumps", "transaction": "store::Tree<long>::insert"}, 2 * 10, 0),
        (
            {
                "function": "store::put(char const *,unsigned long)",
                "transaction": "_ZN5store3putEi",
            },
            2 * 2000,
            0,
        ),
        (
            {"start_at": "throws", "stop_at": "store::put", "transaction": "store::Tree::insert"},
            2 * 120,
            2,
        ),
        ({"stop_at": "jumps"}, 113, 0),
    ],
)
def test_the_stretch_and_the_transactions(tmp_path, options, fences, transactions):
    recorded = secnvm.record(NAMED, out=tmp_path / "t", **options)
    assert (recorded["fences"], recorded["transactions"]) == (fences, transactions)
    assert (recorded["exit_status"], recorded["warnings"]) == (0, [])


def test_names_that_are_never_called_are_refused(tmp_path):
    names = ["--function=recur", "--start-at=put", "--stop-at=store", "--transaction=Tree::insert"]
    said = refusal("record", "--out", tmp_path / "t", *names, "--", NAMED)
    assert "no function named 'recur' or 'put' or 'store' or 'Tree::insert'" in said
    assert list(tmp_path.iterdir()) == []


def test_a_limit_may_come_before_a_function(tmp_path):
    recorded = secnvm.record(
        NAMED, out=tmp_path / "t", limit=10, stop_at="jumps", transaction="main"
    )
    assert recorded["warnings"] == [
        "no function named 'main' was called before the recording ended"
    ]


def test_an_empty_name_is_refused(tmp_path):
    with pytest.raises(secnvm.InputError, match="not the name of a function"):
        secnvm.record(NAMED, out=tmp_path / "t", function=" ")


@pytest.mark.long
@needs_examples
def test_the_outermost_transactions_of_libpmemobj_count_by_themselves(tmp_path):
    out = tmp_path / "t"
    secnvm.record(
        [PROGRAMS / "transactions", tmp_path / "pool"], out=out, start_at="pmemobj_tx_begin"
    )
    words = [word for word, _, _ in operations(out) if word in {"begin", "end", "mfence"}]
    assert " ".join(words) == "begin mfence end mfence" + " begin mfence mfence end" * 2
    assert document("trace", "info", out)["transactions"] == 3
