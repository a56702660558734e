"""`cmake --install` into a private prefix, with a private home.

sst-register writes to SST's own configuration whenever it may, so a stand-in takes its place. It
acts as the real one does for a user who may not.
"""

import os
import shutil
from pathlib import Path

from secnvm_case import ROOT, SecnvmCase, execute
from sst_unittest import setUpModule, tearDownModule  # noqa: F401

STAND_IN = """\
#!/bin/sh
file=$HOME/.sst/sstsimulator.conf
[ -f "$file" ] || { echo "one of these files must be editable." >&2; exit 255; }
printf '[%s]\\n%s\\n' "$1" "$2" >>"$file"
"""


class Install(SecnvmCase):
    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "prefix"
        self.registry = self.folder / ".sst" / "sstsimulator.conf"
        register = self.folder / "register"
        register.write_text(STAND_IN)
        register.chmod(0o755)
        tools = Path(shutil.which("sst")).parent
        self.bare = {"PATH": f"{tools}:{os.defpath}", "HOME": str(self.folder)}
        self.installing = self.bare | {"SST_REGISTER": str(register)}

    def tearDown(self):
        shutil.rmtree(self.prefix, ignore_errors=True)
        super().tearDown()

    def install(self, *options, prefix="prefix", **variables):
        command = [shutil.which("cmake"), "--install", ROOT / "build", "--prefix", prefix, *options]
        return execute(command, cwd=self.folder, env=self.installing | variables)

    def test_the_library_and_its_test_suite_work_with_no_virtual_environment(self):
        self.expect_status(self.install("--component", "sst"), 0)
        (library,) = self.prefix.rglob("libsecnvm.so")
        suites = self.prefix / "share" / "secnvm" / "tests"
        entries = ["[secnvm]", f"secnvm_LIBDIR={library.parent}"]
        entries += ["[SST_ELEMENT_TESTS]", f"secnvm={suites}"]
        self.assertEqual(self.registry.read_text().splitlines(), entries)

        topology = self.folder / "mine.py"
        topology.write_text("import sst.secnvm, secnvm\nprint(secnvm.__file__, flush=True)\n")
        done = execute(["sst", topology], cwd=self.folder, env=self.bare)
        self.assertIn(str(library.with_name("__init__.py")), done.stdout)

        done = execute(["sst-test-elements", "-p", suites], cwd=self.folder, env=self.bare)
        self.expect_status(done, 0)
        self.assertRegex(done.stdout, r"Passing *= *2\n")

    def test_the_python_package_registers_nothing(self):
        self.expect_status(self.install(), 0)
        self.assertEqual([path.name for path in self.prefix.iterdir()], ["secnvm"])
        self.assertFalse(self.registry.exists())

    def test_a_staged_install_only_says_what_to_register(self):
        done = self.install("--component", "sst", prefix="/usr", DESTDIR=str(self.prefix))
        self.expect_status(done, 0)
        self.assertIn("sst-register SST_ELEMENT_TESTS secnvm=/usr/share/secnvm/tests", done.stdout)
        self.assertFalse(self.registry.exists())

    def test_a_registration_that_fails_is_an_error(self):
        done = self.install("--component", "sst", SST_REGISTER="false")
        self.expect_status(done, 1)
        self.assertIn("secnvm is installed, but", done.stderr)
