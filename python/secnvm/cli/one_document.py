"""Most commands: they call their function, and print its document."""

import json
import sys
from collections.abc import Callable
from typing import Any

from secnvm.running.results import Document


def obey(function: Callable[..., Document], arguments: dict[str, Any], as_json: bool) -> bool:
    """Gives whether the simulated system failed."""
    document = function(**arguments)
    runs = _runs_in(document)
    if as_json:
        print(json.dumps(document, indent=2), flush=True)
    else:
        from secnvm.cli import text

        print(text.RENDERERS[function.__name__](document), flush=True)
        for note in text.notes(document, runs):
            print(note, file=sys.stderr)
    not_passed = not document.get("verdict", "passed").startswith("passed")
    return not_passed or any(run["failure"] for run in runs)


def _runs_in(document: Document) -> list[Document]:
    if "config" in document:
        return [document]
    return [document["run"]] if "run" in document else document.get("runs", [])
