"""Making and measuring template banks from the command line."""

import re
from pathlib import Path

from harness import EXIT_FILE_KIND, EXIT_IO, EXIT_VALUE, SHARED, Case, main
from interruptions import InterruptedCase

SMALL = ["--tobs", 300, "-f", 100, "--pb-min", 3600]
PALFA = "--tobs 268.4 -f 400 --pb-min 660 --pb-max 2700 --mc-max 1.6 --mp-min 1.2 --alpha 0.5"
PRODUCTION_BANK = SHARED / "palfa/stochastic_full.bank"


class Tool(Case):
    def bank(self, *arguments):
        """The template count, and the percentages covered by the metric and flat."""
        shown = self.succeed("orbitcomb-tool", "bank", *arguments).stdout
        found = re.search(r"(?s)Templates: (\d+).* ([\d.]+)% by the metric, ([\d.]+)% flat", shown)
        return int(found[1]), float(found[2]), float(found[3])

    def test_palfa_needs_a_third_fewer_templates_than_the_production_bank(self):
        count, *coverage = self.bank(*PALFA.split(), "--coverage", 0.92, "-o", "new.bank")
        self.assertEqual(len(Path("new.bank").read_text().splitlines()), count)
        self.assertLess(count, 6662 * 2 / 3)
        _, *with_other_orbits = self.bank(*PALFA.split(), "--seed", 2, "--measure", "new.bank")
        self.assertGreaterEqual(min(coverage + with_other_orbits), 92)

    def test_the_production_bank_has_its_known_coverage(self):
        if not PRODUCTION_BANK.exists():
            self.skipTest(f"{PRODUCTION_BANK} is absent")
        measured = self.bank(*PALFA.split(), "--measure", PRODUCTION_BANK)
        self.assertEqual([round(value) for value in measured], [6662, 91, 92])

    def test_only_the_seed_changes_a_bank(self):
        made = self.bank(*SMALL, "--nthreads", 1, "-o", "one")
        self.assertEqual(self.bank(*SMALL, "--measure", "one"), made)
        self.bank(*SMALL, "--nthreads", 3, "-o", "three")
        self.bank(*SMALL, "--seed", 2, "-o", "other")
        self.assertEqual(Path("one").read_text(), Path("three").read_text())
        self.assertNotEqual(Path("one").read_text(), Path("other").read_text())

    def test_short_data_need_one_template(self):
        self.assertEqual(self.bank("--tobs", 20, "--pb-min", 7200, "-o", "b"), (1, 100, 100))
        self.assertEqual(float(Path("b").read_text().split()[1]), 0)

    def test_refusals(self):
        for arguments, code, *words in (
            ("--tobs 3600 --pb-min 600 -o b", EXIT_VALUE, "1000000", "--pb-min", "--mc-max"),
            ("--tobs 300 --pb-min 2 -o b", EXIT_VALUE, "150 orbits", "seconds"),
            ("--tobs 1 --pb-min 0.011 -o b", EXIT_VALUE, "0.1 c"),
            ("--tobs 300 --pb-min 900 --pb-max 800 -o b", EXIT_VALUE, "--pb-max (800 s)"),
            ("--tobs 300 --pb-min 900 --coverage 90 -o b", EXIT_VALUE, "--coverage"),
            ("--tobs 300 -o b", EXIT_VALUE, "--pb-min"),
            ("--pb-min 900 -o b", EXIT_VALUE, "--tobs"),
            ("--tobs 300 --pb-min 900", EXIT_FILE_KIND, "-o", "--measure"),
            ("--tobs 300 --pb-min 900 -o b --measure c", EXIT_FILE_KIND, "either"),
            ("--tobs 300 --pb-min 900 -o nowhere/b", EXIT_IO, "nowhere/b"),
        ):
            with self.subTest(arguments):
                self.assert_refused("orbitcomb-tool", ["bank", *arguments.split()], code, *words)


class Search(InterruptedCase):
    """A bank made by the search itself, for 16.8 s of data."""

    BINARIES = ("-f", 150, "--pb-min", 40, "--pb-max", 80, "--mc-max", 1)
    ARGUMENTS = ("-i", "binary.dat", *BINARIES)

    def setUp(self):
        super().setUp()
        size = ["--samples", 32768, "--sample-us", 512]
        pulsar = ["--pulsar", "131.3,0.25,45,0.03,0.6,0.3"]
        self.succeed("orbitcomb-tool", "synth", "-o", "binary.dat", *size, *pulsar)

    def test_it_is_the_tools_bank_and_finds_what_an_isolated_search_loses(self):
        said = self.search(*self.ARGUMENTS).stderr
        made = self.rows()
        self.succeed("orbitcomb-tool", "bank", "--tobs", 16.777216, *self.BINARIES, "-o", "bank")
        count = len(Path("bank").read_text().splitlines())
        self.assertRegex(said, rf"(?s)\AMaking a bank.*Searching {count} templates takes about \d")
        self.assertEqual(made, self.rows_of("-i", "binary.dat", "-f", 150, "-t", "bank"))

        Path("true").write_text("45 0.03 0.6")
        ideal, isolated = (
            self.rows_of("-i", "binary.dat", "-f", 150, *bank)[0] for bank in (["-t", "true"], [])
        )
        ideal, isolated, found = (float(row.split()[5]) for row in (ideal, isolated, made[0]))
        self.assertAlmostEqual(float(made[0].split()[0]), 131.3, delta=0.2)
        self.assertGreater(found, 0.6 * ideal)
        self.assertLess(isolated, 0.3 * ideal)

    def test_parts_audits_and_exports_make_the_same_bank(self):
        job = [*self.ARGUMENTS, "--method", "brp4"]
        whole = self.rows_of(*job)
        self.search(*job, "--no-of-templates", 5, "--nthreads", 1, output="first")
        rest = [*job, "--start-template-id", 5, "--witness-file", "witness"]
        self.search(*rest, output="rest")
        self.succeed("orbitcomb-validator", "audit", "rest", *rest)
        self.succeed("orbitcomb-tool", "merge", "-o", "result.cand", "first", "rest")
        self.assertEqual(self.rows(), whole)
        exported = self.succeed("orbitcomb-tool", "export", "result.cand", "--csv", "-o", "rows")
        self.assertNotIn("warning", exported.stderr)

    def test_a_stopped_search_resumes(self):
        job = [*self.ARGUMENTS, "-A", 1, "-o", "0.cand"]
        _, unbroken = self.finish(job)
        self.stop_at((0, 3), job)
        said, rows = self.finish(job)
        self.assertIn("Resuming", said)
        self.assertEqual(rows, unbroken)

    def test_refusals(self):
        for options, *words in (
            ("-t some.bank --pb-min 100", "-t", "--pb-min"),
            ("--mc-max 1", "needs --pb-min"),
            ("--pb-min 5", "1000000", "raise --pb-min"),
        ):
            with self.subTest(options):
                arguments = ["-i", "binary.dat", "-o", "result.cand", *options.split()]
                self.assert_refused("orbitcomb", arguments, EXIT_VALUE, *words)


if __name__ == "__main__":
    main()
