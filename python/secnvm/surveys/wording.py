"""A survey's findings as tables and sentences, for the terminal and the report alike."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from secnvm.pictures import assignments
from secnvm.running.results import Document
from secnvm.surveys.ranking import better_at

HEADERS = (
    "time",
    "writes",
    "wear",
    "recovery",
    "non-volatile",
    "volatile",
    "NVM",
    "hashes",
)
LEGEND = (
    "Time, writes and wear (the writes to the hottest block) are relative to insecure, as "
    "geometric means over the workloads; ± is half the range over the seeds. Recovery is the "
    "slowest of any built-in workload. Then come the bytes on chip, the NVM taken by metadata, "
    "and the tree hashes that can run at once."
)
_OBJECTIVES = {
    "recovery_seconds": "recovery",
    "non_volatile_bytes": "non-volatile state",
    "volatile_bytes": "volatile state",
    "nvm_bytes": "NVM space",
    "hashes_in_flight": "hash hardware",
}


def entrants(findings: Document) -> dict[str, Document]:
    return {row["name"]: row for row in (*findings["schemes"], *findings["mixes"])}


def recipe(scheme: str, changes: Mapping[str, str]) -> str:
    keys = assignments({key.removeprefix("policy."): value for key, value in changes.items()})
    return f"{scheme} with {keys}" if changes else scheme


def described(row: Document) -> str:
    its = recipe(row["scheme"], row["changes"])
    return f"{row['name']} ({its})" if row["changes"] else its


def conditions(findings: Document) -> str:
    seeds = ", ".join(map(str, findings["seeds"]))
    return (
        f"The {findings['machine']} machine at {findings['label']}. "
        f"Workloads: {', '.join(findings['workloads'])}. Seeds: {seeds}."
    )


def cells(row: Document) -> list[str]:
    scores = row["scores"]
    recovery = scores["recovery_seconds"]
    return [
        *(_with_spread(scores[name]) for name in ("time", "writes", "wear")),
        seconds(fmean(recovery)) if recovery else "never",
        *(size(*scores[name]) for name in ("non_volatile_bytes", "volatile_bytes", "nvm_bytes")),
        str(*scores["hashes_in_flight"]),
    ]


def crashes(row: Document) -> str:
    found = row["crashes"]
    return f"{found['found']}: {found['failures']:,} of {found['points']:,} fail"


def attacks(row: Document) -> str:
    return "{detected} detected, {harmless} harmless, {missed} missed".format(**row["attacks"])


def census(findings: Document) -> str:
    return (
        "Of {combinations:,} combinations of policies, {merged:,} are the same machine as another, "
        "the model refuses {refused:,}, {unrecoverable:,} promise no recovery, and {set_aside:,} "
        "are set aside. That leaves {crossed:,}, and {other_formats:,} more came from other "
        "formats. Beside the named schemes, {passed:,} passed their screening and {failed:,} "
        "failed at some stage; {leaders:,} were measured in full."
    ).format(**findings["census"], leaders=len(findings["mixes"]))


def verdict(its_class: Document, rows: Mapping[str, Document]) -> str:
    if its_class["contract"] == "none":
        return "These are not ranked."
    if not its_class["published"]:
        return "No published scheme here gives these guarantees."
    if winners := [described(rows[name]) for name in its_class["winners"]]:
        return f"Every published scheme here is beaten by {'; and by '.join(winners)}."
    return "No mix beats every published scheme here."


def defeats(its_class: Document, rows: Mapping[str, Document]) -> list[list[str]]:
    """Each named scheme that is beaten, by what, and at which objectives."""
    lines = []
    for name, others in its_class["beaten_by"].items():
        if not rows[name]["changes"]:
            best = min(others, key=lambda other: _lead(rows[other], rows[name]))
            gains = better_at(rows[best]["scores"], rows[name]["scores"])
            lines.append([name, described(rows[best]), _named(gains)])
    return lines


def _lead(one: Document, other: Document) -> tuple[int, float]:
    """Less is a wider one."""
    scores = one["scores"]
    return -len(better_at(scores, other["scores"])), fmean(scores["time"]) * fmean(scores["writes"])


def _named(objectives: Sequence[str]) -> str:
    return ", ".join(_OBJECTIVES.get(name, name) for name in objectives)


def spread(values: Sequence[float]) -> float:
    """Half the range, as a share of the mean."""
    return (max(values) - min(values)) / 2 / fmean(values)


def _with_spread(values: Sequence[float]) -> str:
    return f"{fmean(values):.2f}±{spread(values):.1%}"


def seconds(value: float) -> str:
    if value == 0:
        return "0"
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1e3:.3g} ms"


def size(count: float) -> str:
    for unit, its_bytes in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if count >= its_bytes:
            value = count / its_bytes
            return f"{value:.3g} {unit}" if value < 999.5 else f"{value:.0f} {unit}"
    return f"{count:.0f} B"
