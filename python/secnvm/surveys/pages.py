"""The survey's report."""

from collections.abc import Mapping

from secnvm.pictures import assignments
from secnvm.pictures.picture import Picture
from secnvm.pictures.report import Report
from secnvm.running.results import Document
from secnvm.surveys import wording
from secnvm.surveys.drawings import OVERVIEW, front_names
from secnvm.surveys.trials import RELATIVE

TITLE = "All schemes on one machine"
_PLACES = {"non_volatile": "non-volatile", "volatile": "volatile", "nvm": "NVM"}


def write_survey(report: Report, findings: Document, pictures: Mapping[str, Picture]) -> None:
    rows = wording.entrants(findings)
    report.text(wording.conditions(findings))
    report.text(f"Held equal for all: {assignments(findings['settings'])}.")
    for message in (*findings["failed"], *findings["warnings"]):
        report.text(message, alert=True)
    report.picture(pictures[OVERVIEW])

    report.section("Each class of guarantees")
    report.text(wording.LEGEND)
    report.text(wording.census(findings))
    for its_class in findings["classes"]:
        _write_class(report, its_class, rows, pictures)

    report.section("Crashes and attacks")
    report.table(
        ["", "promises", "the explorer finds", "attacks"],
        [
            [name, row["contract"], wording.crashes(row), wording.attacks(row)]
            for name, row in rows.items()
        ],
    )
    report.section("Each workload")
    for objective in RELATIVE:
        report.table(
            ["", *findings["workloads"]],
            [
                [
                    name,
                    *(row["by_workload"].get(w, {}).get(objective) for w in findings["workloads"]),
                ]
                for name, row in rows.items()
            ],
            folded=f"{objective.capitalize()}, relative to insecure",
        )
    report.section("Each part's bytes")
    report.table(
        ["", *_PLACES.values()],
        [[name, *(_parts(row["resources"][at]) for at in _PLACES)] for name, row in rows.items()],
        folded="On chip, and in NVM",
    )


def _write_class(
    report: Report,
    its_class: Document,
    rows: Mapping[str, Document],
    pictures: Mapping[str, Picture],
) -> None:
    report.subsection(its_class["title"])
    report.text(wording.verdict(its_class, rows))
    lines = []
    for name in its_class["members"]:
        beaten_by = ", ".join(its_class["beaten_by"].get(name, []))
        lines.append([wording.described(rows[name]), *wording.cells(rows[name]), beaten_by])
    report.table(["", *wording.HEADERS, "beaten by"], lines)
    for name in front_names(its_class):
        if name in pictures:
            report.picture(pictures[name])


def _parts(parts: Mapping[str, int]) -> str:
    return "; ".join(f"{part} {wording.size(count)}" for part, count in parts.items())
