"""Every command. A new one is a row here, its options, and a function of its name in `secnvm`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from secnvm.cli import options
from secnvm.cli.parser import Parser
from secnvm.configuration.catalog import load_plugins
from secnvm.errors import known_name

_EXIT_STATUSES = "Exit status: 0 fine, 1 the simulated system failed, 2 bad input, 3 secnvm failed."
_PROGRAM = "End the line with `-- PROGRAM [ARGUMENT ...]` to simulate a program of your own."


@dataclass(frozen=True)
class Command:
    summary: str
    add_options: Callable[[Parser], None] = lambda _parser: None
    # The module of secnvm.cli whose `obey` calls it, prints, and gives the exit status.
    module: str = "one_document"
    actions: "Mapping[str, Command] | None" = None
    takes_program: bool = False  # After "--", and only there: a stray word must not be run.

    @property
    def description(self) -> str:
        return f"{self.summary}. {_PROGRAM}" if self.takes_program else self.summary

    def obey(self, function: str, arguments: dict[str, Any], as_json: bool) -> int:
        call = getattr(import_module("secnvm"), function)
        return int(import_module(f"secnvm.cli.{self.module}").obey(call, arguments, as_json))


_TRACE_ACTIONS = {
    "info": Command("give a trace's format, counts and footprint", options.trace_info),
    "convert": Command("write a trace in secnvm's compressed binary format", options.trace_convert),
}
COMMANDS = {
    "schemes": Command(
        "list each scheme: its policies, its crash contract, its source", options.schemes
    ),
    "run": Command("run one simulation", options.run, takes_program=True),
    "compare": Command(
        "run schemes side by side, relative to the first", options.compare, takes_program=True
    ),
    "crash": Command("crash at every point, recover, and check", options.crash),
    "attack": Command("tamper with the NVM, and report what is detected", options.attack),
    "check": Command(
        "hold a scheme to its guarantees, by crashes and attacks on several machines", options.check
    ),
    "soak": Command("crash and attack random mixes of policies for a while", options.soak),
    "sweep": Command(
        "run a grid of simulations, in parallel and resumably", options.sweep, "many_runs"
    ),
    "plot": Command(
        "draw the results of a sweep or a comparison, and write a report", options.plot
    ),
    "reproduce": Command(
        "set a paper's claims beside our measurements, and redraw its figures",
        options.reproduce,
        "many_runs",
    ),
    "survey": Command(
        "compare all schemes on one machine, and rank the mixes of their policies",
        options.survey,
        "many_runs",
    ),
    "record": Command(
        "trace an unmodified program, one file for each thread", options.record, "record"
    ),
    "trace": Command(
        "describe a trace, or convert it to the binary format", actions=_TRACE_ACTIONS
    ),
    "doctor": Command(
        "say which optional pieces were found, and what each missing one would allow"
    ),
    "reference": Command("list every command, key and statistic, with its help"),
}


def parse(words: Sequence[str]) -> Callable[[], int]:
    """Gives what the words ask for, as a function that does it and gives the exit status."""
    if words and not words[0].startswith("-"):
        words = [known_name("command", words[0], COMMANDS), *words[1:]]
    after_dashes: dict[str, Any] = {}
    if "--" in words and words[0] in COMMANDS and COMMANDS[words[0]].takes_program:
        at = words.index("--")
        words, after_dashes = words[:at], {"program": words[at + 1 :]}
    parser = Parser(
        prog="secnvm", description="Simulates secure non-volatile memory.", epilog=_EXIT_STATUSES
    )
    options.without_a_command(parser)
    _add_commands(parser, "command", COMMANDS)
    arguments = vars(parser.parse_args(words)) | after_dashes

    names = [arguments.pop(level) for level in ("command", "action") if level in arguments]
    as_json = arguments.pop("json", False)
    load_plugins(arguments.pop("plugins", ()))
    return lambda: COMMANDS[names[0]].obey("_".join(names), arguments, as_json)


def _add_commands(parser: Parser, level: str, commands: Mapping[str, Command]) -> None:
    subparsers = parser.add_subparsers(dest=level, metavar=level.upper(), required=True)
    for name, command in commands.items():
        own = subparsers.add_parser(
            name, help=command.summary, description=command.description, epilog=_EXIT_STATUSES
        )
        if command.actions:
            _add_commands(own, "action", command.actions)
        else:
            command.add_options(own)
            options.of_every_command(own)
