"""Faults are taken out of a series, and a pulsar's own pulses and photon counts are left in."""

from pathlib import Path

from beams import COUNT, SAMPLE_S, TIMES_S, DirtyCase, changed, noise, np, pulsar, pulses
from harness import BACKEND, main
from injections.faults import filtered, write_dat

CHANCE = np.random.default_rng(1)
FAST = noise() + pulsar(37.3, 14)
SLOW = noise() + pulsar(1.37, 20, 0.05)
SPIKED = changed(FAST, CHANCE.integers(0, COUNT, 20), 150)
DROPOUT = changed(FAST + 235, slice(100000, 100010), 0)
NOTCHED = filtered(FAST, SAMPLE_S, lambda hz: (hz < 50) | (hz > 70))
DRIFTING = SLOW + 100 * TIMES_S / TIMES_S[-1]


def steep(seed):
    longer = np.r_[noise(seed), noise(seed + 1)]
    return filtered(longer, SAMPLE_S, lambda hz: (1 + (3 / hz) ** 3) ** 0.5)[:COUNT]


def dedispersed_dropout(samples, length):
    """Every channel loses the same samples, which dedispersion then spreads over 448."""
    lost_share = np.zeros(COUNT)
    for first in range(100000, 100448, 7):
        lost_share[first : first + length] += 1 / 64
    return (samples + 80) * (1 - lost_share)


class Faults(DirtyCase):
    def assert_mended(self, clean, hz, cases):
        """Each case is a series, and the words that tell what was done to it."""
        series = {"clean": clean} | {name: samples for name, (samples, _) in cases.items()}
        found = self.search_all(series)
        self.assertEqual(found["clean"].header["Cleaning"], "nothing to remove")
        self.assertEqual(found["clean"].warnings, "")
        for name, (_, words) in cases.items():
            with self.subTest(name):
                self.assert_first(found[name], hz, 0.9 * found["clean"].rows[0].significance)
                self.assertEqual(len(found[name].significant), 1, found[name].significant)
                self.assertIn(words, found[name].header["Cleaning"])
                self.assertIn(words, found[name].warnings)

    def test_dropouts_spikes_and_filtered_bands(self):
        raised, packets = FAST + 235, np.arange(COUNT) % 4096 < 100
        spikes = CHANCE.integers(0, COUNT, 500)
        cases = {
            "dropout": (DROPOUT, "10 samples in 1 dropout"),
            "gap": (changed(raised, slice(100000, 104000), 0), "4000 samples"),
            "head": (changed(raised, slice(1800), 0), "1800 samples"),
            "tail": (changed(raised, slice(-1800, None), 0), "1800 samples"),
            "packets": (changed(raised, packets, 0), "64 dropouts"),
            "lost_in_time": (changed(raised, slice(7, None, 1024), 0), "masked 256 samples"),
            "noisy": (FAST + 10 * noise(2) * (abs(TIMES_S - 99) < 3), "1 burst of noise"),
            "saturated": (changed(raised, slice(7000, 7300), 255), "300 samples"),
            "spikes": (SPIKED, "20 spikes"),
            "both_signs": (changed(FAST, spikes, CHANCE.normal(0, 90, 500)), "spikes"),
            "evenly_spaced": (changed(FAST, slice(5, None, 13001), 150), "21 spikes"),
            "enormous": (changed(FAST, 77, 1e30), "1 spike"),
            "notch": (NOTCHED, "zapped 50 to 70 Hz"),
            "highpass": (filtered(FAST, SAMPLE_S, lambda hz: hz > 1), "zapped 0 to "),
            "lowpass": (filtered(FAST, SAMPLE_S, lambda hz: hz < 230), "to 500 Hz"),
        }
        self.assert_mended(FAST, 37.3, cases)

    def test_drifts_and_steps(self):
        cases = {
            "ramp": (DRIFTING, "a drift of"),
            "settling": (SLOW + 100 * np.exp(-TIMES_S / 30), "a drift of"),
            "step": (SLOW + 1000 * (TIMES_S > 33.3), "1 step"),
            "small_step": (SLOW + 0.5 * (TIMES_S > 100), "1 step"),
            "gradual_step": (SLOW + 20 * np.tanh((TIMES_S - 100) / 0.5), "1 step"),
            "lower_level": (SLOW - 50 * (abs(TIMES_S - 50) < 10), "2 steps"),
            "dip": (SLOW - 50 * (abs(TIMES_S - 50) < 0.1), "1 dip"),
            "quick_settling": (SLOW + 100 * np.exp(-TIMES_S / 3), "1 dip or hump"),
            "hump": (SLOW + 30 * np.exp(-(((TIMES_S - 70) / 0.15) ** 2)), "1 dip or hump"),
            "dedispersed_gap": (dedispersed_dropout(SLOW, 600), "1 dropout"),
            "short_dedispersed_gap": (dedispersed_dropout(SLOW, 20), "1 dip"),
            "gap_in_a_ramp": (changed(DRIFTING + 235, slice(100000, 104000), 0), "4000 samples"),
        }
        self.assert_mended(SLOW, 1.37, cases)

    def test_noise_alone_gives_nothing_significant(self):
        series = {f"steep{seed}": steep(seed) for seed in (1, 3)}
        series["ramp"] = noise() + 30 * TIMES_S / TIMES_S[-1]
        series["narrow_band"] = filtered(noise(), SAMPLE_S, lambda hz: hz < 20)
        high_passed = filtered(
            noise(5), SAMPLE_S, lambda hz: (hz > 0.31) * (1 + (3 / hz) ** 3) ** 0.5
        )
        series["high_passed"] = changed(high_passed + 999, slice(90000, 93000), 0)
        series["shallow_notch"] = filtered(
            noise(), SAMPLE_S, lambda hz: np.where(abs(hz - 60) < 10, 0.1, 1)
        )
        for name, outcome in self.search_all(series).items():
            self.assertEqual(outcome.significant, [], name)

    def test_a_pulsar_outlives_the_loss_of_every_seventh_sample(self):
        found = self.search_one(changed(FAST + 235, CHANCE.random(COUNT) < 1 / 7, 0))
        self.assert_first(found, 37.3, 17)

    def test_coarse_samples_less_their_baseline_are_no_bursts_of_noise(self):
        baseline = 2 * np.sin(TIMES_S / 20)
        coarse = np.rint(0.33 * FAST + baseline) - baseline
        found = self.search_one(coarse)
        self.assertNotIn("of noise", found.header["Cleaning"])
        self.assert_first(found, 37.3, 15)

    def test_faults_in_steep_noise(self):
        clean = steep(1) + pulsar(5.37, 16, 0.05)
        dirty = changed(clean + 2000 + 50 * (TIMES_S > 30), slice(100000, 104000), 0)
        found = self.search_all({"clean": clean, "dirty": changed(dirty, [5, 90001, 200003], 5000)})
        self.assert_first(found["dirty"], 5.37, 0.9 * found["clean"].rows[0].significance)


