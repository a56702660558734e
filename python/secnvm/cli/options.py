"""The command line's grammar. An option's `dest` is the name of the API's argument."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from secnvm.catalog import PARAMETERS, VERSION
from secnvm.crashes import SECOND_CRASHES
from secnvm.engine import ENGINES
from secnvm.errors import InputError, known_name, quoted
from secnvm.pictures import FORMATS
from secnvm.presets import DEFAULT_MACHINE, MACHINES, SCHEMES, WORKLOAD_SUITES

_COMMANDS = {
    "schemes": "list each scheme: its policies, its crash contract, its source",
    "run": "run one simulation",
    "compare": "run schemes side by side, relative to the first",
    "crash": "crash at every point, recover, and check",
    "attack": "tamper with the NVM, and report what is detected",
    "sweep": "run a grid of simulations, in parallel and resumably",
    "plot": "draw the results of a sweep or a comparison, and write a report",
    "reproduce": "set a paper's claims beside our measurements, and redraw its figures",
    "survey": "compare all schemes on one machine, and rank the mixes of their policies",
    "record": "trace an unmodified program, one file for each thread",
    "trace": "describe a trace, or convert it to the binary format",
    "doctor": "say which optional pieces were found, and what each missing one would allow",
    "reference": "list every key and statistic, with its help",
}
_TRACE_ACTIONS = {
    "info": "give a trace's format, counts and footprint",
    "convert": "write a trace in secnvm's compressed binary format",
}
_EXIT_STATUSES = "Exit status: 0 fine, 1 the simulated system failed, 2 bad input, 3 secnvm failed."


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An option that is not given is left out, so that the API alone holds the defaults.
        super().__init__(allow_abbrev=False, argument_default=argparse.SUPPRESS, **options)

    def error(self, message: str) -> NoReturn:
        # argparse repeats the user's words as they are, line breaks and all.
        message = message if message.isprintable() else repr(message)[1:-1]
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _Once(argparse.Action):
    """Refuses a second value, which would otherwise silently replace the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest, values) != values:
            parser.error(f"{option_string} is given twice, with different values")
        setattr(namespace, self.dest, values)


def parse(words: Sequence[str]) -> dict[str, Any]:
    """Gives "command", "json" if it is asked for, and the arguments of the command's function."""
    if words and not words[0].startswith("-"):
        words = [known_name("command", words[0], _COMMANDS), *words[1:]]
    arguments = vars(_parser().parse_args(words))
    if "action" in arguments:
        arguments["command"] += f"_{arguments.pop('action')}"
    if "settings" in arguments:
        arguments["settings"] = dict(arguments["settings"])
    if arguments["command"] == "plot" and "at" in arguments:
        arguments["at"] = dict(arguments["at"])
    return arguments


def _parser() -> _Parser:
    parser = _Parser(
        prog="secnvm", description="Simulates secure non-volatile memory.", epilog=_EXIT_STATUSES
    )
    parser.add_argument("--version", action="version", version=f"secnvm {VERSION}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {
        name: subparsers.add_parser(name, help=summary, description=summary, epilog=_EXIT_STATUSES)
        for name, summary in _COMMANDS.items()
    }
    for name in ("run", "compare", "crash", "attack"):
        _add_run_options(commands[name], several=name == "compare")
    timeline = "write each request's path, for Perfetto; the timeline.* keys choose the window"
    commands["run"].add_argument("--timeline", action=_Once, metavar="FILE", help=timeline)
    only = "only this one, which may be a .toml file of your own; repeat it for several"
    commands["schemes"].add_argument(
        "--scheme", dest="schemes", action="append", metavar="S", help=only
    )
    _add_crash_options(commands["crash"])
    _add_record_options(commands["record"])
    _add_sweep_options(commands["sweep"])
    _add_plot_options(commands)
    _add_reproduce_options(commands["reproduce"])
    _add_survey_options(commands["survey"])
    tries = "of each attack on each target, running and powered off (default: 4)"
    commands["attack"].add_argument("--tries", action=_Once, type=int, metavar="N", help=tries)
    commands |= _add_trace_actions(commands.pop("trace"))
    for command in commands.values():
        command.add_argument("--json", action="store_true", help="print one JSON document")
    return parser


def _add_run_options(parser: _Parser, several: bool) -> None:
    add = parser.add_argument
    schemes = f"{', '.join(SCHEMES)}, or a .toml file of your own"
    workload = PARAMETERS["workload"]
    workloads = f"{workload['allowed']} (default: {workload['default']})"
    if several:
        workloads += f"; repeat it for several, or name a suite: {', '.join(WORKLOAD_SUITES)}"
        schemes += "; repeat it for each, with the baseline first"
        add("--scheme", dest="schemes", action="append", metavar="S", required=True, help=schemes)
        add("--workload", dest="workloads", action="append", metavar="W", help=workloads)
    else:
        add("--scheme", action=_Once, metavar="S", required=True, help=schemes)
        add("--workload", action=_Once, metavar="W", help=workloads)
    add(
        "--trace",
        dest="traces",
        action="extend",
        nargs="+",
        metavar="FILE",
        help="replay these in place of a workload, one file per core; - is standard input",
    )
    machines = f"{', '.join(MACHINES)}, or a .toml file of your own (default: {DEFAULT_MACHINE})"
    add("--machine", action=_Once, metavar="M", help=machines)
    _add_settings(parser, "pub.size=1MiB")
    add("--engine", action=_Once, metavar="E", help=f"{', '.join(ENGINES)} (default: embedded)")
    add("--ranks", action=_Once, type=int, metavar="N", help="MPI ranks, on SST (default: 1)")
    add("--frontend", action=_Once, metavar="F", help="builtin (the default), or ariel on SST")


