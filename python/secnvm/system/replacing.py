"""Which files an output may replace, and how a finished draft takes an older file's place."""

import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from secnvm.configuration import plugins
from secnvm.errors import InputError

Name = str | os.PathLike[str]
# Each file, with what it is to the command: {"a.trace": "a trace"}.
Roles = Mapping[str, str]

_Identity = tuple[int, int] | str

_spared: ContextVar[Mapping[_Identity, str]] = ContextVar("spared")


@contextmanager
def sparing(files: Roles) -> Iterator[None]:
    """Within this, no output may replace one of these files, under any of its names."""
    token = _spared.set({**_by_identity(files), **_spared.get({})})
    try:
        yield
    finally:
        _spared.reset(token)


def require_no_input(path: Name, what: str) -> None:
    """`what` names the output in the message."""
    loaded = _by_identity(dict.fromkeys(plugins.loaded(), "a plug-in"))
    identity = _identity(path)
    if role := _spared.get({}).get(identity) or loaded.get(identity):
        raise InputError(f"{what} would overwrite {role}")


def require_replaceable(path: Name, what: str) -> None:
    """Call this before the work. The file must be new, or else regular, writable and no input."""
    require_no_input(path, what)
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"{what} cannot be written: {error.strerror}") from None
    if not stat.S_ISREG(mode):
        raise InputError(f"{what} must be a regular file")
    # Renaming over a file asks for no permission on it, and root has every permission.
    if not (mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"{what} would overwrite a read-only file")


def put_in_place(drafts: Mapping[Path, Path]) -> None:
    """Gives each place its draft, which is on the same disk: all of them, or else none."""
    for place, draft in drafts.items():
        _inherit_access(draft, place)
    # Older files leave first, so that not even `kill -9` leaves old ones beside new ones.
    asides = {place: Path(f"{draft}.old") for place, draft in drafts.items() if len(drafts) > 1}
    try:
        for place, aside in asides.items():
            with suppress(FileNotFoundError):
                place.replace(aside)
        for place, draft in drafts.items():
            draft.replace(place)
    except BaseException:
        for place in asides:
            if not drafts[place].exists():
                place.unlink(missing_ok=True)
        for place, aside in asides.items():
            with suppress(FileNotFoundError):
                aside.replace(place)
        raise
    for aside in asides.values():
        aside.unlink(missing_ok=True)


def _inherit_access(draft: Path, place: Path) -> None:
    # There may be no older file, only root can give a file away, and some disks have no modes.
    with suppress(OSError):
        older = place.stat()
        os.chown(draft, -1, older.st_gid)
        os.chown(draft, older.st_uid, -1)
    with suppress(OSError):
        shutil.copymode(place, draft)


def _by_identity(files: Roles) -> dict[_Identity, str]:
    return {_identity(path): role for path, role in files.items()}


def _identity(path: Name) -> _Identity:
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
