"""The experiments that look for the cause of each claim that does not match."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from secnvm.reproduction.measurements import Measurement, measurement, over_seeds
from secnvm.reproduction.papers import Experiment, Paper, Variant
from secnvm.reproduction.runs import Runs, remarks
from secnvm.reproduction.setups import Setup
from secnvm.reproduction.verdicts import FINDINGS, finding, verdict
from secnvm.running.results import Document

_CONTROL = Variant("as it is")


class Trial:
    """An experiment on those of its claims that missed, at the quick scale with one seed."""

    def __init__(
        self, paper: Paper, experiment: Experiment, missed: Sequence[Measurement], runs: Runs
    ) -> None:
        self._paper, self._experiment = paper, experiment
        self._missed = {m.claim.id: over_seeds(m.values())["measured"] for m in missed}
        self._variants = [_CONTROL, *experiment.variants]
        setups = [
            Setup(paper, paper.scales["quick"], 1, each.set, each.workloads, {}, each.by_scheme)
            for each in self._variants
        ]
        self.rows = [
            [measurement(setup, claim, runs) for setup in setups]
            for claim in (each.claim for each in missed)
            if any(fnmatchcase(claim.id, pattern) for pattern in experiment.claims)
        ]

    def document(self) -> Document:
        rows = []
        for row in self.rows:
            claim, values = row[0].claim, [each.values()[0] for each in row]
            rows.append(
                {
                    "id": claim.id,
                    "measured": values,
                    "verdicts": [verdict(claim, [value]) for value in values],
                    "finding": finding(claim, self._missed[claim.id], values[0], values[1:]),
                }
            )
        variants = [
            vars(variant) | remarks(seeds for each in column for seeds in each.used)
            for variant, column in zip(self._variants, zip(*self.rows, strict=True), strict=True)
        ]
        about = {name: getattr(self._experiment, name) for name in ("title", "kind", "question")}
        return {"paper": self._paper.name, **about, "variants": variants, "claims": rows}


def cause_of(claim: Document, experiments: Sequence[Document]) -> Document:
    """The strongest finding about a claim, and the experiments that gave it."""
    findings = {
        experiment["title"]: row["finding"]
        for experiment in experiments
        for row in experiment["claims"]
        if (experiment["paper"], row["id"]) == (claim["paper"], claim["id"])
    }
    best = min(findings.values(), key=FINDINGS.index, default="unknown")
    return {"finding": best, "experiments": [name for name in findings if findings[name] == best]}
