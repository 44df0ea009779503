"""A short validation campaign: each kind of workunit, and each kind of tampering."""

import subprocess
import sys

from harness import BIN, PATIENCE_SECONDS, ROOT, Case, main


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
        self.assertRegex(done.stdout, r"honest: reference and cpu, compare +25 +0 ")
        self.assertEqual(done.stdout.count("\ntampered: "), 15)

    def test_the_hosts_can_search_a_given_workunit(self):
        recipe = ["--samples", 8192, "--bank", "orbits", "--templates", 40]
        self.succeed("orbitcomb-tool", "synth", "-o", "beam.bin4", *recipe)
        files = ["--input", "beam.bin4", "--bank", "orbits", "--options=-W -B 100 -f 400 -A 0.5"]
        done = campaign("--workunits", "0", "--trials", "3", *files)
        self.assertIn(
            "honest host: 1 of 1 audits passed; valid: 40 of 40", done.stdout, done.stderr
        )
        self.assertEqual(done.stdout.count("caught in 3 of 3 audits"), 2)
        self.assertEqual(done.returncode, 1, "an audit of all templates misses the target of 1%")


if __name__ == "__main__":
    main()
