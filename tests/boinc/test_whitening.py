"""Orders that arrive while the largest workunit is being whitened."""

from jobs import make_job
from scenario import Scenario

SAMPLES = 1 << 24
SLOW_PADDING = 2 * 8388617 / SAMPLES  # twice a prime: one call to FFTW then takes many seconds


class Whitening(Scenario):
    def test_stops_promptly(self):
        job = make_job(self.folder / "job", templates=10000, samples=SAMPLES, padding=SLOW_PADDING)
        client = self.start(job, leaves_in_memory=True)

        def reach_fft(app, _start_count):
            series_and_copy_bytes = 2 * 4 * SAMPLES
            client.wait_for("whitening", lambda: app.resident_bytes() > series_and_copy_bytes)

        self.assert_stops_promptly_in_phase(reach_fft)
        for fractions in client.reported_fractions():
            self.assertLess(max(fractions, default=0), 1e-5, "the search should not have begun")
