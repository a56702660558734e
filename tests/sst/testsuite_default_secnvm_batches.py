"""A run is cut into the same batches on either host, and on any number of ranks."""

from secnvm_case import SPREAD, STRAINED, SecnvmCase, lengths
from sst_unittest import setUpModule, tearDownModule  # noqa: F401

EVERY_STATISTIC = {"batches.all": "true"}


class Batches(SecnvmCase):
    def expect_the_embedded_hosts_batches(self, settings, *options):
        reference = self.result("thoth", settings | EVERY_STATISTIC, *options)
        self.assertGreaterEqual(len(reference["batches"]["operations"]), 20)
        for ranks in (1, 2):
            on_sst = [*options, "--engine=sst", "--ranks", ranks]
            result = self.result("thoth", settings | EVERY_STATISTIC, *on_sst)
            for member in ("batches", "intervals", "drift"):
                self.assertEqual(result[member], reference[member])

    def test_one_group_and_channel(self):
        self.expect_the_embedded_hosts_batches(STRAINED)

    def test_several_groups_and_channels(self):
        self.expect_the_embedded_hosts_batches(SPREAD | lengths(40))

    def test_traces_of_unlike_lengths_whose_batches_are_merged(self):
        traces = [self.folder / "short.txt", self.folder / "long.txt"]
        for core, (trace, count) in enumerate(zip(traces, (50, 300), strict=True)):
            addresses = ((core << 34) + 4096 * page for page in range(count))
            trace.write_text("".join(f"W {each:#x}\nF {each:#x}\nS\n" for each in addresses))
        self.expect_the_embedded_hosts_batches({"core_groups": 2}, "--trace", *traces)

    def test_ariel_is_cut_too(self):
        self.needs("ariel.ariel", "secnvm.ArielFeed")
        settings = {"cores": 2, **lengths(40), "workload.warmup": 5}
        alone, spread = (
            self.result("thoth", settings, "--engine=sst", "--frontend=ariel", "--ranks", ranks)
            for ranks in (1, 2)
        )
        operations = alone["batches"]["operations"]
        self.assertEqual((len(operations), sum(operations)), (20, 80))
        self.assertEqual(alone["batches"], spread["batches"])
