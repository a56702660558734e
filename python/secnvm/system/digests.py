"""Digests of values and of files, which tell whether something stored is still good."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from secnvm.errors import InputError

_DIGITS = 20
_PIECE_BYTES = 1 << 20


def digest_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode(), usedforsecurity=False).hexdigest()[:_DIGITS]


def digests_of_files(paths: Iterable[Path]) -> list[str]:
    digests = []
    for path in paths:
        try:
            status = path.stat()
            stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            digests.append(_content(path, stamp))
        except OSError as error:
            raise InputError(f"{str(path)!r} cannot be read: {error.strerror}") from None
    return digests


@lru_cache(maxsize=4096)
def _content(path: Path, _stamp: tuple[int, ...]) -> str:
    """A file is read again only once its stamp has changed."""
    digest = hashlib.sha256(usedforsecurity=False)
    with path.open("rb") as file:
        while piece := file.read(_PIECE_BYTES):
            digest.update(piece)
    return digest.hexdigest()
