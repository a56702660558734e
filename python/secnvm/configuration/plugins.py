"""The plug-ins of this process. catalog.load_plugins is the way to add one."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from secnvm.configuration.built import part_of_the_build
from secnvm.configuration.model import ask
from secnvm.errors import InputError, quoted

File = str | os.PathLike[str]
Files = File | Iterable[File]

VARIABLE = "SECNVM_PLUGINS"
_REFUSED = 2
_CATALOG_START = '{"block_kinds": '  # Its first member. A plug-in may print before, or after.

# Each file, with the contents that were loaded.
_loaded: dict[str, bytes] = {}


def loaded() -> list[str]:
    return list(_loaded)


def of_environment() -> list[str]:
    return [path for path in os.environ.get(VARIABLE, "").split(os.pathsep) if path]


def environment() -> dict[str, str]:
    """Gives another process the same plug-ins."""
    return {VARIABLE: os.pathsep.join(_loaded)}


def cmake_dir() -> Path:
    """The folder in which `find_package(secnvm)` finds this copy."""
    return part_of_the_build("cmake/secnvmConfig.cmake").parent


def full_paths(files: object, folder: Path = Path()) -> list[str]:
    given = files if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    paths = []
    for file in given:
        if not isinstance(file, str | os.PathLike) or not file or "\0" in os.fspath(file):
            raise InputError(f"{quoted(str(file))} cannot be the name of a plug-in's file")
        path = os.path.realpath(folder / os.path.expanduser(file))  # noqa: PTH111 (Path's may raise)
        if os.pathsep in path:
            raise InputError(f"the plug-in {path!r} has '{os.pathsep}' in its path: move it")
        paths.append(path)
    return paths


def load(files: Files) -> dict[str, Any] | None:
    """The catalog with them in it, if any is new. One that is refused leaves all as it was."""
    require_unchanged()
    new = [path for path in dict.fromkeys(full_paths(files)) if path not in _loaded]
    if not new:
        return None
    catalog = _try_apart([*_loaded, *new])
    if "sst" in sys.modules:
        _require_on_every_rank(new)
    for path in new:
        ask("load", path)
        _loaded[path] = Path(path).read_bytes()
    return catalog


def require_unchanged() -> None:
    """A library stays loaded, so its old code would pass for the new."""
    for path, contents in _loaded.items():
        try:
            if Path(path).read_bytes() == contents:
                continue
        except OSError:
            pass
        raise InputError(
            f"the plug-in {path!r} has changed or gone since it was loaded: start Python again"
        )


def _try_apart(paths: list[str]) -> dict[str, Any]:
    """Loading cannot be undone, and runs the plug-in's code, so another process goes first."""
    import signal
    import subprocess

    command = [str(part_of_the_build("libexec/secnvm-catalog")), "/dev/stdout", *paths]
    trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    printed = trial.stdout.decode(errors="replace")
    if trial.returncode == 0 and (start := printed.find(_CATALOG_START)) >= 0:
        return dict(json.JSONDecoder().raw_decode(printed, start)[0])
    said = trial.stderr.decode(errors="replace").rpartition("secnvm: ")[2]
    if trial.returncode == _REFUSED and said:
        raise InputError(" ".join(said.splitlines()))
    if len(paths) > 1:
        _try_apart(paths[:-1])  # So that the right one is blamed.
    status = trial.returncode
    end = signal.strsignal(-status) if status < 0 else f"status {status}"
    raise InputError(f"the plug-in {paths[-1]!r} cannot be loaded: it ends the process ({end})")


def _require_on_every_rank(paths: list[str]) -> None:
    """Only one of sst's ranks runs Python, and none does after a restart."""
    if missing := [path for path in paths if path not in full_paths(of_environment())]:
        wanted = os.pathsep.join([*of_environment(), *missing])
        raise InputError(f"sst takes plug-ins from its environment: set {VARIABLE}={wanted}")
