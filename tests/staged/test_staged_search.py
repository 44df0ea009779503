"""What a search in stages finds, on each back end."""

import re
import unittest
from pathlib import Path

from harness import BACKEND, main
from staged_case import FAINT, ORBITS, STAGED, STAGED_JERKS, StagedCase, observe


class Rows(StagedCase):
    def test_it_finds_each_pulsar_and_its_rows_are_those_of_their_own_templates(self):
        observe()
        table = self.table_of(*STAGED)
        significant = [row for row in table if row["significance_after_trials"] > 2]
        self.assertCountEqual([self.row_of(pulsar, table) for pulsar in FAINT], significant)

        rows = self.rows()[: len(FAINT)]
        Path("bank").write_text("".join(" ".join(row.split()[1:4]) + "\n" for row in rows))
        again = self.rows_of("-i", "a.dat", "-f", 200, "-t", "bank", backend="reference")
        self.assert_same_candidates(rows, again[: len(FAINT)])

    @unittest.skipIf(BACKEND == "cpu", "only a GPU screens")
    def test_a_gpu_s_screen_of_the_children_loses_no_finalist(self):
        observe()
        found = []
        for backend in (BACKEND, "cpu"):
            messages = self.search(*STAGED_JERKS, *ORBITS, "-z", backend=backend).stderr
            self.assertEqual("the GPU screens" in messages, backend != "cpu")
            self.assertNotIn("warning", messages)
            found.append((int(re.search(r"(\d+) finalists", messages)[1]), self.rows()))
        (count, rows), (expected_count, expected_rows) = found
        # A peak at the very threshold of the halves may pass on one back end alone.
        self.assertAlmostEqual(count, expected_count, delta=1)
        self.assertGreater(count, 50)
        self.assert_same_candidates(rows, expected_rows)


if __name__ == "__main__":
    main()
