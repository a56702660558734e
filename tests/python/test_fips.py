"""secnvm runs where OpenSSL's configuration allows only FIPS algorithms."""

import os

import pytest

import secnvm
from support import SHORT, SHORT_OPTIONS, command, document, lengths, toml_lines

# As on a host in FIPS mode, the default provider is not loaded.
CONFIGURATION = """\
openssl_conf = start
[start]
alg_section = algorithms
providers = providers
[algorithms]
default_properties = fips=yes
[providers]
base = base
[base]
activate = 1
"""


@pytest.fixture(
    params=[CONFIGURATION, CONFIGURATION.replace("providers = providers\n", "")],
    ids=["base", "default"],
)
def fips(request, tmp_path):
    (tmp_path / "openssl.cnf").write_text(request.param)
    return os.environ | {"OPENSSL_CONF": str(tmp_path / "openssl.cnf")}


def test_a_run_gives_the_same_statistics(fips):
    result = document("run", "--scheme=thoth", *SHORT_OPTIONS, env=fips)
    assert result["stats"] == secnvm.run("thoth", settings=SHORT)["stats"]


@pytest.mark.long
def test_a_sweep_is_stored_and_is_drawn_unless_doctor_says_why_not(fips, tmp_path):
    (tmp_path / "grid.toml").write_text('schemes = ["anubis"]\n[set]\n' + toml_lines(lengths(2)))
    swept = document("sweep", "grid.toml", "--out=out", env=fips, cwd=tmp_path)
    assert (swept["ran"], swept["failures"]) == (1, 0)

    drawn = command("plot", "out", "--out=plots", "--format=svg", env=fips, cwd=tmp_path)
    [piece] = [each for each in document("doctor", env=fips)["pieces"] if "SHA" in each["name"]]
    assert drawn.returncode == (0 if piece["found"] else 2)
    assert piece["detail"] in drawn.stderr
