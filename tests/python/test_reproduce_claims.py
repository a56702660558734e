"""The claims are data, held here to the manual's rule without the code that reads them."""

import pytest

from support import ROOT

tomllib = pytest.importorskip("tomllib")

PAPERS = ["thoth", "plp", "secpm", "scue", "rmcc"]


def claims_of(paper):
    path = ROOT / "experiments" / "claims" / paper / "claims.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))["claim"]


@pytest.mark.parametrize("paper", PAPERS)
def test_every_tolerance_follows_the_rule(paper):
    for claim in claims_of(paper):
        claimed = claim["claimed"]
        limits = [0, claim.get("no_effect", 0), *([1] if claim["unit"] == "share" else [])]
        effect = min(abs(claimed - limit) for limit in limits)
        least = 0.01 if claim["unit"] in ("ratio", "share", "points") else 0
        assert claim["tolerance"] == pytest.approx(max(effect / 4, least), abs=1e-6), claim["id"]
