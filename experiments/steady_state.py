"""Compares two schemes with no options, and again with four times the warm-up that they chose."""

import argparse

from tabulate import tabulate

import secnvm
from secnvm.configuration.presets import DEFAULT_MACHINE, spelled_out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["transactions", "random", "standins"])
    parser.add_argument("--schemes", nargs=2, default=["anubis", "thoth"])
    parser.add_argument("--machine", default=DEFAULT_MACHINE)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    own = dict(each.split("=", 1) for each in arguments.set)
    rows = []
    for workload in map(str, spelled_out(arguments.workloads)):
        chosen = secnvm.compare(
            arguments.schemes, machine=arguments.machine, workloads=workload, settings=own
        )
        run, mean = chosen["runs"][1], chosen["means"][1]
        # These follow from an automatic warm-up, and the longer one must have them too.
        found = ("workload.operations", "placements", "counters.age")
        settings = {key: max(each["config"][key] for each in chosen["runs"]) for key in found}
        settings["workload.warmup"] = 4 * run["warmup"]["operations"]
        longer = secnvm.compare(
            arguments.schemes,
            machine=arguments.machine,
            workloads=workload,
            settings=own | settings,
        )
        moved = longer["means"][1]["speedup"] / mean["speedup"] - 1
        interval = "{:.3f} to {:.3f}".format(*mean["speedup_interval"])
        length = f"{run['warmup']['operations']:,}"
        rows.append(
            [workload, length, mean["steady"], f"{mean['speedup']:.3f}", interval, f"{moved:+.1%}"]
        )
    headers = [
        "workload",
        "warm-up",
        "steady",
        "speed-up",
        "interval",
        "with four times the warm-up",
    ]
    print(tabulate(rows, headers, disable_numparse=True))


if __name__ == "__main__":
    main()
