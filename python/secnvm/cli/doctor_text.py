"""What `secnvm doctor` found, as people read it."""

from secnvm.cli.pieces import wrapped
from secnvm.running.results import Document

_INDENT = " " * 9


def doctor_text(document: Document) -> str:
    lines = [f"secnvm {document['version']} runs on its embedded host. The rest is optional:", ""]
    for piece in document["pieces"]:
        title = ": ".join(filter(None, [piece["name"], piece["detail"]]))
        lines.append(f"{'found' if piece['found'] else 'missing':{len(_INDENT)}}{title}")
        if not piece["found"]:
            advice = f"For {piece['allows']}: {piece['remedy']}."
            lines.append(wrapped(advice, _INDENT, _INDENT))
    return "\n".join(lines)
