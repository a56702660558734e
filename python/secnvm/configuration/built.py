"""Finds what the build puts into the package."""

from pathlib import Path

import secnvm
from secnvm.errors import InputError


def built_file(name: str) -> Path | None:
    """An editable install keeps these apart from the sources."""
    paths = (Path(folder, name) for folder in secnvm.__path__)
    return next((path for path in paths if path.exists()), None)


def part_of_the_build(name: str) -> Path:
    path = built_file(name)
    if path is None:
        raise InputError(f"this copy of secnvm lacks {name}: run `make` or `pip install` again")
    return path
