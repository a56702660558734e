"""What goes into the packages, without compiling. .ci/install tries the rest."""

import subprocess
import sys
import tarfile
import zipfile

import pytest

from support import ROOT

pytestmark = pytest.mark.long

BUILD = """\
import sys
from scikit_build_core import build
getattr(build, sys.argv[1])(sys.argv[2], {"wheel.cmake": "false"})
"""


def package(kind, source, folder):
    words = [sys.executable, "-c", BUILD, f"build_{kind}", folder / kind]
    subprocess.run(words, cwd=source, check=True, capture_output=True)
    [file] = (folder / kind).iterdir()
    return file


def test_a_wheel_from_the_source_distribution_has_the_claims_and_nothing_stale(tmp_path):
    with tarfile.open(package("sdist", ROOT, tmp_path)) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    subprocess.run(["tar", "-xf", archive.name], cwd=tmp_path, check=True)
    for folder in ("cmake", "elements", "recorder"):
        files = [path for path in (ROOT / folder).rglob("*") if path.is_file()]
        assert {str(path.relative_to(ROOT)) for path in files} <= names

    [source] = tmp_path.glob("secnvm-*")
    with zipfile.ZipFile(package("wheel", source, tmp_path)) as wheel:
        claims = ROOT / "experiments" / "claims"
        for path in [*claims.rglob("*.toml")] or [claims]:
            inside = f"secnvm/reproduction/claims/{path.relative_to(claims)}"
            assert wheel.read(inside) == path.read_bytes()
        built = (".so", ".h", ".cmake", "catalog.json")
        assert [name for name in wheel.namelist() if name.endswith(built)] == []
