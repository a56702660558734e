"""What `crash` and `attack` found, as people read it."""

from secnvm.cli.pieces import (
    duration,
    heading,
    input_name,
    kinds_shown,
    scheme_name,
    short_count,
    table,
    wrapped,
)
from secnvm.configuration.guarantees import Guarantees
from secnvm.running.results import Document


def crash_text(document: Document) -> str:
    summary = [
        ("contract", document["contract"]),
        ("points tried", f"{document['points']:,} of {document['possible_points']:,}"),
        ("second crashes inside recovery", f"{document['second_crashes']:,}"),
        ("restarts that carried on", f"{document['carried_on']:,}"),
        ("points that failed", f"{document['failures']:,}"),
    ]
    parts = [_title("Crashes", document), table([], summary, labels=1)]
    if document["first_failure"]:
        parts.append(_failure(document["first_failure"]))
    elif document["slowest_recovery"]:
        parts.append(_recovery(document["slowest_recovery"], document.get("timed_run")))
    if document["worst_drain"] and not document["first_failure"]:
        parts.append(_drains(document))
    return "\n\n".join([*parts, _verdict(document)])


def attack_text(document: Document) -> str:
    columns = ("when", "kind", "target", "tried", "detected", "harmless", "missed")
    rows = [
        [*(str(row[column]) for column in columns), ", ".join(row["caught_by"])]
        for row in document["attacks"]
    ]
    tried = sum(row["tried"] for row in document["attacks"])
    return "\n\n".join(
        [
            _title("Attacks", document),
            table([*columns, "caught by"], rows, labels=3),
            f"{document['missed']:,} of {tried:,} attacks were missed.",
            *([wrapped(f"A leak: {document['leak']}.", "", "  ")] if document["leak"] else []),
            _verdict(document),
        ]
    )


def check_text(document: Document) -> str:
    rows = document["rows"]
    title = f"Check of {document['scheme']} (machine {document['machine']})"
    promise = f"It promises: {Guarantees(**document['guarantees']).title}."
    cells = [[row["test"], row["on"], row["verdict"], f"{row['tried']:,}"] for row in rows]
    parts = [f"{title}\n{promise}", table(["test", "on", "verdict", "tried"], cells, labels=3)]
    remarks = [_remark(row) for row in rows if row["reason"]]
    return "\n\n".join([*parts, *remarks, _verdict(document)])


def soak_text(document: Document) -> str:
    first, last = document["first_seed"], document["last_seed"]
    parts = [
        f"Soak: {last - first + 1:,} mixes, from seed {first} to seed {last}\n"
        f"Tried: {document['crash_points']:,} crash points and {document['attacks']:,} attacks"
    ]
    parts += [f"{_remark(row)}\nor with:\n  {row['again']}" for row in document["failed"]]
    return "\n\n".join([*parts, f"Verdict: {document['verdict']}."])


def _remark(row: Document) -> str:
    about = f"{row['verdict'].capitalize()}, {row['test']} ({row['on']})"
    reason = wrapped(f"{about}: {row['reason']}.", "", "  ")
    return f"{reason}\nReplay it with:\n  {row['replay']}" if row["replay"] else reason


def _verdict(document: Document) -> str:
    fired = [name for name, did in document["mechanisms"].items() if did]
    untried = document["untried"]
    lines = [wrapped(f"Mechanisms tried: {', '.join(fired)}.", "", "  ")] if fired else []
    gap = f" Never tried: {', '.join(untried)}." if untried else ""
    return "\n".join([*lines, wrapped(f"Verdict: {document['verdict']}.{gap}", "", "  ")])


def _title(what: str, document: Document) -> str:
    run, strained = document["run"], document["strained"]
    title = heading(f"{what}: {scheme_name(run)} on {input_name(run)}{_length(run)}", run)
    sizes = " ".join(f"{key}={value}" for key, value in strained.items())
    return f"{title}\n{wrapped(sizes, 'Strained to: ', '  ')}" if strained else title


def _length(run: Document) -> str:
    return "" if run["traces"] else f", {run['config']['workload.operations']:,} operations"


def _failure(failure: Document) -> str:
    when = f"at point {failure['point']}, {duration(failure['instant_ns'])} into the run"
    if failure["second_crash"]:
        when += f", and again after commit {failure['second_crash']} of the recovery"
    lines = [wrapped(f"First failure, {when}: {failure['reason']}.", "", "  ")]
    lines += [
        f"  {key}: {', '.join(failure[key])}" for key in ("symptoms", "stale") if failure[key]
    ]
    lines += [wrapped(commit, "  ", "    ") for commit in failure["last_commits"]]
    return "\n".join([*lines, "Replay it with:", f"  {failure['replay']}"])


def _drains(document: Document) -> str:
    run = document.get("timed_run") or document["run"]
    named = {"worst point tried": document["worst_drain"], "all dirty": document["full_drain"]}
    rows = [
        [
            name,
            f"{drain['dirty_lines']:,} of {drain['cache_lines']:,}",
            duration(drain["time_ns"]),
            *(short_count(drain[direction]["total"]) for direction in ("reads", "writes")),
            f"{drain['energy_nj'] / 1e6:.4g}mJ",
        ]
        for name, drain in named.items()
        if drain
    ]
    title = f"Drains after a power failure, on the machine as configured{_length(run)}:"
    headers = ["", "dirty lines", "time", "NVM reads", "NVM writes", "energy"]
    advice = "A battery must cover the drain with all lines dirty"
    advice += "." if document["full_drain"] else ", which was left out."
    return "\n".join([title, table(headers, rows, labels=1), advice])


def _recovery(recovery: Document, timed_run: Document | None) -> str:
    kinds = kinds_shown(lambda kind: recovery["reads"][kind] or recovery["writes"][kind])
    traffic = [
        [f"NVM {direction}", *(short_count(recovery[direction][kind]) for kind in kinds)]
        for direction in ("reads", "writes")
    ]
    time = duration(recovery["time_ns"])
    title = f"The slowest recovery, at point {recovery['point']}, takes {time}:"
    if timed_run:
        where = f"On the machine as configured{_length(timed_run)}"
        title = wrapped(f"{where}, the slowest recovery in a sample takes {time}:", "", "")
    return f"{title}\n{table(['blocks', *kinds], traffic, labels=1)}"
