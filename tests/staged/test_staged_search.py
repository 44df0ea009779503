"""What a search in stages finds, on each back end."""

from pathlib import Path

from harness import main
from staged_case import FAINT, STAGED, StagedCase, observe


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


if __name__ == "__main__":
    main()
