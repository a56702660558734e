"""`secnvm doctor`, mostly on a PATH that holds only stand-ins for the programs."""

import subprocess

import pytest

import secnvm
from secnvm.system import checkup
from support import ROOT, command, document, needs_sst

LISTING = """case $1 in
memHierarchy) printf '  Component 0: Cache\\n  SubComponent 0: MemLink\\n';;
merlin) echo '   Component 0: hr_router';;
esac"""
# And whether each is too old.
VERSIONS = [("9.1.0", True), ("15.0.0", True), ("15.1.0", False), ("16.0.0", False)]


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(checkup, "built_file", lambda _name: None)

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install


def pieces():
    return {piece["name"]: piece for piece in secnvm.doctor()["pieces"]}


def test_with_nothing_installed_it_succeeds_and_says_what_each_piece_would_allow(install):
    missing = {each["name"]: each for each in document("doctor")["pieces"] if not each["found"]}
    assert {"SST", "secnvm's element library", "ariel", "MPI", "Valgrind"} <= missing.keys()
    assert "matplotlib" not in missing

    process = command("doctor")
    assert (process.returncode, process.stderr) == (0, "")
    text = " ".join(process.stdout.split())
    assert all(each["allows"] in text and each["remedy"] in text for each in missing.values())


def test_an_sst_that_came_after_the_build_is_noticed(install):
    install("sst", "echo 'SST-Core Version (16.1.0)'")
    install("sst-info", LISTING)
    found = pieces()
    assert found["SST"]["detail"].startswith("16.1.0, at ")
    assert "built without it" in found["secnvm's element library"]["detail"]
    assert "`make`" in found["secnvm's element library"]["remedy"]
    assert (found["merlin"]["found"], found["merlin"]["remedy"]) == (True, None)
    assert found["memHierarchy"]["detail"] == "it lacks MemController, simpleMem, timingDRAM"


def test_a_library_that_this_sst_cannot_load_is_not_found(install, monkeypatch, tmp_path):
    install("sst", "echo 'SST-Core Version (16.1.0)'")
    monkeypatch.setattr(checkup, "built_file", lambda name: tmp_path / name)
    library = pieces()["secnvm's element library"]
    assert not library["found"]
    assert "cannot load" in library["detail"]


@pytest.mark.parametrize("script", ["exit 1", "printf '\\377'"])
def test_a_broken_sst_does_not_count(install, script):
    install("sst", script)
    assert not pieces()["SST"]["found"]


@pytest.mark.parametrize(("version", "too_old"), VERSIONS)
def test_an_sst_that_is_too_old_is_called_so(install, version, too_old):
    install("sst", f"echo 'SST-Core Version ({version})'")
    sst = pieces()["SST"]
    assert sst["found"] != too_old
    assert ("is too old: secnvm needs 15.1 or later" in sst["detail"]) == too_old


@pytest.mark.long
@pytest.mark.parametrize(
    ("version", "warning"),
    [
        ("15.0.0", "SST 15.0.0 ({}) is too old"),
        ("-dev", "{} has no version number"),
        ("15.1.0", ""),
    ],
)
def test_the_build_warns_of_an_sst_that_it_cannot_use(tmp_path, version, warning):
    headers, config = tmp_path / "sst" / "core", tmp_path / "sst-config"
    headers.mkdir(parents=True)
    (headers / "sst_config.h").write_text(f'#define PACKAGE_VERSION "{version}"\n')
    config.write_text(f"#!/bin/sh\necho '{tmp_path}'\n")
    config.chmod(0o755)
    build = tmp_path / "build"
    options = ["-DSECNVM_TESTS=OFF", f"-DSST_CONFIG={config}"]
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", build, *options], capture_output=True, text=True, check=True
    )
    # `make` shows only what CMake writes to standard error.
    assert warning.format(config) in " ".join(done.stderr.split())
    assert ("without --engine sst" in " ".join(done.stderr.split())) == bool(warning)
    assert ("SECNVM_SST_MAJOR=15" in (build / "compile_commands.json").read_text()) != bool(warning)


@needs_sst
def test_the_real_sst_and_our_library_are_found():
    found = pieces()
    assert found["SST"]["found"]
    assert found["secnvm's element library"]["found"]
