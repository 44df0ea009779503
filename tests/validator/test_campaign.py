"""A short validation campaign: each kind of workunit, and each kind of tampering."""

import re
import subprocess
import sys

from harness import BIN, PATIENCE_SECONDS, ROOT, Case, main

ALL_REJECTED = r"\| ([1-9]\d*) \| \1 \| \1 \|\n"


def campaign(*options):
    return subprocess.run(
        [sys.executable, ROOT / "scripts/validation_campaign.py", "--bin", BIN, *options],
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
    )


class Campaign(Case):
    def test_it_meets_its_targets(self):
        # A few audits of the cheating hosts would miss their target by chance now and then.
        done = campaign("--workunits", "25", "--trials", "0")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"`compare`, `reference` and `cpu` \| 25 \| 0 ")
        self.assertEqual(len(re.findall(ALL_REJECTED, done.stdout)), 7)

    def test_it_meets_them_with_the_precise_method(self):
        done = campaign("--method=precise", "--workunits=10", "--seed=3", "--trials=0")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"`compare`, `reference` and `cpu` \| 10 \| 0 ")
        self.assertEqual(len(re.findall(ALL_REJECTED, done.stdout)), 7)

    def test_the_hosts_can_search_a_given_workunit(self):
        recipe = ["--samples", 8192, "--bank", "orbits", "--templates", 40]
        self.succeed("orbitcomb-tool", "synth", "-o", "beam.bin4", *recipe)
        files = ["--input", "beam.bin4", "--bank", "orbits", "--options=-W -B 100 -f 400 -A 0.5"]
        done = campaign("--workunits", "0", "--trials", "3", *files)
        self.assertIn("honest host: valid: 40 of 40", done.stdout, done.stderr)
        self.assertEqual(done.stdout.count("| 3 | 3 |"), 2)
        self.assertEqual(done.returncode, 1, "an audit of all templates misses the target of 1%")


if __name__ == "__main__":
    main()
