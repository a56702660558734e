"""Results made of given batches, for arithmetic that can be checked with a pencil."""


def batches(*placements, operations=100, **others):
    """Each placement is a list of its batches' times. The writes follow the time."""
    times = [time for each in placements for time in each]
    return {
        "placement": [number for number, each in enumerate(placements) for _ in each],
        "operations": [operations] * len(times),
        "time_ns": times,
        "nvm.writes.total": times,
    } | others


def result(*placements):
    columns = batches(*placements)
    stats = {name: sum(columns[name]) for name in ("time_ns", "nvm.writes.total")}
    labels = {"scheme": "any", "workload": "any", "failure": None, "steady": True}
    return labels | {"stats": stats, "batches": columns}


def zigzag(mean, swing):
    """20 batches. Neighbours are unlike, so nothing widens their interval."""
    return [mean - swing, mean + swing] * 10
