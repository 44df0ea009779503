"""PRESTO's and Peasoup's zap lists, Peasoup's banks, and eccentric templates."""

import unittest
from pathlib import Path

from harness import EXIT_VALUE, SHARED, main
from series import POINTING, SeriesCase, noise, with_tones, write_presto

FORMATS = SHARED / "observations/formats"


class ZapLists(SeriesCase):
    def setUp(self):
        super().setUp()
        write_presto()

    def identity(self, text, zap_format="brp4"):
        """The hash of all that the search used, bands included."""
        Path("zap").write_text(text)
        return self.header_of("-i", "a.dat", "-l", "zap", "--zap-format", zap_format)["Search"]

    def test_each_format_gives_its_bands(self):
        for zap_format, text, edges in (
            ("peasoup", "50 0.5\n", "49.5 50.5"),
            ("presto", "# Freq Width\n  50 0.5\r\n", "49.75 50.25"),
            ("birds", "50 0.5", "49.75 50.25"),
            ("birds", "50 0.5 2", "49.75 50.25\n99.75 100.25"),
            ("birds", "50,0.5,2,1,0\n60,1", "49.75 50.25\n99.5 100.5\n59.5 60.5"),
        ):
            with self.subTest(text):
                self.assertEqual(self.identity(text, zap_format), self.identity(edges))
        self.assertNotEqual(self.identity("49 51"), self.identity("49 52"))

    def test_a_presto_band_is_at_least_one_bin_wide(self):
        half_bin_hz = 0.5 / 16.384
        edges = f"{50 - half_bin_hz!r} {50 + half_bin_hz!r}"
        self.assertEqual(self.identity("50 0", "presto"), self.identity(edges))

    def test_a_band_of_the_other_frame_allows_for_the_earths_motion(self):
        margin_hz = 1.03e-4 * 400.5
        narrow, wide = "399.5 400.5", f"{399.5 - margin_hz!r} {400.5 + margin_hz!r}"
        for is_barycentred, topocentric, barycentric in ((0, narrow, wide), (1, wide, narrow)):
            write_presto(pointing=POINTING | {list(POINTING)[-1]: is_barycentred})
            self.assertEqual(self.identity("400 1", "presto"), self.identity(topocentric))
            self.assertEqual(self.identity("B 400 1", "presto"), self.identity(barycentric))
            self.assertEqual(self.identity("400 1 1 0 1", "birds"), self.identity(barycentric))

    def test_birds_remove_a_tone_and_its_harmonic(self):
        Path("zap").write_text("62.5 1 2")
        arguments = ["-i", write_presto(with_tones(noise(), 0.3, 62.5, 125)), "-A", 1e-3]
        self.assertTrue(self.rows_of(*arguments))
        self.assertEqual(self.rows_of(*arguments, "-l", "zap", "--zap-format", "birds"), [])

    def test_refusals_and_hints(self):
        for zap_format, text, word in (
            ("brp4", "50 0.1", "--zap-format presto or birds or peasoup"),
            ("brp4", "B 50 0.1", "--zap-format presto\n"),
            ("presto", "50 0.1 2", "--zap-format birds\n"),
            ("peasoup", "49 51", "--zap-format brp4\n"),
            ("presto", "50 -1", "no band"),
            ("birds", "P J0437-4715 10", "catalogue"),
            ("birds", "50 0,1 1", "with a point"),
            ("birds", "50 0.1 1.5", "whole number"),
            ("birds", "50 0.1 2 2", "0 or 1"),
            ("birds", "50 0.1 100000\n60 0.1", "limit"),
        ):
            with self.subTest(text):
                Path("zap").write_text(text)
                arguments = ["-i", "a.dat", "-l", "zap", "--zap-format", zap_format]
                self.assert_search_refused(arguments, EXIT_VALUE, "zap", word)

    @unittest.skipUnless(FORMATS.is_dir(), f"{FORMATS} is absent")
    def test_real_lists(self):
        for name, zap_format, clean in (
            ("presto_Lband.birds", "birds", "28.76 0.1 2\n60 0.05 2 1"),
            ("presto_Lband.zaplist", "presto", "1000 0.1\n50 0.2\n100 0.1"),
            ("peasoup_default_zaplist.txt", "peasoup", "50 .1\n100 .15\n150 .15\n200 .15\n250 .15"),
        ):
            found = self.identity((FORMATS / name).read_text(), zap_format)
            self.assertEqual(found, self.identity(clean, zap_format))


class Banks(SeriesCase):
    def setUp(self):
        super().setUp()
        write_presto()

    def test_peasoups_phase_is_pi_less_ours(self):
        Path("bank").write_text("# Omega a1 phi\n0.00628318530717959 0.001 1\n")
        row = self.rows_of("-i", "a.dat", "-t", "bank", "--bank-format", "peasoup")[0].split()
        for found, expected in zip(row[1:4], (1000, 0.001, 2.14159265), strict=True):
            self.assertAlmostEqual(float(found), expected, places=6)

    def test_only_brp4_rounds_orbits(self):
        def identity(text, method):
            Path("bank").write_text(text)
            return self.header_of("-i", "a.dat", "-t", "bank", "--method", method)["Search"]

        self.assertEqual(identity("1000.000001 0 0", "brp4"), identity("1000 0 0 0 3", "brp4"))
        self.assertNotEqual(identity("1000.000001 0 0", "precise"), identity("1000 0 0", "precise"))

    def test_refusals_and_hints(self):
        for options, text, word in (
            ((), "0.0013 1.2 3.1", "--bank-format peasoup"),
            (("--bank-format", "peasoup"), "1000 0.1 2", "--bank-format brp4"),
            (("--bank-format", "peasoup"), "0 0.1 2", "angular velocity"),
            (("--method", "brp4"), "1000 0 0\n1000 0.1 2 0.3 1", "--method precise"),
            ((), "1000 0.1 2 0.991 1", "eccentricity"),
            ((), "1000 0.1 2 -0.1 1", "eccentricity"),
            ((), "1000 0.1 2 0.5 1e10", "periastron"),
            ((), "1000 40 2 0.6 1", "0.503 c"),
            ((), "1000 0,1 0,5", "with a point"),
        ):
            with self.subTest(text):
                Path("bank").write_text(text)
                arguments = ["-i", "a.dat", "-t", "bank", *options]
                self.assert_search_refused(arguments, EXIT_VALUE, "bank", word)

    @unittest.skipUnless(FORMATS.is_dir(), f"{FORMATS} is absent")
    def test_real_banks(self):
        for name, count in (("peasoup_circular.txt", 7), ("peasoup_elliptical.txt", 2)):
            arguments = ["-i", "a.dat", "-t", FORMATS / name]
            header = self.header_of(*arguments, "--bank-format", "peasoup")
            self.assertEqual(header["Templates"], f"{count} from 0 of {count}")
            self.assert_search_refused(arguments, EXIT_VALUE, "--bank-format peasoup")


if __name__ == "__main__":
    main()
