"""How many epochs a memoization table gets. It is decided before any of them is seen."""

from secnvm.configuration.config import Config
from secnvm.configuration.quantities import whole_number

FREE_EPOCHS, AGE = "memo.free_epochs", "counters.age"

# At a budget of 1%, an epoch moves about 1/1600 of the paper's footprint into the table.
_UNAIDED = 2000
_MOST_UNAIDED_REQUESTS = 5 * 10**7
_FREE, _AFTER_FREE = 16, 32
_PAPERS_AGE = 100_000  # RMCC §V.


def requests_per_epoch(config: Config) -> int:
    return whole_number(config, "memo.epoch") * whole_number(config, "nvm.channels")


def ageing_needed(config: Config, given: dict[str, int]) -> dict[str, int]:
    """Counters that start at zero are all in the table, and would never miss it.

    Free epochs stand in for their ageing, where epochs with a budget would take too long.
    """
    age = given.get(AGE, _PAPERS_AGE)
    too_long = _UNAIDED * requests_per_epoch(config) > _MOST_UNAIDED_REQUESTS
    return {AGE: age, FREE_EPOCHS: _FREE if too_long and age else 0} | given


def epochs_to_settle(config: Config) -> int:
    free = whole_number(config, FREE_EPOCHS)
    return free + _AFTER_FREE if free else _UNAIDED
