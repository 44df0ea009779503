"""orbitcomb-tool's convert, and the .dat files of its synth."""

import gzip
import math
import statistics
from array import array
from itertools import accumulate, pairwise
from pathlib import Path

from harness import EXIT_FILE_KIND, EXIT_VALUE, main
from series import COUNT, POINTING, PULSAR_HZ, SeriesCase, noise, write_presto, write_sigproc
from workunits import HEADER, nibbles, payload

TOOL = "orbitcomb-tool"
NOISE = noise()
NAMES = ("a.bin4", "a.binary")


def differences(values):
    return [after - before for before, after in pairwise(values)]


class Convert(SeriesCase):
    def convert(self, source, name, *options):
        """The workunit's samples. What the tool printed is in self.said."""
        self.said = self.succeed(TOOL, "convert", "-i", source, "-o", name, *options).stdout
        workunit = gzip.decompress(Path(name).read_bytes())
        codes = nibbles(workunit) if name.endswith(".bin4") else array("b", payload(workunit))
        scale = HEADER.unpack_from(workunit)[14]
        return [code / scale for code in codes]

    def test_a_slow_length_is_named_and_padding_mends_it(self):
        def warning(series, padding, method="brp4"):
            bank = ["-t", "bank", "--no-of-templates", 1, "--method", method, "-P", padding]
            said = self.search("-i", series, *bank, output=f"{series}-{padding}-{method}").stderr
            return "".join(line for line in said.splitlines() if "times slower" in line)

        options = ["--samples", 120001, "--bank", "bank", "--templates", 500]
        self.succeed(TOOL, "synth", "-o", "a.dat", *options)
        self.assertRegex(warning("a.dat", 3), "360003 points.*; pad .* --length 131072$")
        plain = self.convert("a.dat", "a.binary")
        padded = self.convert("a.dat", "b.binary", "--length", 131072)
        self.assertEqual(padded, plain + [0] * 11071)
        self.assertEqual(warning("b.binary", 3), "")
        self.assertRegex(warning("b.binary", 1.3), "; give --padding 1.5$")
        options = ["--samples", 16384, "--bank", "bank", "--templates", 2000]
        self.succeed(TOOL, "synth", "-o", "short.dat", *options)
        self.assertEqual(warning("short.dat", 2, "precise"), "")
        shorter = ["convert", "-i", "a.dat", "-o", "c.bin4", "--length", 120000]
        self.assert_refused(TOOL, shorter, EXIT_VALUE, "--length", "120001")

    def test_white_noise_keeps_its_shape_whatever_its_scale_offset_and_outliers(self):
        samples = [5e7 + 1e3 * value for value in NOISE]
        samples[::200] = [1e12] * 82
        clean = [n for n in range(COUNT) if n % 200]
        for name, least in zip(NAMES, (0.985, 0.999), strict=True):
            found = self.convert(write_presto(samples), name)
            kept, original = [found[n] for n in clean], [NOISE[n] for n in clean]
            self.assertGreater(statistics.correlation(kept, original), least)
            self.assertAlmostEqual(statistics.pstdev(kept), 1, delta=0.05)
            self.assertRegex(self.said, r"Clipped: 8[2-9] samples \(0\.5\d*%\)")
            self.assertNotIn("Filtered", self.said)

    def test_white_noise_survives_red_noise_drift_and_jumps(self):
        walk = list(accumulate(0.3 * step for step in noise(seed=2)))
        for kind, slow in {
            "walk": walk,
            "drift": [0.05 * n for n in range(COUNT)],
            "jump": [1e4 * (n > 0.93 * COUNT) for n in range(COUNT)],
        }.items():
            samples = [white + red for white, red in zip(NOISE, slow, strict=True)]
            for name in NAMES:
                with self.subTest(kind=kind, name=name):
                    found = self.convert(write_presto(samples), name)
                    pairs = zip(differences(found), differences(NOISE), strict=True)
                    error = statistics.median(abs(ours - true) for ours, true in pairs)
                    self.assertLess(error, 0.35)  # losing the noise would give 0.95
            self.convert("a.dat", "a.bin4", "--no-cleaning")
            self.assertIn("Filtered", self.said)

    def test_padding_holds_the_mean(self):
        samples = [100 + value for value in NOISE[:12000]] + [math.nan] * (COUNT - 12000)
        for name in NAMES:
            write_presto(samples, pairs=[(0, 11999), (COUNT - 1, COUNT - 1)])
            found = self.convert("a.dat", name)
            (filler,) = set(found[12000:])
            self.assertAlmostEqual(filler, statistics.fmean(found[:12000]), delta=0.01)

    def test_sparse_counts_survive(self):
        samples = [int(value > 2.2) for value in NOISE]
        found = self.convert(write_sigproc(samples, "B"), "a.binary")
        self.assertGreater(statistics.correlation(found, samples), 0.999)

    def test_the_pulsar_survives(self):
        for name in NAMES:
            self.convert(write_sigproc(), name)
            self.assertAlmostEqual(self.best_hz("-i", name, "-W"), PULSAR_HZ)

    def test_the_header(self):
        galactic_centre = {list(POINTING)[2]: "17:45:37.199", list(POINTING)[3]: "-28:56:10.22"}
        crab = {list(POINTING)[3]: "+22:00:52.2"}
        for position, l_deg, b_deg in ((galactic_centre, 0, 0), (crab, 184.5575, -5.7843)):
            self.convert(write_presto(pointing=POINTING | position), "a.bin4")
            found = self.info("a.bin4")
            l_error_deg = math.remainder(float(found["Galactic l (deg)"]) - l_deg, 360)
            self.assertAlmostEqual(l_error_deg, 0, delta=1e-3)
            self.assertAlmostEqual(float(found["Galactic b (deg)"]), b_deg, delta=1e-3)
        expected = {
            "Source": "a=b",
            "Original file": "a.dat",
            "Project": "GBT",
            "Observers": "the night shift",
            "Observation time (s)": "16.384",
            "Start (MJD)": "59313.3098379743",
            "DM (pc/cm^3)": "71.5",
            "Centre frequency (MHz)": "1301",
            "Channel width (MHz)": "2",
            "Channels": "100",
            "RA (hhmmss.s)": "53431.95",
            "Dec (ddmmss.s)": "220052.2",
        }
        self.assert_info("a.bin4", expected)

    def test_refusals(self):
        write_presto([1] * COUNT)
        self.assert_refused(TOOL, ["convert", "-i", "a.dat"], EXIT_FILE_KIND, "-o")
        self.assert_refused(TOOL, ["convert", "-i", "a.dat", "-o", "b"], EXIT_FILE_KIND, ".bin4")
        arguments = ["convert", "-i", "a.dat", "-o", "a.bin4"]
        self.assert_refused(TOOL, arguments, EXIT_VALUE, "constant")


