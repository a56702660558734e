"""Each command's document, as people read it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from secnvm.cli.doctor_text import doctor_text
from secnvm.cli.pieces import (
    duration,
    factor,
    heading,
    input_name,
    scheme_name,
    short_count,
    table,
    wrapped,
)
from secnvm.cli.plot_text import plot_text
from secnvm.cli.reference_page import reference_page
from secnvm.cli.trace_text import trace_text
from secnvm.cli.verdicts import attack_text, check_text, crash_text, soak_text
from secnvm.configuration.catalog import BLOCK_KINDS, PROGRAM_WRITES, REENCRYPTED_WRITES
from secnvm.configuration.guarantees import UNLIKE, Guarantees, guarantees_table
from secnvm.running.results import Document, relative

_HEADLINE_STATS = ("instructions", "requests.reads", "requests.writes")
_LATENCIES = ("latency.read_ns", "latency.write_ns", "latency.array_write_ns")


def notes(document: Document, runs: Sequence[Document]) -> list[str]:
    """Each distinct warning and failure once, with the runs that it concerns."""
    sources: dict[tuple[str, str], list[Document]] = defaultdict(list)
    if not runs:
        sources |= {("warning", warning): [] for warning in document.get("warnings", [])}
    for run in runs:
        for warning in dict.fromkeys([*run["warnings"], *document.get("warnings", [])]):
            sources["warning", warning].append(run)
        if run["failure"]:
            sources["failed", run["failure"]].append(run)
    lines = []
    for (kind, message), concerned in sources.items():
        for line in f"{kind}{_scope(concerned, runs)}: {message}".splitlines():
            lines.append(wrapped(line, "", "  "))
    return lines


def _scope(concerned: Sequence[Document], runs: Sequence[Document]) -> str:
    parts = []
    for member in ("scheme", "workload"):
        names = dict.fromkeys(run[member] for run in concerned)
        if len(names) < len({run[member] for run in runs}):
            parts.append(", ".join(names))
    return f" ({' on '.join(parts)})" if parts else ""


def _schemes(document: Document) -> str:
    lines = []
    for scheme in document["schemes"]:
        chosen = [
            f"{key.removeprefix('policy.')}={value}"
            for key, value in scheme["policies"].items()
            if value != "none"
        ]
        lines += [
            f"{scheme['name']} (crash contract: {scheme['contract']})",
            *([wrapped(scheme["summary"], "  ", "  ")] if scheme["summary"] else []),
            wrapped(", ".join(chosen), "  policies: ", " " * 12),
            wrapped(scheme["source"], "  source:   ", " " * 12),
            "",
        ]
    return "\n".join(lines[:-1])


def _write_columns(runs: Sequence[Document]) -> dict[str, str]:
    """Each heading's statistic. Re-encrypted blocks have a column if there are any."""
    columns = {kind: f"nvm.writes.{kind}" for kind in (*BLOCK_KINDS, "total")}
    if not any(run["stats"][REENCRYPTED_WRITES] for run in runs):
        return columns
    del columns["data"]
    return {"data": PROGRAM_WRITES, "re-enc": REENCRYPTED_WRITES} | columns


def _run(result: Document) -> str:
    stats = result["stats"]
    summary = [("time_ns", "failed" if result["failure"] else f"{stats['time_ns']:,.1f}")]
    summary += [(name, f"{stats[name]:,}") for name in _HEADLINE_STATS]
    summary += [(name, f"{stats[name]:,.1f}") for name in _LATENCIES]
    columns = _write_columns([result])
    reads = (stats.get(f"nvm.reads.{kind}") for kind in columns)
    traffic = [
        ["NVM reads", *("" if count is None else short_count(count) for count in reads)],
        ["NVM writes", *(short_count(stats[name]) for name in columns.values())],
    ]
    return "\n\n".join(
        [
            heading(f"{scheme_name(result)} on {input_name(result)}", result),
            table([], summary, labels=1),
            table(["blocks", *columns], traffic, labels=1),
            "--json gives every statistic.",
        ]
    )


def _compare(document: Document) -> str:
    runs, means = document["runs"], document["means"]
    columns = _write_columns(runs)
    rows = []
    for index, run in enumerate(runs):
        baseline = runs[index - index % len(means)]
        ratios = relative(run, baseline)
        stats = run["stats"]
        rows.append(
            [
                input_name(run) if run is baseline else "",
                scheme_name(run),
                "failed" if run["failure"] else duration(stats["time_ns"]),
                factor(ratios["speedup"]),
                *(short_count(stats[name]) for name in columns.values()),
                factor(ratios["relative_writes"]),
            ]
        )
    if len(runs) > len(means):
        for index, (run, mean) in enumerate(zip(runs, means, strict=False)):
            speedup, writes = factor(mean["speedup"]), factor(mean["relative_writes"])
            label = "" if index else "geomean"
            rows.append([label, scheme_name(run), "", speedup, *[""] * len(columns), writes])
    headers = ["", "scheme", "time", "speed-up", *columns, "writes"]
    title = f"Time and NVM writes by kind, relative to {scheme_name(runs[0])}"
    plots = [plot_text(document["plots"])] if "plots" in document else []
    parts = [heading(title, runs[0]), table(headers, rows, labels=2)]
    return "\n\n".join([*parts, _guarantees(runs[: len(means)]), *plots])


def _guarantees(runs: Sequence[Document]) -> str:
    named = [(scheme_name(run), Guarantees(**run["guarantees"])) for run in runs]
    headers, rows = guarantees_table(named)
    unlike = [UNLIKE] if len({its for _, its in named}) > 1 else []
    return "\n".join([*unlike, table(headers, rows, labels=len(headers))])


RENDERERS: dict[str, Callable[[Document], str]] = {
    "schemes": _schemes,
    "run": _run,
    "compare": _compare,
    "crash": crash_text,
    "attack": attack_text,
    "check": check_text,
    "soak": soak_text,
    "plot": plot_text,
    "doctor": doctor_text,
    "reference": reference_page,
    "trace_info": trace_text,
    "trace_convert": trace_text,
}
