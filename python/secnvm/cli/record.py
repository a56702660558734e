"""`secnvm record`, which shares its standard streams and exit status with the program."""

import json
import sys
from collections.abc import Callable
from typing import Any

from secnvm.cli.pieces import table, wrapped
from secnvm.recorder.record import COUNTS
from secnvm.running.results import Document


def obey(record: Callable[..., Document], arguments: dict[str, Any], as_json: bool) -> int:
    """Standard output holds the program's output alone, or else the document alone."""
    if arguments["program"][:1] == ["--"]:
        del arguments["program"][0]
    document = record(**arguments, stdout=sys.stderr if as_json else None)
    if as_json:
        print(json.dumps(document, indent=2), flush=True)
    else:
        print(_report(document), file=sys.stderr)
    return int(document["exit_status"])


def _report(document: Document) -> str:
    rows = [
        [path, *(f"{thread[name]:,}" for name in COUNTS)]
        for path, thread in zip(document["traces"], document["threads"], strict=True)
    ]
    lines = [table(["trace", *COUNTS], rows, labels=1), ""]
    if document["reached_limit"]:
        lines.append("The program was ended at the limit.")
    lines += [wrapped(f"warning: {warning}", "", "  ") for warning in document["warnings"]]
    return "\n".join([*lines, "To replay it:", f"  {document['replay']}"])
