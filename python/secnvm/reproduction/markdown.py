"""A Markdown page that is filled in the same way as an HTML report."""

import re
import textwrap
from collections.abc import Sequence

_WIDTH = 100


class Markdown:
    def __init__(self, title: str) -> None:
        self._blocks = [f"# {_escaped(title)}"]

    def section(self, heading: str) -> None:
        self._blocks.append(f"## {_escaped(heading)}")

    def subsection(self, heading: str) -> None:
        self._blocks.append(f"### {_escaped(heading)}")

    def text(self, text: str, *, alert: bool = False) -> None:
        indent = "> " if alert else ""
        self._blocks.append(
            textwrap.fill(
                _escaped(text),
                _WIDTH,
                initial_indent=indent,
                subsequent_indent=indent,
                break_on_hyphens=False,
            )
        )

    def table(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        lines = [f"| {' | '.join(map(_escaped, row))} |" for row in (headers, *rows)]
        self._blocks.append("\n".join([lines[0], "|---" * len(headers) + "|", *lines[1:]]))

    def markdown(self) -> str:
        return "\n\n".join(self._blocks) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*|<>\[\]]", r"\\\g<0>", " ".join(text.split()))
