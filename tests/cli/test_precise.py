"""What the precise method finds, and what must not change its rows."""

import itertools
from pathlib import Path

from harness import BACKEND, main
from interruptions import InterruptedCase

SERIES = ["--samples", 2**17, "--sample-us", 512]
OBSERVATION_S = 2**17 * 512e-6
BRIGHT, FAINT = "7.31,6,300,0.03,1,0.03", "113.7,0.1,400,0.05,4,0.15"


class Precise(InterruptedCase):
    def synth(self, *pulsars, options=(), templates=12):
        """Returns the search's arguments."""
        self.succeed(
            *("orbitcomb-tool", "synth", "-o", "a.dat", *SERIES, *options),
            *("--bank", "bank", "--templates", templates),
            *(word for pulsar in pulsars for word in ("--pulsar", pulsar)),
        )
        return ["-i", "a.dat", "-t", "bank", "-f", 400]

    def clear_rows(self, *arguments):
        """As numbers, and without those that noise could give."""
        rows = [[float(field) for field in row.split()] for row in self.rows_of(*arguments)]
        return [row for row in rows if row[5] > 11]

    def assert_frequencies(self, rows, *expected_hz):
        self.assertEqual(len(rows), len(expected_hz), rows)
        for row, frequency_hz in zip(rows, expected_hz, strict=True):
            self.assertAlmostEqual(row[0], frequency_hz, delta=1 / OBSERVATION_S + 1e-3 * row[0])

    def test_a_bright_pulsar_takes_one_row_and_hides_no_faint_one(self):
        search = self.synth(BRIGHT, FAINT)
        rows = self.clear_rows(*search)
        self.assert_frequencies(rows, 7.31, 113.7)
        self.assertGreater(rows[0][5], 1000)
        self.assertEqual([row[1:4] for row in rows], [[300, 0.03, 1], [400, 0.05, 4]])
        stock = self.clear_rows(*search, "--method", "brp4", "-P", 2)
        self.assertEqual(len(stock), 100)
        self.assertFalse([row for row in stock if row[1] == 400 and abs(row[0] - 113.7) < 0.03])

    def test_rows_of_noise_are_not_folded_into_each_other(self):
        search = [*self.synth(options=("--sample-us", 65), templates=200), "-P", 3, "-A", 0.3]
        stock_hz = sorted(
            float(row.split()[0]) for row in self.rows_of(*search, "--method", "brp4", "-B", 3000)
        )
        distinct = sum(high > 1.005 * low for low, high in itertools.pairwise(stock_hz))
        self.assertGreater(distinct, 15)
        self.assertGreater(len(self.rows_of(*search)), 0.6 * distinct)

    def test_aliases_from_past_the_nyquist_frequency_are_folded(self):
        search = self.synth("150.7,3,1000,0,0,0.08", options=("--sample-us", 400))
        self.assert_frequencies(self.clear_rows(*search), 150.7)

    def test_a_second_harmonic_above_the_band_may_hold_most_of_the_power(self):
        tones = "--tone", "305.6,0.1", "--tone", "611.2,0.5"
        self.assert_frequencies(self.clear_rows(*self.synth(options=tones, templates=1)), 305.6)

    def test_two_bright_pulsars_take_two_rows(self):
        rows = self.clear_rows(*self.synth(BRIGHT, "52.9,1,500,0.04,3,0.1"))
        self.assert_frequencies(rows, 7.31, 52.9)

    def test_the_true_spin_comes_first(self):
        for pulsar, red_noise in (
            ("0.83,9,1000,0,0,0.01", 0.3),  # multiples have the larger sums
            ("2.9,9,1000,0,0,0.01", 2),
            ("1.568,1,1000,0,0,0.228", 0),
        ):
            with self.subTest(pulsar):
                rows = self.clear_rows(*self.synth(pulsar, options=("--red-noise", red_noise)))
                self.assert_frequencies(rows[:1], float(pulsar.split(",")[0]))

    def test_it_searches_down_to_a_tenth_of_a_hertz(self):
        search = self.synth("0.11,0.4,1000,0,0,0.1", options=("--offset", 100), templates=2)
        self.assert_frequencies(self.clear_rows(*search), 0.11)

    def test_an_eccentric_orbit_needs_its_eccentricity(self):
        search = self.synth("61.3,0.15,90,0.07,2,0.2,0.6,4", templates=2)
        Path("bank").write_text("90 0.07 2 0 0\n90 0.07 2 0.6 1\n90 0.07 2 0.6 4\n")
        best = self.clear_rows(*search)[0]
        self.assertEqual([*best[1:4], *best[7:]], [90, 0.07, 2, 0.6, 4])
        self.assertAlmostEqual(best[0], 61.3, delta=0.5 / OBSERVATION_S)
        self.synth("61.3,0.15,1000,0,0,0.2", templates=2)
        self.assertGreater(best[5], 0.8 * self.clear_rows(*search)[0][5])

    def test_resuming_splitting_and_threads_change_no_row(self):
        search = [*self.synth(BRIGHT, FAINT, templates=60), "-A", 0.9]
        expected = self.rows_of(*search)
        self.assertGreater(len(expected), 10)
        self.assertEqual(self.rows_of(*search, "--nthreads", 3, "--batch-size", 7), expected)

        self.stop_at((0, 10), [*search, "-o", "0.cand"])
        messages, (resumed,) = self.finish([*search, "-o", "0.cand"])
        self.assertIn("Resuming", messages)
        self.assertEqual(resumed, expected)

        starts = (25, 0, 50)
        for start in starts:
            self.search(
                *search, "--start-template-id", start, "--no-of-templates", 25, output=start
            )
        self.succeed("orbitcomb-tool", "merge", "-o", "result.cand", *starts)
        self.assertEqual(self.rows(), expected)

    def test_it_agrees_with_the_reference(self):
        search = [*self.synth(BRIGHT, "113.7,0.1,400,0.05,4,0.15,0.3,1"), "-A", 0.9]
        other = "cpu" if BACKEND == "reference" else "reference"
        self.assert_same_candidates(self.rows_of(*search), self.rows_of(*search, backend=other))


if __name__ == "__main__":
    main()
