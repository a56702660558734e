"""What `secnvm reference` prints: Markdown that also reads well in a terminal."""

from secnvm.cli.pieces import wrapped
from secnvm.configuration.catalog import Parameter
from secnvm.running.results import Document

_INTRODUCTION = """\
# Reference

This page is the output of `secnvm reference`, which reads the model's own declarations.
`make reference` refreshes it."""

_ABOUT_KEYS = """\
## Keys

Set one with `--set KEY=VALUE`. Each is shown with its default, which a machine or a scheme may
replace. Sizes are binary however they are spelled: `64kB` and `64 KB` are `64KiB`."""

_ABOUT_STATS = """\
## Statistics

Every result has all of these, with 0 where one does not apply."""


def reference_page(document: Document) -> str:
    machines = [
        _item(f"`{name}`: {machine['summary']} From {machine['source']}.")
        for name, machine in document["machines"].items()
    ]
    keys = [_key(key, parameter) for key, parameter in document["keys"].items()]
    stats = [
        _item(f"`{name}` ({statistic['unit']}): {statistic['help']}")
        for name, statistic in document["stats"].items()
    ]
    units = [_unit(name, unit) for name, unit in document["units"].items()]
    parts = [_INTRODUCTION]
    for heading, items in (
        ("## Machines", machines),
        (_ABOUT_KEYS, keys),
        (_ABOUT_STATS, stats),
        ("## Units and their ports", units),
    ):
        parts += [heading, "\n".join(items)]
    return "\n\n".join(parts)


def _key(key: str, parameter: Parameter) -> str:
    allowed = "" if parameter["options"] else f" ({parameter['allowed']})"
    lines = [_item(f"`{key}={parameter['default']}`{allowed}: {parameter['help']}")]
    lines += [_item(f"`{name}`: {text}", "  ") for name, text in parameter["options"].items()]
    return "\n".join(lines)


def _unit(name: str, unit: Document) -> str:
    lines = [_item(f"`{name}`: {unit['help']}")]
    for port in unit["ports"]:
        number = "N" if port["links"] == "numbered" else ""
        lines.append(_item(f"`{port['name']}{number}`: {port['help']}", "  "))
    return "\n".join(lines)


def _item(text: str, indent: str = "") -> str:
    return wrapped(text, f"{indent}- ", f"{indent}  ")
