"""How many epochs a memoization table gets. It is decided before any of them is seen."""

from secnvm.configuration.config import Config
from secnvm.configuration.quantities import whole_number

FREE_EPOCHS = "memo.free_epochs"

# At a budget of 1%, an epoch moves about 1/1600 of the paper's footprint into the table.
_UNAIDED = 2000
_MOST_UNAIDED_REQUESTS = 5 * 10**7
_FREE, _AFTER_FREE = 16, 32


def requests_per_epoch(config: Config) -> int:
    return whole_number(config, "memo.epoch") * whole_number(config, "nvm.channels")


def free_epochs_needed(config: Config) -> int:
    """They stand in for the ageing of counters, where epochs with a budget would take too long."""
    too_long = _UNAIDED * requests_per_epoch(config) > _MOST_UNAIDED_REQUESTS
    return _FREE if too_long and whole_number(config, "counters.age") else 0


def epochs_to_settle(config: Config) -> int:
    free = whole_number(config, FREE_EPOCHS)
    return free + _AFTER_FREE if free else _UNAIDED
