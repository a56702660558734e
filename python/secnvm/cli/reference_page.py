"""What `secnvm reference` prints: Markdown that also reads well in a terminal."""

from argparse import Action
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from secnvm.cli import options
from secnvm.cli.commands import COMMANDS, Command
from secnvm.cli.parser import Parser
from secnvm.cli.pieces import wrapped
from secnvm.configuration.catalog import Parameter
from secnvm.running.results import Document

_INTRODUCTION = """\
# Reference

This page is the output of `secnvm reference`, which reads the commands' parsers and the model's own
declarations. `make reference` refreshes it."""

_ABOUT_COMMANDS = """\
## Commands

`secnvm COMMAND --help` shows the same options for one command."""

_ABOUT_KEYS = """\
## Keys

Set one with `--set KEY=VALUE`. Each is shown with its default, which a machine or a scheme may
replace. Sizes are binary however they are spelled: `64kB` and `64 KB` are `64KiB`."""

_ABOUT_STATS = """\
## Statistics

Every result has all of these, with 0 where one does not apply."""


class _Listing(Parser):
    """Lists the options that are added. argparse's layout varies with terminal and version."""

    def __init__(self) -> None:
        super().__init__(add_help=False)
        self.helps: dict[str, str] = {}  # By the option as it is written.

    def add_argument(self, *names: str, **about: Any) -> Action:
        action = super().add_argument(*names, **about)
        more = " ..." if action.nargs == "+" else ""
        form = f"{', '.join(action.option_strings)} {about.get('metavar', '')}{more}".strip()
        self.helps[f"`{form}`{' (required)' if about.get('required') else ''}"] = about["help"]
        return action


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
        (_ABOUT_COMMANDS, _command_items()),
        ("## Machines", machines),
        (_ABOUT_KEYS, keys),
        (_ABOUT_STATS, stats),
        ("## Units and their ports", units),
    ):
        parts += [heading, "\n".join(items)]
    return "\n\n".join(parts)


def _command_items() -> Iterator[str]:
    """An option that several commands share is explained under the first of them."""
    explained: set[tuple[str, str]] = set()
    for text, add_options in (
        ("Without a command:", options.without_a_command),
        ("Every command takes:", options.of_every_command),
        *_commands("secnvm", COMMANDS),
    ):
        listing = _Listing()
        add_options(listing)
        yield _item(text)
        known = [form for form, about in listing.helps.items() if (form, about) in explained]
        if known:
            yield _item(f"As above: {', '.join(known)}", "  ")
        for form, about in listing.helps.items():
            if form not in known:
                yield _item(f"{form}: {about}", "  ")
        explained.update(listing.helps.items())


def _commands(
    prefix: str, commands: Mapping[str, Command]
) -> Iterator[tuple[str, Callable[[Parser], None]]]:
    for name, command in commands.items():
        if command.actions:
            yield from _commands(f"{prefix} {name}", command.actions)
        else:
            yield f"`{prefix} {name}`: {command.description}", command.add_options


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
