"""`secnvm survey`, as people read it."""

from secnvm.cli.pieces import table, wrapped
from secnvm.running.results import Document
from secnvm.surveys import wording


def survey_text(findings: Document) -> str:
    rows = wording.entrants(findings)
    blocks = [wrapped(f"{wording.conditions(findings)} {wording.LEGEND}", "", "")]
    for its_class in findings["classes"]:
        members = [rows[name] for name in its_class["members"] if not rows[name]["changes"]]
        if not members:
            continue
        lines = [
            its_class["title"],
            table(
                ["", *wording.HEADERS], [[row["name"], *wording.cells(row)] for row in members], 1
            ),
            wrapped(wording.verdict(its_class, rows), "", "  "),
        ]
        for name, other, gains in wording.defeats(its_class, rows):
            lines.append(wrapped(f"{name} is beaten at {gains} by {other}.", "", "  "))
        blocks.append("\n".join(lines))
    checks = [
        [row["name"], wording.crashes(row), wording.attacks(row)] for row in findings["schemes"]
    ]
    blocks.append(table(["", "the explorer finds", "attacks"], checks, 3))
    blocks.append(wrapped(wording.census(findings), "", ""))
    blocks.append(f"{findings['files'][0]} has the pictures, the mixes and each workload.")
    return "\n\n".join(blocks)
