"""A search in stages beside the exhaustive one, on dirty data, and when it is split or killed."""

import csv
import re
import signal
from pathlib import Path

from harness import EXIT_VALUE, TESTDATA, main
from signals import orbiting, read_table
from staged_case import (
    COUNT,
    FAINT,
    JERKS,
    ORBITS,
    SAMPLE_S,
    SPAN_S,
    STAGED,
    STAGED_JERKS,
    StagedCase,
    np,
    observe,
    pulses,
    write_dat,
)


class Sensitivity(StagedCase):
    def test_significance_after_trials_is_that_of_the_exhaustive_search(self):
        observe()
        for limits in (["-i", "a.dat", *ORBITS], JERKS):
            tables = self.table_of(*limits), self.table_of(*limits, "--staged")
            for pulsar in FAINT[1:]:
                rows = [self.row_of(pulsar, table) for table in tables]
                self.assertGreater(rows[1]["significance"], 0.93 * rows[0]["significance"])
                trials = [row["significance"] - row["significance_after_trials"] for row in rows]
                self.assertAlmostEqual(*trials, delta=0.3)

    def test_bright_signals_neither_hide_faint_ones_nor_multiply_the_survivors(self):
        def search():
            messages = self.search(*STAGED, "-z").stderr
            return int(re.search(r"followed (\d+) survivors", messages)[1])

        observe()
        clean_count = search()
        bright, time_s = (29.1, 0.1, 150, (95, 0.13, 5.5)), np.arange(COUNT) * SAMPLE_S
        observe([*FAINT, bright], 0.5 * np.sin(2 * np.pi * 50 * time_s + 2 * np.sin(time_s / 3)))
        self.assertLess(search(), 2 * clean_count)
        table = self.table_of(*STAGED)
        self.assertEqual(self.row_of(bright, table), table[0])
        for pulsar in FAINT:
            self.row_of(pulsar, table)

    def test_a_tobs_that_is_too_short_changes_no_significance(self):
        observe(FAINT[1:])
        limits = ["-i", "a.dat", "-f", 200, "--acc-max", 250000, "--staged"]
        self.assertEqual(self.table_of(*limits, "--tobs", SPAN_S / 4), self.table_of(*limits))

    def test_a_bank_that_is_too_small_for_the_halves_draws_a_warning(self):
        observe([])
        Path("tiny.bank").write_text("1000 0 0\n")
        self.assertIn(
            "tiny.bank has 1 template, but", self.search(*STAGED, "-t", "tiny.bank").stderr
        )

    def test_a_larger_loss_follows_fewer_survivors(self):
        observe([])
        counts, times_s = [], []
        for loss, share in ((0.05, 95), (0.4, 93)):
            messages = self.search(*STAGED_JERKS, "--staged-loss", loss, "-z").stderr
            self.assertIn(f"should find about {share}%", messages)
            staged_s, exhaustive_s = re.search(
                r"roughly (\S+) s instead of (\S+) s", messages
            ).groups()
            self.assertLess(3 * float(staged_s), float(exhaustive_s))
            times_s.append(float(staged_s))
            counts.append(int(re.search(r"followed (\d+) survivors", messages)[1]))
        self.assertLess(2 * counts[1], counts[0])
        self.assertLess(times_s[1], times_s[0])

    def test_only_the_unpadded_samples_are_halved(self):
        observe()
        samples = np.fromfile("a.dat", "<f4")
        np.concatenate([samples, np.zeros(COUNT // 2, "<f4")]).tofile("a.dat")
        Path("a.inf").write_text(Path("a.inf").read_text().replace(str(COUNT), str(COUNT * 3 // 2)))
        messages = self.search(*STAGED_JERKS, "--table", "table.csv").stderr
        self.assertIn(f"--tobs {SPAN_S / 2:g} ", messages)
        table = read_table()
        for pulsar in FAINT[1:]:
            self.row_of(pulsar, table)


class Ellipses(StagedCase):
    def test_an_orbit_of_4_4_hours_with_an_eccentricity_of_0_6_is_found_at_any_phase(self):
        count, sample_s, period_s = 1 << 17, 0.01, 4.4 * 3600
        arrived_s, knots_s = np.arange(count) * sample_s, np.arange(-20, 1340, 0.5)
        samples, expected_hz = np.random.default_rng(6).standard_normal(count), []
        turns_past_periastron = (0, 0.02, 0.06, 0.2, 0.5, -0.03)
        for index, spin_hz in enumerate((23.71, 21.13, 24.43, 19.07, 17.39, 22.31)):
            periastron_s = count * sample_s / 2 - turns_past_periastron[index] * period_s
            delay_s = orbiting(period_s, 2.3, 0.6, 1.3 * index + 0.5, periastron_s)
            emitted_s = np.interp(arrived_s, knots_s + np.vectorize(delay_s)(knots_s), knots_s)
            samples += pulses(spin_hz, 0.4, 11, emitted_s)
            expected_hz.append(spin_hz * np.polyfit(arrived_s, emitted_s, 1)[0])
        write_dat(Path("a.dat"), samples, sample_s)

        def found(*options):
            limits = "-f", 25, "--pb-min", "4h", "--pb-max", "5h", "--staged"
            rows = self.table_of("-i", "a.dat", *limits, *options)
            rows_hz = [
                r["observed_frequency_hz"] for r in rows if r["significance_after_trials"] > 2
            ]
            return [any(abs(row_hz - hz) < 0.003 for row_hz in rows_hz) for hz in expected_hz]

        self.assertEqual(found("--ecc-max", 0.6), [True] * 6)
        self.assertIn(False, found())


class Runs(StagedCase):
    def test_threads_instruction_sets_and_a_kill_change_no_row(self):
        observe()
        arguments = [*STAGED_JERKS, "-o", "a.cand"]
        _, expected = self.finish([*arguments, "--nthreads", 1])
        self.assertGreaterEqual(len(expected[0]), 2)
        process = self.run_until((0, 64), [*arguments, "--nthreads", 2])
        process.send_signal(signal.SIGKILL)
        process.wait()
        messages, found = self.finish([*arguments, "--nthreads", 3])
        self.assertRegex(messages, r"Resuming workunit 1 of 1 after [1-9]")
        self.assertEqual(found, expected)
        _, (plainer,) = self.finish([*arguments, "--simd", "baseline"])
        self.assert_same_candidates(plainer, expected[0])

    def test_parts_merge_and_the_result_can_be_followed_up(self):
        observe()
        whole = self.table_of(*STAGED_JERKS)
        self.search(*STAGED_JERKS, "--no-of-templates", 100, output="first")
        self.search(*STAGED_JERKS, "--start-template-id", 100, output="rest")
        merge = "merge", "-o", "merged", "first", "rest", "--table", "merged.csv"
        self.assertEqual(self.succeed("orbitcomb-tool", *merge).stderr, "")
        merged = list(csv.DictReader(Path("merged.csv").read_text().splitlines()))
        for row, expected in zip(merged[:2], whole[:2], strict=True):
            hz, score = "observed_frequency_hz", "significance_after_trials"
            self.assertAlmostEqual(float(row[hz]), expected[hz], delta=1 / SPAN_S)
            self.assertAlmostEqual(float(row[score]), expected[score], delta=1)

    def test_a_beam_is_searched_in_stages(self):
        observe()
        with Path("a.inf").open("a") as header:
            header.write(" Dispersion measure (cm-3 pc) = 30\n")
        self.succeed(
            "orbitcomb-beam", *STAGED_JERKS[1:], "--backend", "cpu", "--fold", 0, "-o", "b"
        )
        best = next(csv.DictReader(Path("b/candidates.csv").read_text().splitlines()))
        expected = self.table_of(*STAGED_JERKS)[0]
        self.assertAlmostEqual(float(best["significance"]), expected["significance"], places=3)


class Refusals(StagedCase):
    def test_what_it_cannot_do(self):
        observe([])
        bank = ["-i", "a.dat", "-t", TESTDATA / "bright.bank"]
        for arguments, words in (
            (["-i", "a.dat", "--staged"], "needs --pb-min or --acc-max"),
            ([*bank, "--staged"], "even with a bank"),
            ([*STAGED_JERKS, *bank[2:]], "for half of the data"),
            ([*JERKS, "--staged-loss", 0.1], "needs --staged"),
            (["-i", "a.dat", *ORBITS, "--ecc-max", 0.5], "--ecc-max needs --staged"),
            ([*STAGED_JERKS, "--ecc-max", 0.5], "--ecc-max needs --pb-min"),
            ([*STAGED, "--staged-loss", 0.9], "0.5"),
            ([*STAGED, "--method", "brp4"], "method brp4"),
            ([*STAGED, "--no-of-templates", 3], "at least 16"),
        ):
            with self.subTest(words):
                self.assert_refused("orbitcomb", [*arguments, "-o", "a.cand"], EXIT_VALUE, words)

    def test_a_long_exhaustive_search_says_what_stages_would_save(self):
        observe([])
        arguments = [*JERKS, "--mismatch", 0.1, "--no-of-templates", 1]
        self.assertRegex(self.search(*arguments).stderr, r"--staged .* roughly \d+ times as fast")


if __name__ == "__main__":
    main()
