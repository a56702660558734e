"""What the suites for memHierarchy and Ariel share."""

import json
import random
import re
import struct
from collections import namedtuple
from functools import cache

from secnvm_case import ROOT, SecnvmCase, execute

from secnvm.system.checkup import sst_version
from secnvm.system.digests import digest_of

ARIEL = ("--engine=sst", "--frontend=ariel")
EXPERIMENTS = ROOT / "experiments"
READ, WRITE, ACKNOWLEDGED = range(3)

Crossing = namedtuple("Crossing", "kind time block write value")


def crossings(boundary_log, block_bytes):
    """What passed a controller's edge, in order."""
    with boundary_log.open("rb") as log:
        log.readline()
        while head := log.read(32):
            fields = struct.unpack("=4Q", head)
            yield Crossing(*fields, log.read(block_bytes) if fields[0] == WRITE else None)


@cache
def sst_config(*words):
    return execute(["sst-config", *words]).stdout.strip()


class StockCase(SecnvmCase):
    elements = ()

    def setUp(self):
        super().setUp()
        self.needs(*self.elements)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def compiled(self, source, name, *options):
        """A source in this folder, built against SST's headers unless an earlier run has."""
        source, headers = ROOT / "tests" / "sst" / source, sst_config("--includedir")
        built = ROOT / "build" / "sst-programs" / digest_of(headers, sst_version(), options) / name
        if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
            built.parent.mkdir(parents=True, exist_ok=True)
            command = ["c++", "-std=c++17", f"-I{headers}", source, "-o", built, *options]
            self.expect_status(execute(command), 0)
        return built

    def fighting_traces(self, operations):
        """Four cores share 48 lines. Each has its own word of them, so no load is in a race."""
        chance = random.Random(1)

        def line(core):
            place = chance.randrange(6) * 16384 + chance.randrange(8) * 128 + core * 8
            return f"{chance.choice(operations)} {place:#x}\n"

        texts = ("".join(line(core) for _ in range(400)) for core in range(4))
        return [str(self.write(f"{core}.txt", text)) for core, text in enumerate(texts)]

    def variant(self, experiment, *changes):
        """A copy of a topology in experiments/ that leaves an outcome, with some text replaced."""
        text = (EXPERIMENTS / experiment).read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        ending = 'sst.findComponentByName("conductor").addParam("sst.outcome_file", "outcome.json")'
        return self.write(experiment, f"{text}\n{ending}\n")

    def outcome(self, *arguments, ranks=1):
        """Of a run that must succeed."""
        self.expect_status(self.sst(*arguments, ranks=ranks), 0)
        return json.loads((self.folder / "outcome.json").read_text())

    def expect_warnings(self, outcome, *parts):
        """Besides those that any short run gets."""
        warnings = [each for each in outcome["warnings"] if not re.search("The PUB|so short", each)]
        self.assertEqual(len(warnings), len(parts), warnings)
        for warning, part in zip(warnings, parts, strict=True):
            self.assertIn(part, warning)
