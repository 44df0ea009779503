"""The back end gives stock BRP4's candidates, as the shared folder's `agree` judges them."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import BACKEND, SHARED, Case, has_gpu, main, read_cases, skip_all

CASES_PATH = SHARED / "brp4/cases.tsv"
PRODUCTION_CASE = "palfa-full"


class StockCases(Case):
    def run_case(self, name, output="result.cand"):
        case, output = read_cases(CASES_PATH)[name], Path(output).resolve()
        self.search(*case["arguments"].split(), output=output, cwd=SHARED)
        agree = [sys.executable, SHARED / "brp4/agree", output, SHARED / case["expected"]]
        verdict = subprocess.run(agree, capture_output=True, text=True, check=False)
        self.assertEqual(verdict.returncode, 0, verdict.stdout + verdict.stderr)
        print(f"{name}: {verdict.stdout}", end="", flush=True)

    def test_the_short_cases(self):
        names = [name for name in read_cases(CASES_PATH) if name != PRODUCTION_CASE]
        self.assertGreaterEqual(len(names), 5)
        for name in names:
            with self.subTest(name):
                self.run_case(name)

    def test_the_production_case(self):
        if BACKEND != "cpu" and not has_gpu(BACKEND):
            self.skipTest("it would take too long on this device")
        self.run_case(PRODUCTION_CASE)

    def test_three_production_runs_share_the_gpu(self):
        if not has_gpu(BACKEND):
            self.skipTest("it needs a real GPU")
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda output: self.run_case(PRODUCTION_CASE, output), "abc"))
        self.assertEqual(self.rows("a"), self.rows("b"))
        self.assertEqual(self.rows("a"), self.rows("c"))


if __name__ == "__main__":
    if not CASES_PATH.exists():
        skip_all(f"there is no {CASES_PATH}; set ORBITCOMB_SHARED")
    main()
