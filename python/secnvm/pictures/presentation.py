"""How an author wants the pictures: a style file, and the options that override it.

A label of the scheme `thoth` also serves `thoth*` and `thoth (wpq.entries=16)`, unless they have
their own, and one of the picture `speedup` also serves `speedup-against-KEY`. `geomean` and `mean`
count as workloads, and `x.operations` is the axis of the pictures by batch.
"""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from secnvm.configuration.toml_source import Source, flattened, read_source
from secnvm.errors import InputError, known_name, quoted
from secnvm.pictures import plain_name
from secnvm.pictures.widths import in_inches

_FORMAT = 1
_SWITCHES = ("title", "note", "mean")
_MEMBERS = ("width", *_SWITCHES, "labels", "format")
# `queue` is a workload and a part, so a label says which kind of name it is for.
_KINDS = {
    "scheme": "scheme",
    "workload": "workload",
    "part": "part of a breakdown",
    "x": "horizontal axis",
    "y": "picture",
}


@dataclass(frozen=True)
class _Label:
    text: str
    file: str  # Empty for an option.


@dataclass(frozen=True)
class Presentation:
    width: float | None = None  # In inches.
    title: bool = True
    note: bool = True
    mean: bool = True
    labels: Mapping[tuple[str, str], _Label] = field(default_factory=dict)  # By kind and name.

    def label(self, kind: str, name: str, default: str | None = None) -> str:
        """The label of "thoth" also serves "thoth*" and "thoth (pub.size=1MiB)"."""
        for stem in (name, plain_name(name)):
            if found := self.labels.get((kind, stem.lower())):
                return found.text + name.removeprefix(stem)
        return name if default is None else default

    def check_labels(self, names: Mapping[str, Collection[str]]) -> list[str]:
        """Against the names of each kind that will be drawn. Gives warnings.

        One file serves a whole paper, so its spare labels count only if they look misspelled.
        """
        warnings = []
        for (kind, name), label in self.labels.items():
            known = {stem.lower(): None for its in names[kind] for stem in (plain_name(its), its)}
            if name in known:
                continue
            if not label.file:
                if not known:
                    raise InputError(f"cannot label {quoted(name)}: there is no {_KINDS[kind]}")
                known_name(_KINDS[kind], name, known)
            bare = [each for each in known if (kind, each) not in self.labels]
            for near in get_close_matches(name, bare, n=1, cutoff=0.75):
                warnings.append(
                    f"{label.file} has a label for {quoted(name)}, which is not drawn, "
                    f"and none for {quoted(near)}"
                )
        for kind in ("scheme", "workload", "part"):
            first: dict[str, str] = {}
            for name in names[kind]:
                if (other := first.setdefault(text := self.label(kind, name), name)) != name:
                    both = f"{quoted(other)} and {quoted(name)}"
                    raise InputError(f"{both} would both be labelled {quoted(text)}")
        return warnings


def presentation(style: str | os.PathLike[str] | None, **options: object) -> Presentation:
    """Options that are None leave the choice to the file."""
    chosen = Presentation()
    if style is not None:
        chosen = _changed(chosen, read_source(style, "style"))
    given = {name: value for name, value in options.items() if value is not None}
    return _changed(chosen, Source(given, folder=Path()))


def _changed(chosen: Presentation, source: Source) -> Presentation:
    changes: dict[str, Any] = {}
    for name, value in source.known_members(_MEMBERS, _FORMAT, "[labels.x]").items():
        if name == "labels":
            changes[name] = {**chosen.labels, **_labels(source, value)}
        elif name == "width":
            with source.blaming(name):
                changes[name] = in_inches(str(value))  # A bare 2 could mean columns or inches.
        elif name in _SWITCHES:
            if not isinstance(value, bool):
                raise source.mistake(f"{name} = {quoted(str(value))}: expected true or false", name)
            changes[name] = value
    return replace(chosen, **changes)


def _labels(source: Source, table: object) -> dict[tuple[str, str], _Label]:
    if not isinstance(table, Mapping):
        raise source.mistake('labels must be a table, as of scheme.thoth = "Thoth"', "labels")
    labels = {}
    for key, text in flattened(table):
        kind, _, name = (each.strip().lower() for each in key.partition("."))
        with source.blaming(f"labels.{key}"):
            if kind in _KINDS and not name and text == {}:
                continue  # A heading with nothing under it yet.
            if kind not in _KINDS or not name:
                raise InputError(
                    f"cannot label {quoted(key)}: expected KIND.NAME, as in scheme.thoth, "
                    f"where KIND is one of {', '.join(_KINDS)}"
                )
            if name in ("width", *_SWITCHES) and (name != "mean" or isinstance(text, bool)):
                raise InputError(f"{name} belongs at the top, before any table of labels")
            if not isinstance(text, str):
                raise InputError(f"the label of {quoted(key)} must be text in quotes")
            if (kind, name) in labels:
                raise InputError(f"{quoted(key)} is labelled twice")
            labels[kind, name] = _Label(text, source.name)
    return labels
