"""Reads a sweep file, and says where in it a mistake is."""

import codecs
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from secnvm.errors import InputError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_MOST_BYTES = 1 << 20
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SECTION = re.compile(r"^(set|vary|together)\.")


@dataclass(frozen=True)
class Source:
    """A grid's description. One that was made in memory has no name and no text."""

    members: Mapping[str, object]
    folder: Path  # Relative paths start here.
    name: str = ""
    text: str = ""

    @contextmanager
    def blaming(self, key: str, value: object = None) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.mistake(str(error), key, value) from None

    def mistake(self, message: str, key: str = "", value: object = None) -> InputError:
        if not self.name:
            return InputError(message)
        line = self._line_of(key, value)
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {message}")

    def _line_of(self, key: str, value: object) -> int | None:
        """tomllib keeps no positions, so this looks for the key, and from there for the value."""
        lines = [line.partition("#")[0] for line in self.text.split("\n")]
        starts = list(_names(lines))
        found = [at for at, name in starts if name == key.strip().lower()]
        if not found:
            return None
        if value is not None:
            spelled = re.compile(rf"(?<![\w.-]){re.escape(str(value))}(?![\w.-])", re.IGNORECASE)
            end = next((at for at, _ in starts if at > found[-1]), len(lines))
            return 1 + next(
                (at for at in range(found[-1], end) if spelled.search(lines[at])), found[-1]
            )
        return found[-1] + 1


def _names(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line that starts a table or a key, with the dotted name that it has in its section."""
    table = ""
    for at, line in enumerate(lines):
        bare = re.sub(r"[\s\"']", "", line).lower()
        if header := re.fullmatch(r"\s*\[\[?\s*([A-Za-z][^\[\],]*)\]\]?\s*", line):
            table = re.sub(r"[\s\"']", "", header[1]).lower() + "."
            yield at, table[:-1]
        elif "=" in bare:
            yield at, _SECTION.sub("", table + bare.partition("=")[0])


def read_source(path: str | os.PathLike[str]) -> Source:
    name = os.fspath(path)
    shown = name if name.isprintable() else repr(name)
    try:
        with Path(name).open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"the sweep file '{shown}' cannot be read: {reason}") from None
    if len(content) > _MOST_BYTES:
        raise InputError(f"{shown}: a sweep file may have at most {_MOST_BYTES >> 20} MiB")
    try:
        text = content.decode("utf-16" if content.startswith(_UTF16_MARKS) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{shown}, line {line}: this is not UTF-8 text") from None
    text = re.sub(r"\r\n?", "\n", text)
    try:
        members = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{shown}: this is not valid TOML: {error}") from None
    return Source(members, Path(name).absolute().parent, shown, text)
