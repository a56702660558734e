"""Gives a stock ariel.ariel something to run. Runs inside sst's own interpreter."""

import os
import shutil
import sys
from collections.abc import Sequence
from typing import Any

from secnvm.configuration.quantities import cycle_ps, whole_number
from secnvm.errors import InputError, exit_on_bad_input, quoted
from secnvm.graph import Unit
from secnvm.topologies.elements import require
from secnvm.topologies.parts import Port

_PAGE_BYTES = 4096
_MOST_PAGES = 1 << 26  # Ariel lists its free pages, at 8 bytes each.


class _Followers:
    """The Ariels that follow programs, and the memory below them. Either may be added first."""

    def __init__(self) -> None:
        self.ariels: list[Any] = []
        self.memory_bytes = 0

    def share_out_pages(self) -> None:
        """Left to itself, an Ariel has 512 MiB of them, and dies when they run out."""
        for ariel in self.ariels if self.memory_bytes else []:
            ariel.addParam("memmgr.pagecount0", min(self.memory_bytes // _PAGE_BYTES, _MOST_PAGES))


_followers = _Followers()


def offer_pages(memory_bytes: int) -> None:
    """To every program that an Ariel follows."""
    _followers.memory_bytes = memory_bytes
    _followers.share_out_pages()


def add_feed(ariel: Any, group: Unit) -> tuple[Any, list[Port]]:
    """Makes Ariel's cores the group's. Gives the feed, and each core's port to its cache.

    Another clock, maxissuepercycle or maxtranscore is refused, and so is max_insts: change the keys
    instead. The port turns Ariel's flush, which would always invalidate, into core.flush. It checks
    each load against what the workload expects, or else the group's latest store there; loads for
    which cores race go unchecked, and a warning counts them.
    """
    require("ariel.ariel", "secnvm.ArielFeed")
    settings = group.settings
    cores = max(whole_number(settings, "cores") // whole_number(settings, "core_groups"), 1)
    ariel.addParams(
        {
            "corecount": cores,
            "clock": f"{cycle_ps(settings)}ps",
            "cachelinesize": whole_number(settings, "block_bytes"),
            "maxissuepercycle": whole_number(settings, "core.issue_width"),
            "maxtranscore": whole_number(settings, "core.load_queue"),
            "maxcorequeue": 1,
            "writepayloadtrace": 1,
            # Each Ariel would hand out physical pages from 0, and so alias with the others.
            "memmgr.vtop_translate": 0,
            "memmgr.pagecount0": 1,
        }
    )
    feed = ariel.setSubComponent("frontend", "secnvm.ArielFeed")
    ports = [ariel.setSubComponent("memory", "secnvm.ArielPort", core) for core in range(cores)]
    return feed, [(port, "lowlink") for port in ports]


def run_program(
    ariel: Any,
    command: Sequence[str | os.PathLike[str]],
    cores: int = 1,
    frontend: str = "ariel.frontend.pin",
) -> list[Port]:
    """Has Ariel follow a program, with its stores' data. Gives each core's port to its cache.

    Set Ariel's clock and cachelinesize yourself. `frontend` may also be ariel.frontend.epa. If the
    program is killed or sends no exit, sst stops with status 1 and no result. If it ends with a
    status other than 0, sst gives the result and then status 1.
    """
    with exit_on_bad_input():
        if isinstance(command, str | os.PathLike) or not command:
            raise InputError("give the program and its arguments as a list")
        program, *arguments = (os.fspath(word) for word in command)
        executable = shutil.which(program)
        if executable is None:
            raise InputError(f"{quoted(program)} is not a program that can be run")
        require("ariel.ariel", frontend, "secnvm.ProgramWatch")
    _followers.ariels.append(ariel)
    _followers.share_out_pages()
    if len(_followers.ariels) == 2:
        print(
            "secnvm: warning: each Ariel that follows a program hands out physical pages from 0, "
            "so two of them above one memory overwrite each other's data",
            file=sys.stderr,
        )
    ariel.addParams(
        {
            "frontend": "secnvm.ProgramWatch",
            "watched_frontend": frontend,
            "executable": executable,
            "appargcount": len(arguments),
            **{f"apparg{index}": argument for index, argument in enumerate(arguments)},
            "corecount": cores,
            "arielmode": 1,
            "writepayloadtrace": 1,
        }
    )
    return [(ariel, f"cache_link_{core}") for core in range(cores)]
