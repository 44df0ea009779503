"""The self-test, the benchmark and the burn-in report on a device. No speed is judged."""

import json
from pathlib import Path

from harness import BACKEND, Case, devices_of, main

SMALL_BENCH = ["orbitcomb-bench", "--backend", BACKEND, "--samples", 2**18, "--templates", 8]


class Diagnostics(Case):
    def test_the_self_test_gives_a_verdict_for_each_device(self):
        lines = self.succeed("orbitcomb", "--self-test", "--backend", BACKEND).stdout.splitlines()
        verdicts = [line.rsplit(": ", 1)[-1] for line in lines]
        self.assertEqual(verdicts, ["passed"] * len(devices_of(BACKEND)))

    def test_the_benchmark_as_json(self):
        report = json.loads(self.succeed(*SMALL_BENCH, "--seconds", 0.1, "--json").stdout)
        self.assertEqual((report["samples"], report["fft_length"]), (2**18, 3 * 2**18))
        self.assertEqual({entry["backend"] for entry in report["backends"]}, {BACKEND})
        entry = report["backends"][0]
        ratio = entry["template_seconds"] / entry["library_seconds"]
        self.assertAlmostEqual(entry["ratio"] / ratio, 1, delta=1e-4)
        self.assertGreater(entry["stage_seconds"]["sums"], 0)
        self.assertEqual("transfer" in entry["stage_seconds"], BACKEND != "cpu")

    def test_the_benchmark_as_a_table(self):
        table = self.succeed(*SMALL_BENCH, "--seconds", 0.1).stdout
        for word in (BACKEND, "sums"):
            self.assertIn(word, table)

    def test_the_benchmark_of_a_beam_finds_its_pulsar_and_leaves_no_file(self):
        beam = ["orbitcomb-bench", "--backend", BACKEND, "--beam", 3, "--dm-step", 10]
        beam += ["--samples", 2**15, "--channels", 32, "--templates", 2]
        here = {"TMPDIR": str(Path.cwd())}
        report = json.loads(self.succeed(*beam, "--json", environment=here).stdout)
        self.assertEqual((report["dm_trials"], report["templates"]), (3, 2))
        for name, value in report["pulsar"].items():
            self.assertAlmostEqual(report["first_row"][name], value, delta=0.5)
        self.assertLessEqual({"masking", "search", "folding"}, set(report["stage_seconds"]))
        table = self.succeed(*beam, "--no-search", environment=here).stdout
        self.assertRegex(table, r"dedispersion \S+, levelling \S+\n\Z")
        self.assertEqual(list(Path().glob("orbitcomb-*")), [])

    def test_a_burn_in_logs_its_speed_and_checks(self):
        log = self.succeed(*SMALL_BENCH, "--burn-in", 0.01).stdout
        self.assertRegex(log, r"templates/s +[1-9]\d* passes checked\nPassed\n\Z")


if __name__ == "__main__":
    main()
