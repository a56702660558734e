"""PMDK's example maps as workloads. Each core replays a recording of a process of its own.

The maps have no locks, so each core has its own pool. An item's value is an object of its own, an
insert always has a new key, and the hash map is hashmap_tx. A map is filled, and as many items
replaced, before the recording starts, so the NVM does not hold the fill.

With auto, the warm-up is as many transactions as fill the caches, and 8,000 are measured over all
cores. A recording that is made again on the same computer gives the same statistics, but another
processor may have the libraries choose other instructions.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile

from secnvm.configuration.config import Config
from secnvm.configuration.model import ask
from secnvm.configuration.presets import PMDK_MAPS
from secnvm.configuration.quantities import size_bytes, whole_number
from secnvm.programs.pmdk_build import Work, build_digest, require_tools
from secnvm.programs.program import Part, Program
from secnvm.warming import ladder
from secnvm.warming.epochs import AGE, SPREAD, settled_spread
from secnvm.warming.gates import cpu_cache_bytes
from secnvm.warming.lengths import open_keys
from secnvm.warming.stages import AUTO
from secnvm.warming.walk import Progress

_WARMUP, _OPERATIONS = "workload.warmup", "workload.operations"
_SIZE, _PREFILL = "workload.transaction_size", "workload.prefill"
_UPDATES, _DELETES = "workload.update_share", "workload.delete_share"
# These four are the built-in trees', so that both hold as many items and do the same with them.
_INDEX_BYTES = 64
_MOST_FILL, _MOST_FILL_IN_ALL = 16 << 20, 1 << 30
_DELETES_WITHOUT_A_FILL = "20%"
_HOLDS_ITS_SIZE = -1
_MILLION = 10**6
# In transactions of all cores. A recording makes some thousands a second.
_MEASURED, _SHORTEST_WARMUP, _LONGEST_WARMUP = 8000, 1 << 15, 1 << 17
_FEWEST_MEASURED = 200  # Of each core.
_NEW_INDEX_BYTES = 256  # The least that a transaction brings into the caches, beside its value.
# Whatever has been set for the traces of other workloads.
_REPLAY = {
    "trace.unit": "transactions",
    "trace.repeat": "false",
    "trace.columns": "",
    **dict.fromkeys(("trace.skip", "trace.limit"), "0"),
    **dict.fromkeys(("trace.format", "trace.addresses", "trace.level"), AUTO),
}


@dataclass(frozen=True)
class PmdkMap(Program):
    KEYS_READ = frozenset(
        {
            "workload",
            "workload.footprint",
            _WARMUP,
            _OPERATIONS,
            _SIZE,
            _PREFILL,
            _UPDATES,
            _DELETES,
        }
    )

    @property
    def kind(self) -> str:
        """The name of its built-in stand-in, which has the same keys and the same limits."""
        return PMDK_MAPS[self.name]

    def arguments(self) -> tuple[str, list[str], Config]:
        return self.kind, [], {}

    def lengths(self, config: Config, progress: Progress) -> Config:
        """They come before the recording, so no walk can find them. The run judges them."""
        lengths = {
            _WARMUP: _warmup(config),
            _OPERATIONS: max(_MEASURED // whole_number(config, "cores"), _FEWEST_MEASURED),
            "placements": 1,  # Each would go through the whole recording again.
            AGE: 0,
            SPREAD: settled_spread(config),
        }
        return {key: str(lengths[key]) for key in open_keys(config)}

    @contextmanager
    def parts(self, config: Config, label: str) -> Iterator[list[Part]]:
        from secnvm.programs.pmdk_recording import recordings

        with recordings(self.kind, works_of(config), label) as traces:
            values = {"trace.files": "\n".join(traces), "trace.warmup": config[_WARMUP]}
            yield [Part(1, _REPLAY | values)]

    def description(self) -> object:
        return self.name

    def digest(self) -> str:
        return build_digest(self.kind)


def pmdk_map(name: str) -> PmdkMap:
    require_tools(name, PMDK_MAPS[name])
    return PmdkMap(name, name, {})


def works_of(config: Config) -> list[Work]:
    """For each core."""
    items, deletes = _items(config), config[_DELETES]
    if deletes == AUTO and not items:
        deletes = _DELETES_WITHOUT_A_FILL
    return [
        Work(
            seed=(whole_number(config, "seed") << 10 | core) % (1 << 63),
            value_bytes=size_bytes(config, _SIZE),
            items=items,
            transactions=whole_number(config, _WARMUP) + whole_number(config, _OPERATIONS),
            update_share=round(_MILLION * _share(config[_UPDATES])),
            delete_share=(
                _HOLDS_ITS_SIZE if deletes == AUTO else round(_MILLION * _share(deletes))
            ),
        )
        for core in range(whole_number(config, "cores"))
    ]


def _warmup(config: Config) -> int:
    """Enough to fill the caches."""
    filling = cpu_cache_bytes(config) / (size_bytes(config, _SIZE) + _NEW_INDEX_BYTES)
    wanted = min(max(filling, _SHORTEST_WARMUP), _LONGEST_WARMUP) / whole_number(config, "cores")
    length = next(rung for rung in ladder.rungs() if rung >= max(wanted, ladder.JUDGED))
    cap = config["warmup.max_operations"]
    most = min(length, math.inf if cap == AUTO else int(cap))
    return max(takewhile(lambda rung: rung <= most, ladder.rungs()))


def _items(config: Config) -> int:
    fill, heap = config[_PREFILL], size_bytes(config, "workload.footprint")
    if fill == AUTO:
        size = min(heap // 2, _MOST_FILL, _MOST_FILL_IN_ALL // whole_number(config, "cores"))
    else:
        size = int(heap * _share(fill)) if fill.endswith("%") else ask("quantity", fill)["size"]
    return size // (size_bytes(config, _SIZE) + _INDEX_BYTES)


def _share(text: str) -> float:
    """Of a value in canonical spelling."""
    return float(text.removesuffix("%")) / 100
