"""A saved run's batches, intervals and drift. The first release wrote none of them."""

from collections.abc import Mapping
from typing import Any

from secnvm.errors import InputError, quoted
from secnvm.pictures.members import list_member, member, number
from secnvm.running.batches import Batches, batch_columns
from secnvm.running.intervals import ENDS, Interval

Record = Mapping[str, Any]


def batches_in(record: Record) -> Batches | None:
    if record.get("batches") is None:
        return None
    batches = _columns(record)
    for name in ("placement", "operations"):
        member(batches, name, list)
    if not all(batches["operations"]):
        raise InputError("a batch has no operations")
    return batches


def batches_of_outcome(outcome: Record) -> Batches | None:
    """SST's outcome_file has the counters alone."""
    if not outcome.get("batches"):
        return None
    try:
        return batch_columns([_columns(outcome)], everything=False)
    except KeyError as error:
        raise InputError(f"'batches' lacks {error}") from None


def intervals_in(record: Record) -> dict[str, Interval]:
    saved = member(record, "intervals", dict) if "intervals" in record else {}
    intervals = {name: _numbers(saved, name) for name in saved if saved[name] is not None}
    for name, ends in intervals.items():
        if len(ends) != len(ENDS):
            raise InputError(f"the interval of {quoted(name)} needs two ends")
    return intervals


def drift_in(record: Record) -> list[str]:
    """A result has a record for each cause, and a sweep's row has only its text."""
    causes = member(record, "drift", list) if "drift" in record else []
    return [
        member(each if isinstance(each, dict) else {"text": each}, "text", str) for each in causes
    ]


def _columns(record: Record) -> dict[str, list[Any]]:
    saved = member(record, "batches", dict)
    columns = {name: _numbers(saved, name) for name in saved}
    if len(set(map(len, columns.values()))) > 1:
        raise InputError("the columns of 'batches' are of unlike lengths")
    return columns


def _numbers(record: Record, name: str) -> list[float]:
    return [number(name, each) for each in list_member(record, name, object)]
