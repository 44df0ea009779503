"""A short, seeded run of scripts/screen_campaign.py: the screen in 16 bits changes no result."""

import subprocess
import sys

from harness import PATIENCE_SECONDS, ROOT, Case, has_packages, main, run

has_packages("numpy")


class Campaign(Case):
    def test_each_kind_of_data_gives_the_same_file(self):
        if "baseline" in run("orbitcomb", "--list-devices").stdout:
            self.skipTest("this CPU has no screen in 16 bits")
        script = [sys.executable, ROOT / "scripts/screen_campaign.py", "--searches", "21"]
        done = subprocess.run(
            script, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"\| all \| 21 \|( [1-9]\d+ \|){4} 0 \| 0 \|")


if __name__ == "__main__":
    main()
