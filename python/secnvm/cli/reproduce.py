"""`secnvm reproduce`, as people read it."""

from collections.abc import Callable
from typing import Any

from secnvm.cli.pieces import table, wrapped
from secnvm.cli.sweep import announce
from secnvm.reproduction import wording
from secnvm.running.results import Document


def obey(
    function: Callable[..., Document | None], arguments: dict[str, Any], as_json: bool
) -> bool:
    """Gives whether any run failed. A claim that does not match is no failure."""
    return announce(function(**arguments), _scorecard_text, as_json)


def _scorecard_text(scorecard: Document) -> str:
    blocks = [wrapped(f"At {scorecard['label']}", "", "")]
    for paper in scorecard["papers"]:
        rows = [
            [
                claim["where"],
                claim["id"],
                wording.verdict_text(claim),
                wording.claimed_text(claim),
                wording.measured_text(claim, paper["seeds"]),
            ]
            for claim in scorecard["claims"]
            if claim["paper"] == paper["name"]
        ]
        if rows:
            blocks.append(table([paper["name"], "claim", "verdict", "paper", "ours"], rows, 3))
    blocks.append(table(*wording.totals_table(scorecard), 1))
    contents = "the figures, each claim in words, the causes and the untestable claims"
    blocks.append(f"{scorecard['files'][0]} has {contents}.")
    return "\n\n".join(blocks)