class SynthDat(SeriesCase):
    def test_the_inf_file(self):
        self.succeed(TOOL, "synth", "-o", "a.dat", "--samples", 999, "--dm", 7, "--source", "x\ny")
        lines = Path("a.inf").read_text().splitlines()
        self.assertEqual({line[40] for line in lines[:20]}, {"="})
        expected = {"Samples": "999", "Sample time (us)": "128", "DM (pc/cm^3)": "7"}
        self.assert_info("a.dat", expected | {"Barycentred": "yes"})
        arguments = ["synth", "-o", "a.bin4", "--samples", 2**24 + 1]
        self.assert_refused(TOOL, arguments, EXIT_VALUE, ".dat")

    def test_eccentric_pulses_arrive_as_keplers_laws_say(self):
        period_s, radius_s, phase, eccentricity, periastron = 20, 0.05, 1, 0.7, 2
        pulsar = f"2,1e4,{period_s},{radius_s},{phase},0.01,{eccentricity},{periastron}"
        options = ["--samples", 21000, "--sample-us", 1000, "--bank", "bank", "--templates", 1]
        self.succeed(TOOL, "synth", "-o", "a.dat", "--pulsar", pulsar, *options)
        columns = [float(word) for word in Path("bank").read_text().split()]
        self.assertEqual(columns, [period_s, radius_s, phase, eccentricity, periastron])

        def delay_s(emitted_s):
            mean = anomaly = 2 * math.pi * emitted_s / period_s + phase - math.pi - periastron
            for _ in range(100):
                anomaly = mean + eccentricity * math.sin(anomaly)
            stretch = math.sqrt((1 + eccentricity) / (1 - eccentricity))
            true_anomaly = 2 * math.atan(stretch * math.tan(anomaly / 2))
            distance_s = radius_s * (1 - eccentricity * math.cos(anomaly))
            return distance_s * math.sin(periastron + true_anomaly)

        samples = array("f", Path("a.dat").read_bytes())
        for pulse in range(1, 41):
            arrival = 1000 * (pulse / 2 + delay_s(pulse / 2) - delay_s(0))
            near = range(round(arrival) - 12, round(arrival) + 13)
            centre = sum(n * samples[n] for n in near) / sum(samples[n] for n in near)
            self.assertAlmostEqual(centre, arrival, delta=0.01)


if __name__ == "__main__":
    main()
