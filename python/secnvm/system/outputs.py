"""Files that appear whole or not at all, and temporary folders that go however a command ends."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from secnvm.errors import InputError
from secnvm.system.interrupts import termination_unwinds
from secnvm.system.replacing import put_in_place, require_replaceable

_A_FEW_BLOCKS = 1 << 15


@contextmanager
def writing(what: str) -> Iterator[None]:
    """Says that `what` cannot be written, and why, in place of an OSError."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{what} cannot be written: {error.strerror}") from None


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """For files that the user never sees. If one cannot be written, the message says what to do."""
    advice = "TMPDIR chooses another temporary folder"
    with termination_unwinds():
        try:
            folder = tempfile.TemporaryDirectory(prefix="secnvm-")
        except OSError as error:
            raise InputError(f"{error.strerror}; {advice}") from None
        with folder as name:
            try:
                yield Path(name)
            except InputError as error:
                if name in str(error) and "writ" in str(error):
                    raise InputError(f"{error}; {advice}") from None
                raise


@contextmanager
def drafts_beside(place: Path, what: str) -> Iterator[Path]:
    """A temporary folder on the same disk, from which a finished file takes its name at once."""
    with termination_unwinds():
        with writing(what):
            folder = tempfile.TemporaryDirectory(prefix=".secnvm-", dir=place.parent)
        with folder as name:
            yield Path(name)


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    place, what = Path(os.path.realpath(path)), repr(os.fspath(path))
    require_replaceable(place, what)
    with drafts_beside(place, what) as folder, writing(what):
        (folder / "draft").write_bytes(content)
        put_in_place({place: folder / "draft"})


def require_room(folder: str | os.PathLike[str]) -> None:
    """Raises OSError if the disk is full already, on which an empty file can still be made."""
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(bytes(_A_FEW_BLOCKS))
