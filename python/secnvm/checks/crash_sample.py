"""Chooses a sample of crash points that does not leave the rare commits to luck."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from random import Random


def sample_points(points: Sequence[int], shapes: Sequence[int], size: int, seed: int) -> list[int]:
    """So many of `points`, which ascend. `shapes` has the shape of each commit.

    The shapes take turns, rarest first, until each has had one and half of the sample is chosen.
    The rest is drawn evenly from all points, as the common shapes cover most of the run.
    """
    random = Random(seed)
    groups = _points_by_shape(points, shapes)
    share = min(size, max(len(groups), size // 2))
    drawn = [random.sample(group, min(share, len(group))) for group in groups]
    turns = (point for point in chain.from_iterable(zip_longest(*drawn)) if point is not None)
    chosen = set(islice(dict.fromkeys(turns), share))
    others = (point for point in random.sample(points, size) if point not in chosen)
    return sorted([*chosen, *islice(others, size - len(chosen))])


def _points_by_shape(points: Sequence[int], shapes: Sequence[int]) -> list[list[int]]:
    """The rarest first. A commit is put to the test by the first of the points that includes it."""
    groups: dict[int, list[int]] = defaultdict(list)
    for commit, shape in enumerate(shapes[: points[-1]], start=1):
        point = points[bisect_left(points, commit)]
        if groups[shape][-1:] != [point]:
            groups[shape].append(point)
    return sorted(groups.values(), key=len)
