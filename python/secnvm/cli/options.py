"""Each command's options. An option's `dest` is the name of the API's argument."""

import argparse

from secnvm.checks.crashes import SECOND_CRASHES
from secnvm.cli.parser import Assignments, Once, Parser, PrintCmakeDir
from secnvm.configuration.catalog import PARAMETERS, VERSION
from secnvm.configuration.presets import (
    DEFAULT_MACHINE,
    MACHINES,
    PMDK_MAPS,
    SCHEMES,
    WORKLOAD_SUITES,
)
from secnvm.pictures import FORMATS
from secnvm.running.engine import ENGINES

_ALSO_DRAW = "also draw the results, as `secnvm plot` does, into"
_AS_CONFIGURED = "do not shrink the sizes that you left open until every mechanism fires"
_SCHEMES = f"{', '.join(SCHEMES)}, or a .toml file of your own"
_MACHINES = f"{', '.join(MACHINES)}, or a .toml file of your own (default: {DEFAULT_MACHINE})"


def without_a_command(parser: Parser) -> None:
    add = parser.add_argument
    add("--version", action="version", version=f"secnvm {VERSION}", help="show the version")
    where = "show the secnvm_DIR for building a plug-in"
    add("--cmake-dir", action=PrintCmakeDir, nargs=0, help=where)


def of_every_command(parser: Parser) -> None:
    add = parser.add_argument
    plugin = "load policies or workloads of your own; repeat it for several"
    add("--plugin", dest="plugins", action="append", metavar="FILE", help=plugin)
    add("--json", action="store_true", help="print one JSON document, and nothing else")


def schemes(parser: Parser) -> None:
    only = "only this one, which may be a .toml file of your own; repeat it for several"
    parser.add_argument("--scheme", dest="schemes", action="append", metavar="S", help=only)


def run(parser: Parser) -> None:
    _add_run_options(parser)
    timeline = "write each request's path, for Perfetto; the timeline.* keys choose the window"
    parser.add_argument("--timeline", action=Once, metavar="FILE", help=timeline)


def compare(parser: Parser) -> None:
    _add_run_options(parser, several=True)
    parser.add_argument("--plots", action=Once, metavar="DIR", help=f"{_ALSO_DRAW} DIR")


def crash(parser: Parser) -> None:
    _add_run_options(parser)
    parser.add_argument("--as-configured", action="store_true", help=_AS_CONFIGURED)
    add = parser.add_argument
    add(
        "--points",
        action=Once,
        type=int,
        metavar="N",
        help="crash at a seeded sample of N points (default: all of them; under eADR, 100)",
    )
    add(
        "--at",
        action=Once,
        type=_point,
        metavar="P",
        help="crash at one point: after P commits (under eADR, after P nanoseconds), or last",
    )
    anywhere = "also crash at the points that the scheme's contract does not cover"
    add("--anywhere", action="store_true", help=anywhere)
    add(
        "--second-crash",
        action=Once,
        metavar="WHEN",
        help=f"crash again inside recovery: {', '.join(SECOND_CRASHES)}. The default is sample, "
        "which is once at one point in eight; all is after each of recovery's commits",
    )
    add(
        "--carry-on",
        action=Once,
        type=int,
        metavar="N",
        help="at so many points, restart the machine and finish the run (default: 2)",
    )
    add(
        "--no-battery",
        dest="battery",
        action="store_false",
        help="under eADR, leave out the drain of caches in which every line is dirty",
    )


def attack(parser: Parser) -> None:
    _add_run_options(parser)
    parser.add_argument("--as-configured", action="store_true", help=_AS_CONFIGURED)
    tries = "how often each attack is tried on each target, running and powered off (default: 4)"
    parser.add_argument("--tries", action=Once, type=int, metavar="N", help=tries)


def check(parser: Parser) -> None:
    add = parser.add_argument
    add("--scheme", action=Once, metavar="S", required=True, help=_SCHEMES)
    _add_machine(parser)
    _add_settings(parser, "seed=2")
    add("--stop-early", action="store_true", help="end at the first failure, and give no advice")


