"""A named scheme or a mix, on the survey's machine."""

from dataclasses import dataclass, field
from functools import cached_property

from secnvm.configuration.config import Config, configure
from secnvm.configuration.definitions import Scheme
from secnvm.configuration.guarantees import Guarantees, guarantees_of
from secnvm.configuration.presets import NO_PAPER
from secnvm.surveys.conditions import BASELINE, HELD_EQUAL, MACHINE
from secnvm.surveys.mixes import changes_from, mix_of


@dataclass(frozen=True, eq=False)
class Entrant:
    """A mix is the baseline with other policies."""

    scheme: Scheme = Scheme.of(BASELINE)  # noqa: RUF009 (it is frozen)
    mix: Config = field(default_factory=dict)

    @property
    def is_published(self) -> bool:
        return self.scheme.is_built_in and not self.scheme.preset.source.startswith(NO_PAPER)

    @cached_property
    def policies(self) -> Config:
        return self.mix or mix_of(self.scheme)

    @cached_property
    def guarantees(self) -> Guarantees:
        return guarantees_of(HELD_EQUAL | self.mix if self.mix else self.config({}))

    def config(self, settings: Config) -> Config:
        return configure(self.scheme, MACHINE, settings=HELD_EQUAL | settings | self.mix)

    def recipe(self, among: list["Entrant"]) -> tuple[str, Config]:
        """The nearest named scheme that recovers, and the keys that turn it into this."""
        if not self.mix:
            return self.scheme.name, {}
        recipes = {
            each: changes_from(each.policies, self.mix)
            for each in among
            if each.guarantees.contract != "none"
        }
        base = min(recipes, key=lambda e: (len(recipes[e]), e.guarantees != self.guarantees))
        return base.scheme.name, recipes[base]
