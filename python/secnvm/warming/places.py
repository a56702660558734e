"""Where the store is, and how large it may grow.

Ranks on other computers must see the same folder.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from secnvm.configuration.model import ask
from secnvm.errors import InputError, quoted
from secnvm.system.outputs import temporary_folder
from secnvm.warming.store import Store

FOLDER, SIZE = "SECNVM_CACHE", "SECNVM_CACHE_SIZE"
_PRIVATE = 0o700  # A warm state holds the data of the user's traces.


@contextmanager
def lasting_store() -> Iterator[Store]:
    most_bytes = _most_bytes()
    root = _chosen_root() or _usual_root()
    advice = f"{FOLDER} chooses another folder for warm states"
    try:
        with _used(root, most_bytes) as store:
            yield store
    except InputError as error:
        if str(root) in str(error):
            raise InputError(f"{error}; {advice}") from None
        raise


@contextmanager
def passing_store() -> Iterator[Store]:
    """For a warm-up that is quicker to repeat than to look for."""
    with temporary_folder() as root, _used(root, 1 << 62) as store:
        yield store


@contextmanager
def _used(root: Path, most_bytes: int) -> Iterator[Store]:
    try:
        root.mkdir(_PRIVATE, parents=True, exist_ok=True)
        with closing(Store(root, most_bytes)) as store:
            yield store
    except OSError as error:
        if error.filename is not None and str(root) not in str(error.filename):
            raise
        raise InputError(
            f"the warm states in {str(root)!r} cannot be written: {error.strerror}"
        ) from None


def _chosen_root() -> Path | None:
    chosen = os.path.expanduser(os.environ.get(FOLDER, ""))  # noqa: PTH111 (Path's may raise.)
    return Path(chosen, "warm-states").absolute() if chosen else None


def _usual_root() -> Path:
    """A container or a batch job may have no home that it can write to."""
    with suppress(OSError, RuntimeError):
        root = Path(
            os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "secnvm", "warm-states"
        )
        root.mkdir(_PRIVATE, parents=True, exist_ok=True)
        if os.access(root, os.W_OK):
            return root.absolute()
    root = Path(tempfile.gettempdir(), f"secnvm-warm-states-{os.getuid()}")
    with suppress(FileExistsError):
        root.mkdir(_PRIVATE)
    if root.lstat().st_uid != os.getuid():
        raise InputError(f"{str(root)!r} is another user's; {FOLDER} chooses a folder of your own")
    return root


def _most_bytes() -> int:
    text = os.environ.get(SIZE, "").strip() or "8GiB"
    amounts = ask("quantity", text.encode(errors="replace"))
    if "size" not in amounts:
        raise InputError(f"{SIZE} = {quoted(text)}: expected a size, such as 8GiB")
    return int(amounts["size"])
