"""Interference takes few rows and hides no pulsar, and slow and narrow pulsars get their spin."""

from pathlib import Path

from beams import SAMPLE_S, TIMES_S, DirtyCase, changed, noise, np, pulsar, pulses, tone
from harness import EXIT_VALUE, main

CHANCE = np.random.default_rng(2)
FAST = noise() + pulsar(37.3, 14)


def harmonics(hz, powers):
    return sum(tone(n * hz, power) for n, power in enumerate(powers, 1))


class Interference(DirtyCase):
    def test_each_tone_has_one_row_and_the_overflow_is_told(self):
        tones_hz = 260 + 1.7 * np.arange(130) + CHANCE.uniform(0, 1.5, 130)
        found = self.search_one(FAST + sum(tone(hz, 105) for hz in tones_hz))
        for hz in tones_hz:
            self.assertEqual([row.harmonics for row in found.at(hz)], [1], hz)
        self.assertGreater(found.at(37.3)[0].after_trials, 10)
        self.assertEqual(len(found.significant), 131)
        self.assertIn("overflows", found.warnings)
        self.assertIn("all 100 rows are significant", found.header["Overflow"])

    def test_two_tones_are_not_summed_and_one_above_the_range_keeps_its_frequency(self):
        found = self.search_one(noise() + tone(11 * 23.1, 200) + tone(14 * 23.1, 200), "-f", 300)
        self.assertEqual(sorted(round(row.hz, 1) for row in found.significant), [254.1, 323.4])
        self.assertNotIn("Overflow", found.header)

    def test_pulsed_interferers_take_a_few_rows(self):
        pulsed, sweeps = TIMES_S % 0.00693 < SAMPLE_S, TIMES_S % 12 < 0.3
        wander = 0.4 * np.sin(TIMES_S / 20)
        series = {
            "radar": FAST + 30 * (pulsed & sweeps),
            "faint_radar": FAST + 4 * (pulsed & sweeps),
            "steady": FAST + 0.5 * pulsed,
            "gated": FAST + 1.5 * np.sin(2 * np.pi * 211.7 * TIMES_S) * (TIMES_S % 9 < 1),
            "mains": FAST
            + sum(np.sin(2 * np.pi * k * (50 * TIMES_S + wander)) / k for k in (1, 3)),
        }
        for name, found in self.search_all(series).items():
            with self.subTest(name):
                self.assertGreater(found.at(37.3)[0].after_trials, 10)
                self.assertLessEqual(len(found.significant), 9, found.significant)

    def test_a_pulsar_near_an_absent_harmonic_of_another_is_kept(self):
        cases = {"third": (0.4, 3, 2), "seventh": (0.4, 7, 0), "twelfth": (0.1, 12, 1)}
        second_hz = {name: 10.03 * n + bins / TIMES_S[-1] for name, (_, n, bins) in cases.items()}
        series = {
            name: noise() + pulsar(10.03, 30, duty) + pulsar(second_hz[name], 11, 0.4)
            for name, (duty, _, _) in cases.items()
        }
        # At this spin every alias falls on a harmonic.
        second_hz["round"] = 110.002
        series["round"] = noise() + pulsar(10, 40) + pulsar(110.002, 11, 0.4)
        for name, found in self.search_all(series).items():
            self.assertEqual(found.significant, found.rows[:1] + found.at(second_hz[name]), name)
            self.assertEqual(len(found.significant), 2, name)

    def test_a_tone_at_a_simple_ratio_to_a_pulsar_is_not_summed_with_it(self):
        powers = {7 / 2: 60, 5 / 3: 60, 3 / 2: 60, 9 / 4: 240, 5 / 2: 240}
        clean = noise() + pulsar(1.37, 20, 0.05)
        series = {f"r{ratio:.2f}": clean + tone(1.37 * ratio, powers[ratio]) for ratio in powers}
        for ratio, found in zip(powers, self.search_all(series).values(), strict=True):
            self.assertCountEqual(found.significant, found.at(1.37) + found.at(1.37 * ratio), ratio)
            self.assertEqual([row.harmonics for row in found.at(1.37 * ratio)], [1], ratio)
            self.assertEqual([row.significance > 50 for row in found.at(1.37)], [True], ratio)

    def test_the_first_harmonic_of_a_faint_pulsar_is_not_taken_for_a_tone(self):
        signal = harmonics(31.3, (20, 14, 3, 9, 0, 8, 0, 6))
        series = {f"s{seed}": noise(seed) + signal for seed in range(1, 7)}
        for found in self.search_all(series).values():
            self.assert_first(found, 31.3)

    def test_a_clear_pulsar_is_not_moved_to_a_spin_at_which_it_looks_like_noise(self):
        signals = {
            "neighbour": harmonics(22.1, [3, 3] + [0] * 6 + [9] * 8)
            + harmonics(22.1 / 3, [11, 11]),
            "lucky_third": harmonics(22.1, [1, 5, 22, 5] + [1, 5] * 6),
        }
        series = {
            f"{name}{seed}": noise(seed) + signals[name] for name in signals for seed in range(1, 7)
        }
        for name, found in self.search_all(series).items():
            with self.subTest(name):
                self.assertGreater(found.rows[0].significance, 12, found.rows[:3])

    def test_a_tone_is_not_taken_for_the_broad_alias_of_a_bright_binary(self):
        """The templates fit only nearly, which makes the pulsar's lines broad."""
        signals = "--pulsar", "41.3,3,90,0.1,1.7,0.05", "--tone", "50,0.5"
        shape = "--samples", 1 << 16, "--sample-us", 500
        self.succeed("orbitcomb-tool", "synth", "-o", "b.dat", *shape, *signals)
        orbits = (
            "1000 0 0",
            "95.36286 0.120643 1.786526",
            "60 0.000648 1.6",
            "114.259 0.1334 4.1927",
        )
        Path("bank").write_text("\n".join(orbits))
        found = self.search_one(np.fromfile("b.dat", "<f4"), "-f", 200, "-t", "bank", sample_s=5e-4)
        self.assertEqual([round(row.hz) for row in found.significant], [41, 50])

    def test_a_search_without_a_threshold_keeps_a_second_pulsar(self):
        found = self.search_one(FAST + pulsar(11.1, 11), "-A", 1)
        self.assertEqual(found.significant, found.at(37.3) + found.at(11.1))
        self.assertEqual(len(found.significant), 2)
        self.assertGreater(len(found.rows), 5)

    def test_a_comb_takes_one_row(self):
        """Few of a faint comb's 512 lines are listed, and the pulsar is near the 24th."""
        clean = noise() + pulsar(23.456, 14)
        series = {f"c{-low}": changed(clean, slice(500, None, 1024), low) for low in (-6.3, -7)}
        for name, found in self.search_all(series, "--no-cleaning").items():
            self.assert_first(found, 1 / 1.024)
            self.assertEqual(found.significant[1:], found.at(23.456), name)
            self.assertEqual(len(found.significant), 2, name)

    def test_one_pulsar_takes_one_row_at_its_spin(self):
        narrow = pulsar(3.3, 40, 0.03)
        series = {
            "interpulse": noise() + narrow + 0.6 * np.roll(narrow, round(5.5 / 3.3 / SAMPLE_S)),
            "scintillating": noise() + 4 * narrow * (1 + np.sin(TIMES_S / 9)),
            "nulling": noise() + 10 * narrow * (TIMES_S % 100 < 20),
        }
        spin_hz = dict.fromkeys(series, 3.3)
        # Pulses of uneven height put a noise of their own between their harmonics.
        train, turns = pulses(1.1, 1, 0.02), (1.1 * TIMES_S + 0.25).astype(int)
        for seed in (6, 9):
            heights = np.random.default_rng(seed).lognormal(0, 1.5, turns[-1] + 1)
            series[f"uneven{seed}"] = noise() + train * heights[turns]
            spin_hz[f"uneven{seed}"] = 1.1
        for name, found in self.search_all(series).items():
            self.assertEqual(found.significant, found.at(spin_hz[name])[:1], name)
            self.assertTrue(found.significant, name)
        # A third of this spin has room for five of its harmonics below the Nyquist frequency.
        self.assert_first(self.search_one(noise() + pulsar(76.8, 48, 0.05)), 76.8)


