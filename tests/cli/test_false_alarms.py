"""A short, seeded run of scripts/false_alarms.py: pure noise passes as often as is promised."""

import re
import subprocess
import sys

from harness import PATIENCE_SECONDS, ROOT, Case, main

CASES = ("one", "padded", "dense", "duplicates")


class FalseAlarms(Case):
    def test_the_rates_at_a_half_and_a_tenth(self):
        script = [sys.executable, ROOT / "scripts/false_alarms.py", "--searches", "200", *CASES]
        done = subprocess.run(
            script, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        for case in CASES:
            row = re.search(rf"\| {case} .*", done.stdout)[0]
            half, tenth, *_ = map(float, re.findall(r"([\d.]+) \(", row))
            self.assertAlmostEqual(half, 1, delta=0.3, msg=row)
            self.assertTrue(0.5 <= tenth <= 2, row)


if __name__ == "__main__":
    main()
