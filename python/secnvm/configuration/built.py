"""Finds what the build puts into the package."""

from pathlib import Path

import secnvm


def built_file(name: str) -> Path | None:
    """An editable install keeps these apart from the sources."""
    paths = (Path(folder, name) for folder in secnvm.__path__)
    return next((path for path in paths if path.exists()), None)
