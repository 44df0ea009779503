"""A short series with pulsars in tight orbits, made with none of the product's code."""

from pathlib import Path

from harness import has_packages
from signals import TableCase

if has_packages("numpy"):
    import numpy as np
    from injections import orbits
    from injections.faults import write_dat
    from injections.series import Series

COUNT, SAMPLE_S = 1 << 16, 5e-4
SPAN_S = COUNT * SAMPLE_S
# The exhaustive bank for these limits has about 400 templates.
ORBITS = ["-f", 200, "--pb-min", 80, "--pb-max", 320, "--mc-max", 1000, "--sin-i-max", 0.15]
STAGED = ["-i", "a.dat", *ORBITS, "--staged"]
# Their banks take no time to make. That of the halves has enough templates for several rounds.
JERKS = ["-i", "a.dat", "-f", 200, "--acc-max", 250000, "--jerk-max", 20000, "--mismatch", 0.3]
STAGED_JERKS = [*JERKS, "--staged"]
# Each is a spin in Hz, a duty cycle, a signal-to-noise ratio and an orbit.
FAINT = [
    (187.3, 0.3, 10, (85, 0.12, 1.0)),
    (41.9, 0.1, 11, (120, 0.15, 4.0)),
    (3.37, 0.03, 14, (90, 0.1, 2.5)),
]


def emission_times_s(orbit):
    return orbits.emission_times_s(np.array(orbit), Series(np.zeros(COUNT), SAMPLE_S * 1e6, 1))


def pulses(spin_hz, duty_cycle, snr, emitted_s):
    train = np.exp(-0.5 * ((spin_hz * emitted_s % 1 - 0.5) * 2.355 / duty_cycle) ** 2)
    train -= train.mean()
    return snr * train / np.sqrt(train @ train)


def observe(pulsars=FAINT, added=0):
    samples = np.random.default_rng(5).standard_normal(COUNT) + added
    for *pulse, orbit in pulsars:
        samples += pulses(*pulse, emission_times_s(orbit))
    write_dat(Path("a.dat"), samples, SAMPLE_S)


class StagedCase(TableCase):
    def row_of(self, pulsar, table):
        """The one significant row that has the pulsar's mean observed frequency."""
        emitted_s = emission_times_s(pulsar[-1])
        observed_hz = pulsar[0] * np.polyfit(np.arange(COUNT) * SAMPLE_S, emitted_s, 1)[0]
        rows = [
            row
            for row in table
            if abs(row["observed_frequency_hz"] - observed_hz) < 2 / SPAN_S
            and row["significance_after_trials"] > 2
        ]
        self.assertEqual(len(rows), 1, f"at {observed_hz} Hz")
        return rows[0]
