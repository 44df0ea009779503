"""What each back end makes of a filterbank."""

import shutil
from pathlib import Path

from beam_case import FAST, LAYOUT, SEARCH, BeamCase, np, rows_in, write_dirty
from harness import BACKEND, main
from injections.filterbanks import DispersedPulsar, Layout, noise, quantised, write_sigproc


class Search(BeamCase):
    def test_a_dirty_beam_gives_its_two_pulsars_and_marks_the_mains(self):
        said = self.beam(write_dirty(), *SEARCH, "-z").stderr
        if BACKEND in ("cuda", "opencl"):
            self.assertRegex(said, r"the GPU cleaned [1-9]\d* of the (\d+) trials and whitened \1,")
        rows = rows_in()
        self.assert_finds_both(rows)
        mains = [row for row in rows if row["verdict"] == "interference"]
        self.assertIn(round(float(mains[0]["observed_frequency_hz"])), (50, 60, 100, 120, 150, 180))
        self.assertEqual(mains, rows[-len(mains) :])


class Dedispersion(BeamCase):
    def test_it_gives_the_bits_of_the_plain_version(self):
        # No count is a multiple of a vector's, and the sums of 16 bits need several rounds.
        layout = Layout(3001, channel_count=1301, channel_mhz=0.12)
        spectra = noise(layout, np.random.default_rng(3))
        beam = write_sigproc(Path("odd.fil"), quantised(spectra, 8), layout)

        def trials(*options, backend=BACKEND):
            self.beam(beam, *options, "--write-trials", "dat", backend=backend)
            found = {path.name: path.read_bytes() for path in Path("out/trials").glob("*.dat")}
            shutil.rmtree("out")
            return found

        # The CPU shares sums among close DMs, and must keep far ones apart.
        for step, count in ((0.5, 70), (80, 8)):
            dms = ["--dm-step", step, "--dm-max", step * (count - 1)]
            expected = trials(*dms, backend="reference")
            self.assertEqual([len(data) for data in expected.values()], [4 * 3001] * count)
            self.assertEqual(trials(*dms), expected)
            if BACKEND == "cpu":
                self.assertEqual(trials(*dms, "--simd", "baseline"), expected)

    def test_it_follows_the_dispersion_law(self):
        pulsar = DispersedPulsar(FAST.hz, dm=200, snr=100)
        spectra = noise(LAYOUT, np.random.default_rng(4)) + pulsar.spectra(LAYOUT)
        beam = write_sigproc(Path("beam.fil"), quantised(spectra, 8), LAYOUT)
        delays = np.rint(LAYOUT.delays_s(pulsar.dm) / LAYOUT.sample_s).astype(int)
        count = LAYOUT.sample_count - delays[-1]
        expected = sum(spectra[delay:, channel][:count] for channel, delay in enumerate(delays))
        self.assertGreater(
            np.corrcoef(self.trial(beam, dm=pulsar.dm)[:count], expected)[0, 1], 0.995
        )


if __name__ == "__main__":
    main()
