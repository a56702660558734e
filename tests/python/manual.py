"""Reads the manual's blocks, and makes a scratch folder that looks like a built clone."""

import gzip
import lzma
import os
import re
import shlex
import struct
import sys
import textwrap
from typing import NamedTuple

from support import COMMAND, ROOT

_FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# One command: a line, with its continuations, or with its here-document.
_COMMAND = re.compile(r".*<<-?\s*'?(\w+)'?.*\n(?:.*\n)*?\1\n|(?:.*\\\n)*.+\n")
_LINKED = ("Makefile", "README.md", "build", "examples", "experiments", "include", "python")

_TRACE = "N 3\nR 0x1000\nW 0x2000\nF 0x2000\nS\n"
_INPUTS = {
    "core0.trace": _TRACE.encode(),
    "core1.trace": _TRACE.replace("0x", "0x1").encode(),
    "403.gcc.gz": gzip.compress(b"3 4096\n0 8192 12288\n" * 20),
    "big.champsim.xz": lzma.compress(
        b"".join(struct.pack("<Q8x6Q", 0x400000 + 4 * n, 0x7000, *[0] * 5) for n in range(64))
    ),
    "sort.lackey": b"I  0400a000,4\n L 04200000,8\n S 04200040,8\n",
    "input.txt": b"b\na\n",
    "edges.txt": b"0 1\n1 2\n2 0\n",
}


class Block(NamedTuple):
    language: str
    text: str

    def steps(self):
        """A script of Python is one step, and each command of the shell is one."""
        if self.language == "python":
            return [self.text]
        return [match[0] for match in _COMMAND.finditer(self.text)]


def blocks_of(page):
    fences = _FENCE.findall((ROOT / page).read_text(encoding="utf-8"))
    return [Block(language, textwrap.dedent(text)) for _, language, text in fences]


def pages():
    """All but the chapter that saves and edits files as it goes. test_tutorial.py follows that."""
    paths = {str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md")}
    return ["README.md", *sorted(paths - {"docs/own-schemes.md"})]


def scratch_clone(folder, shrinking):
    """Gives the environment to run in. Its `secnvm` appends the options in `shrinking`."""
    for name in _LINKED:
        if (ROOT / name).exists():
            (folder / name).symlink_to(ROOT / name)
    for name, content in _INPUTS.items():
        (folder / name).write_bytes(content)

    programs = folder / ".venv" / "bin"
    programs.mkdir(parents=True)
    cases = "".join(f'{names}) set -- "$@" {options};;\n' for names, options in shrinking.items())
    _script(programs / "secnvm", f'case $1 in\n{cases}esac\nexec {shlex.quote(str(COMMAND))} "$@"')
    _script(programs / "python", f'exec {shlex.quote(sys.executable)} "$@"')
    (programs / "activate").touch()
    return {name: text for name, text in os.environ.items() if not name.startswith("MAKE")} | {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        # Ranks that spin while they wait are very slow on a busy machine.
        "OMPI_MCA_mpi_yield_when_idle": "1",
    }


def _script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