class Signals(DirtyCase):
    def assert_untouched(self, series):
        cleaned, raw = self.search_all(series), self.search_all(series, "--no-cleaning")
        for name in series:
            with self.subTest(name):
                self.assertEqual(raw[name].header["Cleaning"], "off")
                self.assertNotIn("masked", cleaned[name].header["Cleaning"])
                expected = raw[name].rows[0]
                self.assert_first(cleaned[name], expected.hz, 0.99 * expected.significance)

    def test_bright_pulses_stay(self):
        turns = (1.37 * TIMES_S + 0.5).astype(int)
        self.assert_untouched(
            {
                "narrow": noise() + pulses(1.01, 40, 0.002),
                "wide": noise() + pulses(0.2, 30, 0.05),
                "varying": noise() + CHANCE.exponential(5, 400)[turns] * pulses(1.37, 1, 0.02),
                "saturating": np.minimum(noise() + pulses(1.37, 30, 0.05), 10),
                "brief": noise() + pulses(2.3, 20, 0.01) * (abs(TIMES_S - 100) < 10),
                "tall": noise() + pulses(1 / 8.1, 22, 0.015),
                "square": noise() + 3 * (0.137 * TIMES_S % 1 < 0.05),
            }
        )

    def test_the_few_bright_pulses_of_a_very_slow_pulsar_stay(self):
        found = self.search_one(noise() + pulses(1 / 75.9, 30, 0.005), "--f-min", 0.005)
        self.assertEqual(found.header["Cleaning"], "nothing to remove")
        self.assert_first(found, 1 / 75.9)

    def test_pulses_that_can_hide_others_are_warned_of(self):
        found = self.search_one(noise() + 165 * (np.arange(COUNT) % 1000 < 3))
        self.assertIn("can hide fainter pulsars", found.warnings)
        self.assertIn("can hide fainter pulsars", found.header["Warning"])

    def test_photon_counts_stay(self):
        waves = 1 + 0.4 * np.cos(2 * np.pi * 37.3 * TIMES_S)
        series = {f"rate{rate}": CHANCE.poisson(rate * waves) for rate in (0.005, 0.3, 4)}
        series["dark"] = CHANCE.poisson(np.maximum(pulses(0.31, 0.5, 0.05), 0))
        series["weighted"] = CHANCE.poisson(0.2 * waves) * CHANCE.random(COUNT) ** 3
        self.assert_untouched(series)

    def test_a_flare_of_photons_is_not_masked(self):
        rate = (4 + 200 * np.exp(-((TIMES_S - 99) ** 2))) * (1 + 0.4 * np.cos(234.4 * TIMES_S))
        found = self.search_one(CHANCE.poisson(rate))
        self.assertNotRegex(found.header["Cleaning"], "masked|clipped")
        self.assert_first(found, 234.4 / (2 * np.pi))

    def test_spikes_go_from_between_bright_pulses(self):
        bright = noise() + pulses(1.37, 10, 0.02)
        spiked = changed(bright, CHANCE.integers(0, COUNT, 20), 150)
        found = self.search_all({"bright": bright, "spiked": spiked})
        # A spike that falls on the beat cannot be told from a giant pulse.
        self.assertRegex(found["spiked"].header["Cleaning"], "in (18|19|20) spikes")
        self.assert_first(found["spiked"], 1.37)
        self.assertEqual(found["bright"].header["Cleaning"], "nothing to remove")

    def test_spikes_go_from_beside_a_radar_of_which_few_pulses_stand_out(self):
        is_lit = (TIMES_S % 0.02193 < SAMPLE_S) & (TIMES_S % 40 < 1.8)
        spikes = np.random.default_rng(3).integers(0, COUNT, 40)
        heights = {"fainter": 5, "brighter": 5.5}
        series = {name: changed(FAST + heights[name] * is_lit, spikes, 500) for name in heights}
        for name, found in self.search_all(series).items():
            self.assertNotIn("left in", found.warnings, name)
            self.assertGreater(found.at(37.3)[0].after_trials, 10, name)

    def test_clean_data_keeps_the_significance_of_the_first_revision(self):
        series = {"fast": FAST, "slow": SLOW}
        first, second = self.search_all(series, "--revision", 1), self.search_all(series)
        for name in series:
            old = first[name].rows[0]
            self.assert_first(second[name], old.hz, 0.99 * old.significance)


