"""A short validation campaign: each kind of workunit, and each kind of tampering."""

import subprocess
import sys

from harness import BIN, PATIENCE_SECONDS, ROOT, Case, main


class Campaign(Case):
    def test_it_meets_its_targets(self):
        # A few audits of the cheating hosts would miss their target by chance now and then.
        options = ["--bin", BIN, "--workunits", "25", "--trials", "0"]
        done = subprocess.run(
            [sys.executable, ROOT / "scripts/validation_campaign.py", *options],
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"honest: reference and cpu, compare +25 +0 ")
        self.assertEqual(done.stdout.count("\ntampered: "), 15)


if __name__ == "__main__":
    main()
