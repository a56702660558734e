"""Bad input, and the pieces of a message about it."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

_LONGEST_QUOTATION = 60
_MOST_CHOICES_LISTED = 12


class InputError(ValueError):
    """The user's mistake. The message names the cause, and the command exits with status 2."""


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """An exception that reached sst would be buried under two backtraces."""
    try:
        yield
    except InputError as error:
        print(f"secnvm: {error}", file=sys.stderr)
        sys.exit(2)


def quoted(text: str) -> str:
    """Users' text in quotes, cut short, with control characters spelled out."""
    return repr(text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + "...")


def known_name(what: str, name: object, choices: Collection[str]) -> str:
    """The choice that `name` spells, in any letter case. Otherwise the error gives the nearest."""
    spelled = str(name).strip().lower()
    if spelled in choices:
        return spelled
    message = f"unknown {what} {quoted(str(name))}; did you mean '{_nearest(spelled, choices)}'?"
    if len(choices) <= _MOST_CHOICES_LISTED:
        message += f" The choices are {', '.join(choices)}"
    raise InputError(message)


def known_names(what: str, names: str | Iterable[object], choices: Collection[str]) -> list[str]:
    """Of one name or several. Each choice comes once."""
    names = [names] if isinstance(names, str) else names
    return list(dict.fromkeys(known_name(what, name, choices) for name in names))


def require_count(what: str, value: object, least: int, most: int = 10**9) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError(
            f"{what} = {quoted(str(value))}: expected a whole number from {least} to {most}"
        )


def _nearest(name: str, choices: Collection[str]) -> str:
    from difflib import get_close_matches

    return get_close_matches(name[:_LONGEST_QUOTATION], choices, n=1, cutoff=0)[0]
