"""The function behind `secnvm record`."""

import re
import shlex
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from secnvm.errors import InputError, quoted, require_count
from secnvm.recorder.checks import (
    Command,
    Word,
    check_replaceable,
    checked_command,
    checked_functions,
    installed_valgrind,
    older_traces,
)
from secnvm.recorder.findings import refuse_if_empty, refuse_if_never_called, warnings_about
from secnvm.recorder.keeper import kept
from secnvm.recorder.processes import Stream, run_recorded
from secnvm.running.results import Document, document
from secnvm.system.replacing import put_in_place

COUNTS = ("instructions", "loads", "stores", "flushes", "fences", "transactions")

_MOST_INSTRUCTIONS = 10**18
_KILLED_BY_SIGNAL = 128


def record(
    program: Command,
    *,
    out: Word,
    skip: int = 0,
    limit: int | None = None,
    region: bool = False,
    function: str | None = None,
    start_at: str | None = None,
    stop_at: str | None = None,
    transaction: str | None = None,
    stdout: Stream = None,
) -> Document:
    """Runs a program, given with its arguments, and writes a trace for each of its threads.

    The traces are `out`, `out`.1 and so on, and "traces" lists them. `skip` and `limit` count the
    instructions of all threads, and the program is ended at the limit. `region` records only
    what the program marks, and `function` only the calls of the function of that name. A call of
    `start_at` starts the recording, and one of `stop_at` stops it. Each call of `transaction`
    counts as one, in place of libpmemobj's. `stdout` is a file for the program's output.

    The document also has "replay", "exit_status", "reached_limit", "warnings", and the COUNTS, in
    total and for each of "threads". The status is the program's, or 128 plus the signal that ended
    it. Unless they are set, the program gets PMEM_IS_PMEM_FORCE, PMEM2_FORCE_GRANULARITY and
    PMEM_WC_WORKAROUND, so that PMDK flushes lines as on persistent memory, with no extra fences.
    """
    command = checked_command(program)
    require_count("skip", skip, 0, _MOST_INSTRUCTIONS)
    options = [f"--skip={skip:d}", f"--region={'yes' if region else 'no'}"]
    if limit is not None:
        require_count("limit", limit, 1, _MOST_INSTRUCTIONS)
        options.append(f"--limit={limit:d}")
    functions = checked_functions(
        function=function, start_at=start_at, stop_at=stop_at, transaction=transaction
    )
    options += [f"--{role.replace('_', '-')}={name}" for role, name in functions.items()]
    if str(out) == "-":
        raise InputError("cannot record to '-': each thread needs a file of its own")
    valgrind = installed_valgrind()

    started = time.perf_counter()
    first = Path(out)
    try:
        check_replaceable([first, *older_traces(first)], command)
        # Beside the traces, so that each can take its name at once when it is whole.
        with tempfile.TemporaryDirectory(prefix=".secnvm-", dir=first.absolute().parent) as folder:
            try:
                ending = kept(
                    lambda keeper: run_recorded(
                        keeper, valgrind, options, command, Path(folder), stdout
                    ),
                    Path(folder),
                )
            except InputError as error:
                a_draft = re.escape(folder) + r"/\d+"
                raise InputError(re.sub(a_draft, lambda _: str(out), str(error))) from None
            refuse_if_never_called(ending, functions)
            refuse_if_empty(ending, skip, region)
            threads = ending.collected["threads"]
            *paths, beyond = [first, *(Path(f"{first}.{at + 1}") for at in range(len(threads)))]
            check_replaceable(paths, command)  # The program may have made one of them.
            drafts = (Path(folder, str(thread["thread"])) for thread in threads)
            put_in_place(dict(zip(paths, drafts, strict=True)))
    except OSError as error:
        raise InputError(f"cannot record to {quoted(str(out))}: {error.strerror}") from None

    warnings = warnings_about(ending, functions)
    if beyond.exists():
        warnings.append(f"{quoted(str(beyond))} is older, and no part of this recording")
    return document(
        program=command,
        exit_status=ending.status if ending.status >= 0 else _KILLED_BY_SIGNAL - ending.status,
        reached_limit=ending.collected["last"] == "limit",
        traces=[str(path) for path in paths],
        **{name: sum(thread[name] for thread in threads) for name in COUNTS},
        threads=threads,
        replay=_replay_command(paths),
        warnings=warnings,
        host={"seconds": time.perf_counter() - started},
    )


def _replay_command(paths: Sequence[Path]) -> str:
    names = [f"./{path}" if str(path).startswith("-") else str(path) for path in paths]
    return "secnvm compare --scheme anubis --scheme thoth --trace " + shlex.join(names)
