"""Runs of one machine that differ in where their pages lie, and that share the measurement.

Counts are their sums. A long trace is measured whole in each, and its counts are means. A journal,
a log or a timeline is of the first placement, and a topology file of SST runs only that one.
"""

from secnvm.configuration.config import Config, trace_files
from secnvm.configuration.quantities import whole_number
from secnvm.errors import InputError
from secnvm.system.outputs import temporary_folder
from secnvm.warming.stages import front_end_stage, step

USUAL = 3
_OPERATIONS = "workload.operations"
_FEWEST_TO_SHARE = 60  # An operation for each batch.
_TELLING_OPERATIONS = 4096
_SEED_STEP = 1_000_003  # So that neighbouring seeds have no placement in common.
_SEEDS = 1 << 63


def placements_needed(config: Config) -> int:
    """Wherever the seed places the pages, it moves a result by more than its batches show."""
    if trace_files(config):
        other = config | {"seed": _seeds(config, 2)[1]}
        return 1 if _first_requests(config) == _first_requests(other) else USUAL
    operations = config[_OPERATIONS]
    return 1 if operations.isdigit() and int(operations) < _FEWEST_TO_SHARE else USUAL


def _first_requests(config: Config) -> bytes:
    with temporary_folder() as folder:
        front_end_stage(config).open("pass")
        try:
            step("pass.advance", folder / "requests", operations=_TELLING_OPERATIONS)
        finally:
            step("pass.close")
        return (folder / "requests").read_bytes()


def _seeds(config: Config, count: int) -> list[str]:
    first = whole_number(config, "seed")
    return [str((first + number * _SEED_STEP) % _SEEDS) for number in range(count)]


def placements_of(config: Config) -> list[Config]:
    """What each changes. A trace is measured whole in each."""
    count = whole_number(config, "placements")
    changes = [{"seed": seed} for seed in _seeds(config, count)]
    if trace_files(config):
        return changes
    operations = whole_number(config, _OPERATIONS)
    if operations < count:
        raise InputError(f"placements = {count}: each needs one of {_OPERATIONS} = {operations}")
    shares = (len(range(number, operations, count)) for number in range(count))
    return [each | {_OPERATIONS: str(share)} for each, share in zip(changes, shares, strict=True)]