def soak(parser: Parser) -> None:
    add = parser.add_argument
    seconds = "how long to go on; 0 tries one mix (default: 60)"
    add("--seconds", action=Once, type=int, metavar="N", help=seconds)
    add("--seed", action=Once, type=int, metavar="N", help="the first mix's seed (default: 1)")
    points = "crash each mix that recovers in further runs, until it has had so many points"
    add("--points", action=Once, type=int, metavar="N", help=points)


def sweep(parser: Parser) -> None:
    add = parser.add_argument
    add("grid", metavar="FILE", help="the grid, in TOML")
    out = "the folder for the runs, results.csv and results.json; only what it lacks is run"
    add("--out", action=Once, metavar="DIR", required=True, help=out)
    _add_jobs(parser)
    add("--plots", action="store_true", help=f"{_ALSO_DRAW} DIR/plots")


def plot(parser: Parser) -> None:
    add = parser.add_argument
    sources = "a sweep's folder or table, saved --json of compare, run or crash, or an outcome_file"
    add("source", metavar="SOURCE", help=sources)
    out = "the folder for the pictures and report.html; files of the same names are replaced"
    add("--out", action=Once, metavar="DIR", required=True, help=out)
    add("--baseline", action=Once, metavar="S", help="the scheme to divide by (default: the first)")
    at = "the value of a varied key to draw at (default: its first); repeat it for other keys"
    add("--at", action=Assignments, metavar="KEY=VALUE", help=at)
    also = "also draw this statistic; repeat it for several"
    add("--statistic", dest="statistics", action="append", metavar="NAME", help=also)
    formats = f"{', '.join(FORMATS)} (the default is all three), or tex for tables; repeat it"
    add("--format", dest="formats", action="append", metavar="F", help=formats)
    style = "a .toml file with width, title, note, mean and [labels]; the options below override it"
    add("--style", action=Once, metavar="FILE", help=style)
    label = "what to call a name, as in scheme.thoth=Thoth; KIND is scheme, workload, part, x or y"
    label += "; repeat it for several"
    add("--label", dest="labels", action=Assignments, metavar="KIND.NAME=TEXT", help=label)
    width = "column (3.33 inches), page (7 inches), or 1.5 to 20 inches in the unit in, cm, mm, bp"
    width += " or TeX's pt, as in 8.5cm (default: a column, if the picture fits)"
    add("--width", action=Once, metavar="W", help=width)
    switch = argparse.BooleanOptionalAction
    add("--title", action=switch, help="draw a title above each picture, as by default")
    add("--note", action=switch, help="draw a note below each picture, as by default")
    add("--mean", action=switch, help="end bars with a group for the mean, as by default")


def reproduce(parser: Parser) -> None:
    add = parser.add_argument
    add("papers", nargs="+", metavar="PAPER", help="thoth, plp, secpm, scue, rmcc, or all")
    out = "the folder for the report and runs; only what it lacks is run (default: reproduction)"
    add("--out", action=Once, metavar="DIR", help=out)
    add("--scale", action=Once, metavar="S", help="smoke, quick (the default), medium or full")
    figures = "only this figure, table or section, such as 8, II or V-F; repeat it for several"
    add("--figure", dest="figures", action="append", metavar="N", help=figures)
    claims = "only this claim, and no figure; * stands for any part of its id"
    add("--claim", dest="claims", action="append", metavar="ID", help=claims)
    workloads = "in place of the paper's workloads; repeat it for several"
    add("--workload", dest="workloads", action="append", metavar="W", help=workloads)
    schemes = "draw this scheme too, which may be a .toml file of your own; it alters no claim"
    add("--scheme", dest="schemes", action="append", metavar="S", help=schemes)
    add("--seeds", action=Once, type=int, metavar="N", help="seeds 1 to N (default: the scale's)")
    _add_settings(parser, "nvm.banks=32")
    _add_jobs(parser)


def survey(parser: Parser) -> None:
    add = parser.add_argument
    out = "the folder for the report and runs; only what it lacks is run (default: survey)"
    add("--out", action=Once, metavar="DIR", help=out)
    add("--scale", action=Once, metavar="S", help="quick (the default) or full")
    schemes = "a .toml file of your own joins the others; built-in names leave out all but those"
    add("--scheme", dest="schemes", action="append", metavar="S", help=schemes)
    traces = "one recording, a file for each core, in place of the example programs"
    add("--trace", dest="traces", action="extend", nargs="+", metavar="FILE", help=traces)
    _add_jobs(parser)


