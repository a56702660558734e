"""Makes Ctrl-C and `kill` stop a command at once, and leave no process behind."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar, cast

if TYPE_CHECKING:
    from subprocess import Popen

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
SECONDS_TO_TIDY = 0.3
_POLL_SECONDS = 0.005

_Result = TypeVar("_Result")


@contextmanager
def termination_unwinds() -> Iterator[None]:
    """Makes `kill` and a closed terminal clean up as Ctrl-C does."""

    def leave(number: int, _frame: object) -> None:
        raise SystemExit(128 + number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [
        number
        for number in (signal.SIGTERM, signal.SIGHUP)
        if in_main_thread and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def in_a_child(work: Callable[[], _Result]) -> _Result:
    """Python sees a signal only between calls into the model, and one recovery can take very long.

    So such work is done in a copy of this process, which can be killed.
    """
    with child_at_work(work) as result:
        return result()


@contextmanager
def child_at_work(work: Callable[[], _Result]) -> Iterator[Callable[[], _Result]]:
    """Gives a function that waits for the result. The child does not outlive the block."""
    reader, writer = os.pipe()
    parent = os.getpid()
    if (child := os.fork()) == 0:
        _answer(work, writer, parent)
    try:
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            yield lambda: cast("_Result", _result_of(child, pipe.read()))
    finally:
        end_children([child])


def _result_of(child: int, answer: bytes) -> object:
    import pickle

    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status != 0:
        how = signal.strsignal(-status) if status < 0 else f"status {status}"
        hint = ", as happens when the host runs out of memory" * (status == -signal.SIGKILL)
        raise RuntimeError(f"the model's process ended early ({how}){hint}")
    result = pickle.loads(answer)
    if isinstance(result, BaseException):
        raise result
    return result


def _answer(work: Callable[[], object], writer: int, parent: int) -> NoReturn:
    import pickle

    try:
        end_with_parent(parent, signal.SIGKILL)
        try:
            result = work()
        except BaseException as error:
            result = error
        with os.fdopen(writer, "wb") as pipe:
            pickle.dump(result, pipe)
        os._exit(0)
    finally:
        os._exit(1)


def end_children(
    known: Iterable[int],
    seconds: float = SECONDS_TO_TIDY,
    find_more: Callable[[], set[int]] = set,
) -> None:
    """Gives them so long to tidy up, and then kills them. Returns once all are reaped."""
    deadline = time.monotonic() + seconds
    asked: set[int] = set()
    living = set(known)
    while living := set(filter(_is_running, living)) | find_more():
        late = time.monotonic() > deadline
        for child in living if late else living - asked:
            os.kill(child, signal.SIGKILL if late else signal.SIGTERM)
        asked |= living
        time.sleep(_POLL_SECONDS)


def _is_running(child: int) -> bool:
    with suppress(ChildProcessError):  # It has only just been reaped.
        return os.waitpid(child, os.WNOHANG)[0] == 0
    return False


def wait_for_session(leader: "Popen[bytes]") -> int:
    """Waits for a process that has a session of its own. Nothing that it starts outlives this."""
    # After Ctrl-C, Popen.wait() lingers for a quarter of a second. This tells Popen not to reap.
    leader.returncode = 0
    try:
        return os.waitstatus_to_exitcode(os.waitpid(leader.pid, 0)[1])
    except BaseException:
        end_children([leader.pid])
        raise
    finally:
        # mpirun puts each rank in a process group of its own.
        for process in (int(path.name) for path in Path("/proc").glob("[0-9]*")):
            with suppress(OSError):
                if os.getsid(process) == leader.pid:
                    os.kill(process, signal.SIGKILL)


def adopt_orphans() -> None:
    """A descendant whose parent has gone then becomes this process's child, which it can end."""
    prctl(_PR_SET_CHILD_SUBREAPER, 1)


def end_descendants(children: list[int]) -> None:
    """Ends them and the orphans that they leave. A run gets the time to end its own sst first."""
    end_children(children, SECONDS_TO_TIDY + 0.1, own_children)


def own_children() -> set[int]:
    with suppress(OSError):
        return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))
    return set()


def end_with_parent(parent: int, number: int = signal.SIGTERM) -> None:
    prctl(_PR_SET_PDEATHSIG, number)
    if os.getppid() != parent:
        os._exit(1)


def prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))
