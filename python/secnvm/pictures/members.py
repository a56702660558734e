"""The members of a saved document, each refused with its name if it is missing or mistyped."""

from collections.abc import Mapping
from typing import Any

from secnvm.errors import InputError, quoted

_LARGEST_STATISTIC = 2**64


def member(record: Mapping[str, Any], name: str, kind: Any) -> Any:
    if name not in record:
        raise InputError(f"{quoted(name)} is missing")
    if not isinstance(record[name], kind):
        raise InputError(f"{quoted(name)} cannot be {quoted(str(record[name]))}")
    return record[name]


def number(name: str, value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= _LARGEST_STATISTIC:
        raise InputError(f"{quoted(name)} is {quoted(str(value))}, which no statistic can be")
    statistic: float = value
    return statistic


def list_member(record: Mapping[str, Any], name: str, kind: type) -> list[Any]:
    return [member({name: each}, name, kind) for each in member(record, name, list)]