def record(parser: Parser) -> None:
    parser.usage = "%(prog)s --out FILE [options] -- PROGRAM [ARGUMENT ...]"
    parser.epilog = "Exit status: the program's own, or 2 if nothing could be recorded."
    add = parser.add_argument
    out = "the first thread's trace; further threads go to FILE.1, FILE.2 and so on"
    add("--out", action=Once, metavar="FILE", required=True, help=out)
    add("--skip", action=Once, type=int, metavar="N", help="leave out the first N instructions")
    limit = "record N instructions, and then end the program at once"
    add("--limit", action=Once, type=int, metavar="N", help=limit)
    region = "record only between secnvm_begin_region() and secnvm_end_region()"
    add("--region", action="store_true", help=region)
    for option, meaning in (
        ("--function", "record only while some thread is inside a call of this function"),
        ("--start-at", "start recording at a call of this function"),
        ("--stop-at", "stop recording at a call of this function; the program runs on"),
        ("--transaction", "count each call of this function as a transaction (default: PMDK's)"),
    ):
        add(option, action=Once, metavar="NAME", help=meaning)
    rest = "the program with its arguments, which take up the rest of the line"
    add("program", nargs=argparse.REMAINDER, default=[], metavar="PROGRAM", help=rest)


def trace_info(parser: Parser) -> None:
    parser.add_argument("trace", metavar="FILE", help="a trace in any format; - is standard input")
    _add_settings(parser, "trace.format=usimm")


def trace_convert(parser: Parser) -> None:
    trace_info(parser)
    parser.add_argument("out", metavar="OUT", help="the file to write")


def _add_run_options(parser: Parser, several: bool = False) -> None:
    add = parser.add_argument
    schemes = _SCHEMES
    workload = PARAMETERS["workload"]
    workloads = f"{workload['allowed']}, {', '.join(PMDK_MAPS)}, or a .toml file that names a mix"
    workloads += f" or weighted windows (default: {workload['default']})"
    if several:
        workloads += f"; repeat it for several, or name a suite: {', '.join(WORKLOAD_SUITES)}"
        schemes += "; repeat it for each, with the baseline first"
        add("--scheme", dest="schemes", action="append", metavar="S", required=True, help=schemes)
        add("--workload", dest="workloads", action="append", metavar="W", help=workloads)
    else:
        add("--scheme", action=Once, metavar="S", required=True, help=schemes)
        add("--workload", action=Once, metavar="W", help=workloads)
    add(
        "--trace",
        dest="traces",
        action="extend",
        nargs="+",
        metavar="FILE",
        help="replay these in place of a workload, one file per core; - is standard input",
    )
    _add_machine(parser)
    _add_settings(parser, "pub.size=1MiB")
    engines = f"the simulator that runs the model: {', '.join(ENGINES)} (default: embedded)"
    add("--engine", action=Once, metavar="E", help=engines)
    add("--ranks", action=Once, type=int, metavar="N", help="MPI ranks, on SST (default: 1)")
    front_ends = "the cores and caches: builtin (the default), or ariel on SST"
    add("--frontend", action=Once, metavar="F", help=front_ends)


def _add_machine(parser: Parser) -> None:
    parser.add_argument("--machine", action=Once, metavar="M", help=_MACHINES)
    device = "the memory, as an NVMain .config, a DRAMsim3 .ini or a Ramulator 2 .yaml describes it"
    parser.add_argument("--device", action=Once, metavar="FILE", help=device)


def _add_settings(parser: Parser, example: str) -> None:
    parser.add_argument(
        "--set",
        dest="settings",
        action=Assignments,
        metavar="KEY=VALUE",
        help=f"set a key, such as {example}; repeat it for several. `secnvm reference` lists them",
    )


def _add_jobs(parser: Parser) -> None:
    workers = "runs at a time (default: as many as fill the cores; under mpirun, 1 on each rank)"
    parser.add_argument("--jobs", action=Once, type=int, metavar="N", help=workers)


def _point(text: str) -> int | str:
    return int(text) if text.isdecimal() else text.strip().lower()