class SlowAndNarrow(DirtyCase):
    def test_narrow_pulses_get_long_sums(self):
        found = self.search_one(noise() + pulsar(1 / 3.0171, 16, 0.01))
        self.assert_first(found, 1 / 3.0171, 22)
        self.assertGreaterEqual(found.rows[0].harmonics, 32)

    def test_a_spin_below_the_range_is_named_and_then_found(self):
        """The series are stretched fourfold, to 1049 s."""
        series = {f"p{s}": noise() + pulsar(4 / s, 40, 0.015) for s in (12.1, 23.5, 75.9)}
        default = self.search_all(series, sample_s=4 * SAMPLE_S)
        lowered = self.search_all(series, "--f-min", 0.01, sample_s=4 * SAMPLE_S)
        for name in series:
            period_s = float(name[1:])
            self.assertRegex(default[name].header["Range"], r"^0\.100\d* to 12\d\.\d+ Hz$")
            self.assertRegex(
                default[name].warnings, rf"period of {period_s:.0f}|{period_s}.*--f-min"
            )
            self.assertIn("--f-min", default[name].header["Warning"])
            self.assertRegex(lowered[name].header["Range"], r"^0\.00?[19]")
            self.assertEqual(lowered[name].warnings, "")
            self.assertEqual(len(lowered[name].significant), 1)
            self.assertAlmostEqual(1 / lowered[name].rows[0].hz, period_s, delta=0.05)

    def test_a_swept_line_is_not_taken_for_a_slow_spin(self):
        """The binary's 11th harmonic comes back as a broad hump near 4 Hz."""
        times_s = TIMES_S[: 1 << 17]
        turns = 91.3 * (times_s - 0.6 * np.sin(2 * np.pi * times_s / 3000 + 1))
        train = np.exp(-0.5 * ((turns % 1 - 0.5) / 0.0212) ** 2)
        found = self.search_one(noise()[: 1 << 17] + 5 * train, "-f", 200)
        self.assertNotIn("below the range", found.warnings)

    def test_samples_too_long_for_the_default_range(self):
        samples = (noise() + pulsar(21, 110))[:8192]
        default = self.search_one(samples, sample_s=10)
        self.assertEqual((default.rows, default.header["Range"]), ([], "none"))
        self.assertRegex(default.warnings, r"0\.0021 Hz.*--f-min")
        lowered = self.search_one(samples, "--f-min", 1e-4, sample_s=10)
        self.assertAlmostEqual(lowered.rows[0].hz, 0.0021, delta=1e-5)

    def test_what_cannot_be_asked(self):
        self.search_one(noise()[:4096])
        for options, words in (
            (["--f-min", 5, "-f", 5], "not below"),
            (["--f-min", 0], "--f-min"),
            (["--f-min", 1, "--method", "brp4"], "--method precise"),
            (["--f-min", 1, "--revision", 1], "revision 2"),
            (["--revision", 2, "--method", "brp4"], "no revision 2"),
            (["--revision", 3], "--revision"),
        ):
            self.assert_refused(
                "orbitcomb", ["-i", "a.dat", "-o", "b", *options], EXIT_VALUE, words
            )


if __name__ == "__main__":
    main()
