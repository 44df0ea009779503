"""The pulsars: their bands, pulses and amplitudes, and the rows that show them."""

import math
import sys
from dataclasses import dataclass

import numpy as np
from validation.results import Row

from . import orbits
from .series import Reals, Series

BAND_EDGES_HZ = (0.3, 0.6, 1.2, 2.5, 5, 15, 50, 150, 400)
WIDE_PULSES_FROM_HZ, NARROW_DUTY_CYCLE, WIDE_DUTY_CYCLE = 50, 0.05, 0.1
AMPLITUDE_COUNT, MOST_DRAWS = 8, 1000
HARMONICS = np.arange(1, 17)
RELATED_RATIOS = np.concatenate([HARMONICS, 1 / HARMONICS[1:]])
MATCH_CYCLES = 1.5  # over the live samples


def pulse_sigma_turns(hz: float) -> float:
    duty_cycle = NARROW_DUTY_CYCLE if hz < WIDE_PULSES_FROM_HZ else WIDE_DUTY_CYCLE
    return duty_cycle / math.sqrt(8 * math.log(2))


@dataclass(frozen=True)
class Pulsar:
    hz: float
    amplitude_sigmas: float
    phase_turns: float
    orbit: Reals

    def signal_sigmas(self, emitted_s: Reals) -> Reals:
        turns = emitted_s * self.hz + self.phase_turns
        turns -= np.rint(turns)
        widths = turns.astype(np.float32) / np.float32(pulse_sigma_turns(self.hz))
        # The limit keeps the exponential from subnormal numbers, which are slow.
        pulses: Reals = self.amplitude_sigmas * np.exp(-np.minimum(widths * widths / 2, 40))
        return pulses

    def significances(self, rows: list[Row], span_s: tuple[float, float]) -> tuple[float, float]:
        """Of the best row at the spin, and of the best at the spin or a related frequency."""
        if not rows:
            return 0, 0
        templates = np.array([row.orbit.split() for row in rows], float)
        spins_hz = self.hz * orbits.frequency_factors(self.orbit, templates, span_s)
        found_hz = np.array([row.frequency for row in rows], float)
        errors_hz = abs(found_hz[:, None] - spins_hz[:, None] * RELATED_RATIOS)
        matches = errors_hz * (span_s[1] - span_s[0]) < MATCH_CYCLES
        scores = matches * np.array([round(row.significance, 3) for row in rows])[:, None]
        return float(scores[:, 0].max()), float(scores.max())


def draw_frequency(band_hz: list[float], zapped_hz: Reals, chance: np.random.Generator) -> float:
    for _ in range(MOST_DRAWS):
        hz = math.exp(chance.uniform(*np.log(band_hz)))
        if not ((zapped_hz[:, 0] <= hz) & (hz <= zapped_hz[:, 1])).any():
            return hz
    sys.exit(f"error: the zap list covers the band from {band_hz[0]} to {band_hz[1]} Hz")


def ideal_amplitude(hz: float, powers: Reals, series: Series) -> float:
    """Roughly what a sum of harmonics needs, in noise with these powers from 0 Hz to Nyquist."""
    bins = np.minimum(HARMONICS * hz * 2 * series.sample_s, 1) * len(powers)
    levels = [np.median(powers[int(0.8 * k) : int(1.2 * k) + 2]) / math.log(2) for k in bins]
    width = pulse_sigma_turns(hz)
    lines = width * math.sqrt(2 * math.pi) * np.exp(-2 * (math.pi * width * HARMONICS) ** 2)
    sums = np.cumsum((lines * series.is_live.sum() * series.white_sigma_steps) ** 2 / levels)
    needed_sums = 17 + 5.3 * np.sqrt(HARMONICS)  # over the noise's, for a significance of 9.5
    return math.sqrt((needed_sums / sums).min())


def amplitude_grids(bands_hz: list[list[float]], series: Series) -> list[list[float]]:
    """Each spans what its band needs with and without the leakage of the mean."""
    steps = series.steps.astype(float)
    centred = abs(np.fft.rfft(steps - steps.mean())) ** 2
    padded = abs(np.fft.rfft(steps, 3 * len(steps))) ** 2
    grids = []
    for low_hz, high_hz in bands_hz:
        needs = [
            ideal_amplitude(hz, powers, series)
            for hz in (low_hz, 0.99 * high_hz)
            for powers in (centred, padded)
        ]
        grid = np.geomspace(0.7 * min(needs), 1.45 * max(needs), AMPLITUDE_COUNT)
        grids.append([float(f"{amplitude:.3g}") for amplitude in grid])
    return grids
