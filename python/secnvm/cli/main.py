"""Calls the command's function, prints its document, and chooses the exit status."""

import errno
import io
import json
import os
import signal
import stat
import sys
from collections.abc import Sequence
from typing import Any

from secnvm.errors import InputError

_FINE, _SYSTEM_FAILED, _BAD_INPUT, _OWN_FAULT = 0, 1, 2, 3
_KILLED_BY_SIGNAL = 128
_STANDARD_OUTPUT = 1
# Every other output is reported where it is written, by its name.
_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF)


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The locale may have no "§".
    try:
        return _obey(sys.argv[1:] if words is None else words)
    except InputError as error:
        print(f"secnvm: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("secnvm: interrupted", file=sys.stderr)
        return _KILLED_BY_SIGNAL + signal.SIGINT
    except OSError as error:
        # Python would try the unwritten output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STANDARD_OUTPUT)
        if isinstance(error, BrokenPipeError):
            return _KILLED_BY_SIGNAL + signal.SIGPIPE
        is_output = error.filename is None and error.errno in _UNWRITABLE
        cause = f"standard output cannot be written: {error.strerror}" if is_output else error
        print(f"secnvm: {cause}", file=sys.stderr)
        return _OWN_FAULT
    except MemoryError:
        print("secnvm: the host is out of memory", file=sys.stderr)
        return _OWN_FAULT
    except RuntimeError as error:
        # A broken invariant, or a crash of SST. Status 1 would blame the simulated scheme.
        print(f"secnvm: {error}", file=sys.stderr)
        return _OWN_FAULT


def _obey(words: Sequence[str]) -> int:
    # Imported here, so that Ctrl-C while the model loads is caught too.
    from secnvm import api
    from secnvm.cli import options

    arguments = options.parse(words)
    command = arguments.pop("command")
    as_json = arguments.pop("json", False)
    _require_standard_output()
    if command == "record":
        from secnvm.cli.record import obey_record

        return obey_record(arguments, as_json)
    if command == "sweep":
        from secnvm.cli.sweep import obey_sweep

        return _SYSTEM_FAILED if obey_sweep(arguments, as_json) else _FINE
    if command == "reproduce":
        from secnvm.cli.reproduce import obey_reproduce

        return _SYSTEM_FAILED if obey_reproduce(arguments, as_json) else _FINE
    if command == "survey":
        from secnvm.cli.survey import obey_survey

        return _SYSTEM_FAILED if obey_survey(arguments, as_json) else _FINE
    document = getattr(api, command)(**arguments)
    runs = _runs_in(document)

    if as_json:
        print(json.dumps(document, indent=2), flush=True)
    else:
        from secnvm.cli import text

        print(text.RENDERERS[command](document), flush=True)
        for note in text.notes(document, runs):
            print(note, file=sys.stderr)
    failed = document.get("failures") or document.get("missed")
    return _SYSTEM_FAILED if failed or any(run["failure"] for run in runs) else _FINE


def _require_standard_output() -> None:
    """Fails now, and not after hours of work, if the result could not be printed."""
    if sys.stdout is None:  # The user has closed it, and wants nothing.
        return
    os.write(_STANDARD_OUTPUT, b"")
    if stat.S_ISREG(os.fstat(_STANDARD_OUTPUT).st_mode):
        disk = os.fstatvfs(_STANDARD_OUTPUT)
        if disk.f_blocks and not (disk.f_bavail if os.geteuid() else disk.f_bfree):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _runs_in(document: dict[str, Any]) -> list[dict[str, Any]]:
    if "config" in document:
        return [document]
    return [document["run"]] if "run" in document else document.get("runs", [])
