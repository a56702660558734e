"""Tells whether a PUB that cannot turn over within the warm-up would matter if it did.

One that evicts nothing causes the fewest reads and writes, and a small one that turns over causes
more than a large one. Where those two agree, so does the real one.
"""

from secnvm.configuration.config import Config
from secnvm.configuration.quantities import size_bytes, whole_number
from secnvm.warming.settling import REPORTED, Judgement
from secnvm.warming.store import Store
from secnvm.warming.walk import Progress, marks_of

_TURNOVERS = 3  # So that the last span is past the second.
_FEWEST_BLOCKS = 16


def pub_would_not_matter(
    store: Store, config: Config, judgement: Judgement, progress: Progress
) -> bool:
    block = whole_number(config, "block_bytes")
    blocks = int(
        size_bytes(config, "pub.size") // block * judgement.gates.pub_turnovers / _TURNOVERS
    )
    if blocks < _FEWEST_BLOCKS:
        return False
    small = config | {"pub.size": f"{blocks * block}B"}
    other = Judgement(small, marks_of(store, small, judgement.length, progress))
    unfilled, filled = judgement.last, other.last
    writes, reads = "nvm.writes.total", "nvm.reads.total"
    return all(
        abs(filled.count(name) - unfilled.count(name)) <= REPORTED * scale
        for name, scale in ((writes, unfilled.count(writes)), (reads, unfilled.weight))
    )