class WithoutCleaning(DirtyCase):
    def test_brp4_warns_of_the_faults_that_blind_it(self):
        cases = {
            "clean": (FAST, ""),
            "dropout": (DROPOUT, "dropouts or spikes"),
            "spikes": (SPIKED, "dropouts or spikes"),
            "noisy": (FAST + 10 * noise(2) * (TIMES_S < 9), "stronger noise"),
            "notch": (NOTCHED, "filtered out"),
            "ramp": (DRIFTING, "a drift"),
            "step": (SLOW + 20 * (TIMES_S > 100), "a step"),
        }
        found = self.search_all({name: case[0] for name, case in cases.items()}, "--method", "brp4")
        for name, (_, words) in cases.items():
            self.assertEqual(bool(found[name].warnings), bool(words), found[name].warnings)
            self.assertIn(words, found[name].warnings)
            self.assertIn(words, found[name].header.get("Warning", ""))

    def test_convert_cleans_unless_it_is_told_not_to(self):
        if BACKEND != "cpu":
            self.skipTest("converting uses no back end")
        clean = self.search_one(SLOW).rows[0].significance
        write_dat(Path("a.dat"), changed(DRIFTING + 235, slice(100000, 104000), 0), SAMPLE_S)
        convert = "orbitcomb-tool", "convert", "-i", "a.dat", "-o", "a.binary"
        self.assertNotIn("cleaning", self.succeed(*convert, "--no-cleaning").stderr)
        self.assertIn("masked 4000 samples", self.succeed(*convert).stderr)
        best = self.rows_of("-i", "a.binary", "--method", "precise")[0].split()
        self.assertAlmostEqual(float(best[0]), 1.37, delta=0.002)
        self.assertGreater(float(best[5]), 0.9 * clean)


if __name__ == "__main__":
    main()