def _add_settings(parser: _Parser, example: str) -> None:
    parser.add_argument(
        "--set",
        dest="settings",
        action="append",
        type=_setting,
        metavar="KEY=VALUE",
        help=f"such as {example}; `secnvm reference` lists the keys",
    )


def _add_trace_actions(parser: _Parser) -> dict[str, _Parser]:
    subparsers = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions = {
        name: subparsers.add_parser(name, help=summary, description=summary)
        for name, summary in _TRACE_ACTIONS.items()
    }
    for action in actions.values():
        action.add_argument("trace", metavar="FILE", help="in any format; - is standard input")
        _add_settings(action, "trace.format=usimm")
    actions["convert"].add_argument("out", metavar="OUT", help="the file to write")
    return actions


def _add_crash_options(parser: _Parser) -> None:
    add = parser.add_argument
    add("--points", action=_Once, type=int, metavar="N", help="a seeded sample (default: all)")
    add("--at", action=_Once, type=_point, metavar="P", help="one point: after P commits, or last")
    add("--anywhere", action="store_true", help="also the points that the contract does not cover")
    add(
        "--second-crash",
        action=_Once,
        metavar="WHEN",
        help=f"crash again inside recovery: {', '.join(SECOND_CRASHES)} (default: sample)",
    )
    add(
        "--carry-on",
        action=_Once,
        type=int,
        metavar="N",
        help="at so many points, restart the machine and finish the run (default: 2)",
    )


def _add_record_options(parser: _Parser) -> None:
    parser.usage = "%(prog)s --out FILE [options] -- PROGRAM [ARGUMENT ...]"
    parser.epilog = "Exit status: the program's own, or 2 if nothing could be recorded."
    add = parser.add_argument
    add("--out", action=_Once, metavar="FILE", required=True, help="then FILE.1, FILE.2 and so on")
    add("--skip", action=_Once, type=int, metavar="N", help="leave out the first N instructions")
    add("--limit", action=_Once, type=int, metavar="N", help="record N, then end the program")
    add("--region", action="store_true", help="only the regions that the program marks")
    rest = "with its arguments, which take up the rest of the line"
    add("program", nargs=argparse.REMAINDER, default=[], metavar="PROGRAM", help=rest)


def _add_sweep_options(parser: _Parser) -> None:
    add = parser.add_argument
    add("grid", metavar="FILE", help="the grid, in TOML")
    add("--out", action=_Once, metavar="DIR", required=True, help="only what it lacks is run")
    _add_jobs(parser)


def _add_reproduce_options(parser: _Parser) -> None:
    add = parser.add_argument
    add("papers", nargs="+", metavar="PAPER", help="thoth, plp, secpm, scue, rmcc, or all")
    out = "for the report and the runs; only what it lacks is run (default: reproduction)"
    add("--out", action=_Once, metavar="DIR", help=out)
    add("--scale", action=_Once, metavar="S", help="smoke, quick (the default), medium or full")
    figures = "only this figure, table or section, such as 8, II or V-F; repeat it for several"
    add("--figure", dest="figures", action="append", metavar="N", help=figures)
    schemes = "draw this scheme too, which may be a .toml file of your own; it alters no claim"
    add("--scheme", dest="schemes", action="append", metavar="S", help=schemes)
    add("--seeds", action=_Once, type=int, metavar="N", help="seeds 1 to N (default: the scale's)")
    _add_settings(parser, "nvm.banks=32")
    _add_jobs(parser)


def _add_survey_options(parser: _Parser) -> None:
    add = parser.add_argument
    out = "for the report and the runs; only what it lacks is run (default: survey)"
    add("--out", action=_Once, metavar="DIR", help=out)
    add("--scale", action=_Once, metavar="S", help="quick (the default) or full")
    schemes = "a .toml file of your own joins the others; built-in names leave out all but those"
    add("--scheme", dest="schemes", action="append", metavar="S", help=schemes)
    traces = "one recording, a file for each core, in place of the example programs"
    add("--trace", dest="traces", action="extend", nargs="+", metavar="FILE", help=traces)
    _add_jobs(parser)


def _add_jobs(parser: _Parser) -> None:
    workers = "runs at a time (default: as many as fill the cores; under mpirun, 1 on each rank)"
    parser.add_argument("--jobs", action=_Once, type=int, metavar="N", help=workers)


def _add_plot_options(commands: dict[str, _Parser]) -> None:
    add = commands["plot"].add_argument
    sources = "a sweep's folder or results.json, or the saved output of compare or run with --json"
    add("source", metavar="SOURCE", help=sources)
    add("--out", action=_Once, metavar="DIR", required=True, help="for pictures and report.html")
    add(
        "--baseline", action=_Once, metavar="S", help="the scheme to divide by (default: the first)"
    )
    at = "the value of a varied key to draw at (default: its first)"
    add("--at", action="append", type=_setting, metavar="KEY=VALUE", help=at)
    also = "also draw this statistic; repeat it for several"
    add("--statistic", dest="statistics", action="append", metavar="NAME", help=also)
    formats = f"{', '.join(FORMATS)}; repeat it for several (default: all)"
    add("--format", dest="formats", action="append", metavar="F", help=formats)
    short = "also draw the results, as `secnvm plot` does, into"
    commands["compare"].add_argument("--plots", action=_Once, metavar="DIR", help=f"{short} DIR")
    commands["sweep"].add_argument("--plots", action="store_true", help=f"{short} DIR/plots")


def _point(text: str) -> int | str:
    return int(text) if text.isdecimal() else text.strip().lower()


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, not {quoted(text)}")
    return key.strip().lower(), value
