"""How a memoization table starts, and how many epochs it gets. Both are decided beforehand.

A table that starts apart from aged counters takes thousands of epochs to bring them in, which is
hours at full size. So the counters start where that ends: experiments/rmcc_ageing.py compares them.
"""

from secnvm.configuration.config import Config
from secnvm.configuration.machines import MACHINES
from secnvm.configuration.model import facts_of
from secnvm.configuration.quantities import whole_number
from secnvm.warming.stages import AUTO

AGE, SPREAD = "counters.age", "counters.age_spread"
PAPERS_AGE = int(MACHINES["rmcc"].settings[AGE])
_FREE_EPOCHS = "memo.free_epochs"
_FROM_THE_TABLE, _FROM_APART = 32, 6000


def requests_per_epoch(config: Config) -> int:
    return whole_number(config, "memo.epoch") * whole_number(config, "nvm.channels")


def settled_spread(config: Config) -> int:
    """Half of the table's values, if updates would have brought the counters into it."""
    if not _has_updates(config) or whole_number(config, _FREE_EPOCHS):
        return 0
    values = whole_number(config, "memo.groups") * whole_number(config, "memo.group_size")
    return max(values // 2, 1)


def with_spread(config: Config) -> Config:
    return config | {SPREAD: str(settled_spread(config))} if config[SPREAD] == AUTO else config


def epochs_to_settle(config: Config) -> int:
    free = whole_number(config, _FREE_EPOCHS)
    apart = whole_number(config, AGE) and not whole_number(config, SPREAD) and not free
    return _FROM_APART if apart and _has_updates(config) else free + _FROM_THE_TABLE


def _has_updates(config: Config) -> bool:
    allowed = config["memo.update"] == "true" and config["memo.budget"] != "0%"
    return allowed and facts_of(config).memoizes
