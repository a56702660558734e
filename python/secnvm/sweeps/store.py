"""A sweep's folder: a file for each result, named by its identity, and the tables."""

import errno
import fcntl
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from secnvm.errors import InputError
from secnvm.results import Document
from secnvm.sweeps.identity import Identity

TABLES = ("results.csv", "results.json")

_FORMAT = 1
_MARKER = "store.json"
_RESULTS = "runs"
_DRAFT = ".draft-"
_ROOM_FOR_A_RESULT = 1 << 15
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


class Store:
    """Get one from open_store()."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def identities(self) -> dict[str, set[Identity]]:
        """What is stored, by request."""
        found = defaultdict(set)
        for path in (self.folder / _RESULTS).glob("*.json"):
            if len(parts := path.stem.split("-")) == len(Identity._fields):
                found[parts[0]].add(Identity(*parts))
        return found

    def is_intact(self, identity: Identity) -> bool:
        return self._body(identity) is not None

    def load(self, identity: Identity) -> Document:
        if (body := self._body(identity)) is None:
            raise RuntimeError(f"{self._path(identity)} has just been damaged; run the sweep again")
        record: Document = json.loads(b"{" + body)
        return record

    def save(self, identity: Identity, record: Document) -> None:
        body = json.dumps(record).encode()[1:] + b"\n"
        self.write(self._path(identity), [_heading(identity, body), body])

    def write(self, path: Path, pieces: Iterable[bytes]) -> None:
        """The file appears whole or not at all."""
        try:
            with _draft(self.folder, pieces) as draft:
                draft.replace(path)
        except OSError as error:
            raise RuntimeError(
                f"'{path}' cannot be written: {error.strerror}. The results stored so far are "
                "kept, and the same command goes on from there"
            ) from None

    def _path(self, identity: Identity) -> Path:
        return self.folder / _RESULTS / f"{'-'.join(identity)}.json"

    def _body(self, identity: Identity) -> bytes | None:
        try:
            heading, newline, body = self._path(identity).read_bytes().partition(b"\n")
        except OSError:
            return None
        return body if heading + newline == _heading(identity, body) else None


def _heading(identity: Identity, body: bytes) -> bytes:
    """The first line of a result's JSON, with a checksum of the file's name and of the rest."""
    checksum = hashlib.sha256("".join(identity).encode() + body).hexdigest()
    return f'{{"format": {_FORMAT}, "sha256": "{checksum}",\n'.encode()


@contextmanager
def _draft(folder: Path, pieces: Iterable[bytes]) -> Iterator[Path]:
    draft = folder / f"{_DRAFT}{os.urandom(8).hex()}"
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def open_store(out: str | os.PathLike[str]) -> Iterator[Store]:
    """Makes the folder if need be, shows that it can be written, and keeps other sweeps out."""
    folder = Path(out)
    with ExitStack() as stack:
        try:
            _refuse_foreign(os.fspath(out))
            (folder / _RESULTS).mkdir(parents=True, exist_ok=True)
            marker = stack.enter_context((folder / _MARKER).open("a+b", buffering=0))
            _lock(marker.fileno(), folder)
            marker.seek(0)
            if content := marker.read(_ROOM_FOR_A_RESULT):
                _check_format(content, folder)
            else:
                marker.write(json.dumps({"format": _FORMAT}).encode())
            for left_by_a_kill in folder.glob(f"{_DRAFT}*"):
                left_by_a_kill.unlink()
            for place in (folder, folder / _RESULTS):
                with _draft(place, [bytes(_ROOM_FOR_A_RESULT)]):
                    pass
        except OSError as error:
            raise InputError(f"the output '{folder}' cannot be written: {error.strerror}") from None
        yield Store(folder)


def _refuse_foreign(out: str) -> None:
    if not out or "\0" in out:
        raise InputError(f"{out!r} cannot be the name of the output folder")
    for table in (Path(out, name) for name in TABLES):
        if table.is_dir() or (table.exists() and not Path(out, _MARKER).exists()):
            raise InputError(f"'{table}' is not from a sweep: move it, or choose another output")


def _lock(descriptor: int, folder: Path) -> None:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"another sweep is using '{folder}': wait for it, or choose another output"
        ) from None
    except OSError as error:
        # Some clusters' file systems have no locks. Every write is still atomic there.
        if error.errno not in _NO_LOCKS:
            raise


def _check_format(content: bytes, folder: Path) -> None:
    try:
        found = json.loads(content)["format"]
    except (ValueError, LookupError, TypeError):
        raise InputError(
            f"'{folder / _MARKER}' is damaged, or not from a sweep: empty it to use this folder"
        ) from None
    if found != _FORMAT:
        raise InputError(
            f"'{folder}' holds a sweep in format {found!r}, and this secnvm reads format "
            f"{_FORMAT}: choose another output"
        )
