"""Keys with their values. Names are checked here; values stay text, for the model to check."""

import os
from collections.abc import Mapping

from secnvm.configuration.catalog import PARAMETERS
from secnvm.errors import InputError, known_name, quoted

Config = dict[str, str]
Settings = Mapping[str, object]

# The keys that name files for a run to write.
RECORD_KEYS = ("wpq.journal", "engine.boundary_log")

_NUMBER_KINDS = ("count", "choice")


def chosen_settings(settings: Settings | None) -> Config:
    """The user's settings alone, as text."""
    known = {known_name("key", key, PARAMETERS): value for key, value in (settings or {}).items()}
    return {key: _as_text(key, value) for key, value in known.items()}


def chosen_keys(settings: Settings | None) -> set[str]:
    """The keys that the user expects an effect of: none, if they hand back a whole `config`."""
    keys = set(chosen_settings(settings))
    return set() if keys == PARAMETERS.keys() else keys


def typed(key: str, value: str) -> int | bool | str:
    """A value in canonical spelling, as results hold it."""
    kind = PARAMETERS[key]["kind"]
    if kind == "flag":
        return value == "true"
    return int(value) if kind in _NUMBER_KINDS and value.isdigit() else value


def _as_text(key: str, value: object) -> str:
    # A lone surrogate is how Python holds a stray byte. Any other has no bytes to give the model.
    text = str(value)
    if "\0" in text:  # It would cut a file's name short.
        raise InputError(f"{key} = {quoted(text)}: a value cannot hold a NUL character")
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        raise InputError(f"{key} = {quoted(text)}: this is not valid text") from None
    return text
