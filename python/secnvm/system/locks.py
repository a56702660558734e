"""Locks on files, which some clusters' file systems lack."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def if_there_are_locks() -> Iterator[None]:
    """Without them a lock counts as taken. Every write is still atomic there."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            raise
