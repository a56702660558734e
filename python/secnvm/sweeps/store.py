"""A sweep's folder: a file for each result, named by its identity, and the tables."""

import fcntl
import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from secnvm.errors import InputError
from secnvm.running.results import Document
from secnvm.sweeps.identity import Identity
from secnvm.sweeps.own_files import looks_like_ours
from secnvm.system.locks import if_there_are_locks
from secnvm.system.outputs import require_room
from secnvm.system.replacing import put_in_place, require_replaceable

TABLES = ("results.csv", "results.json")

_FORMAT = 1
_MARKER = "store.json"
_RESULTS = "runs"
_DRAFT = ".draft-"
_LEFT_BY_A_KILL = re.compile(re.escape(_DRAFT) + r"[0-9a-f]{16}(\.old)?")
_LONGEST_MARKER = 1 << 15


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
        self._write({self._path(identity): [_heading(identity, body), body]})

    def write(self, files: Mapping[str, Iterable[bytes]]) -> list[str]:
        """Writes all of these files, each from its pieces, or else none. Gives their paths."""
        paths = {self.folder / name: pieces for name, pieces in files.items()}
        for path in paths:  # The folder may have changed during the runs.
            _require_ours(path)
        self._write(paths)
        return list(map(str, paths))

    def _write(self, files: Mapping[Path, Iterable[bytes]]) -> None:
        try:
            with ExitStack() as stack:
                drafts = {}
                for path, pieces in files.items():
                    require_replaceable(path, f"'{path}'")
                    drafts[path] = stack.enter_context(_draft(self.folder, pieces))
                put_in_place(drafts)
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
    checksum = hashlib.sha256("".join(identity).encode() + body, usedforsecurity=False).hexdigest()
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
def open_store(out: str | os.PathLike[str], outputs: Iterable[str] = TABLES) -> Iterator[Store]:
    """Makes the folder if need be, shows that it can be written, and keeps other sweeps out.

    `outputs` are the names, with wildcards, of the files that will be written beside the results.
    """
    folder = Path(out)
    with ExitStack() as stack:
        try:
            _check_outputs(os.fspath(out), outputs)
            (folder / _RESULTS).mkdir(parents=True, exist_ok=True)
            marker = stack.enter_context((folder / _MARKER).open("a+b", buffering=0))
            _lock(marker.fileno(), folder)
            marker.seek(0)
            if content := marker.read(_LONGEST_MARKER):
                _check_format(content, folder)
            else:
                marker.write(json.dumps({"format": _FORMAT}).encode())
            for path in folder.iterdir():
                if _LEFT_BY_A_KILL.fullmatch(path.name):
                    path.unlink()
            for place in (folder, folder / _RESULTS):
                require_room(place)
        except OSError as error:
            raise InputError(f"the output '{folder}' cannot be written: {error.strerror}") from None
        yield Store(folder)


def _check_outputs(out: str, outputs: Iterable[str]) -> None:
    if not out or "\0" in out:
        raise InputError(f"{out!r} cannot be the name of the output folder")
    for pattern in outputs:
        for path in sorted(Path(out).glob(pattern)):
            require_replaceable(path, f"'{path}'")
            _require_ours(path)


def _require_ours(path: Path) -> None:
    if path.exists() and not (path.with_name(_MARKER).exists() and looks_like_ours(path)):
        raise InputError(
            f"'{path}' is not from a sweep, reproduction or survey in this folder: "
            "move it, or choose another output"
        )


def _lock(descriptor: int, folder: Path) -> None:
    try:
        with if_there_are_locks():
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"another sweep is using '{folder}': wait for it, or choose another output"
        ) from None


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
