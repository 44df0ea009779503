"""Series that each hold many faint binary pulsars, at frequencies too far apart to interact."""

import math
from dataclasses import dataclass

import numpy as np

from . import orbits
from .series import Reals, Series

BAND_EDGES_HZ = (1, 5, 15, 50, 150, 400, 700)
DUTY_CYCLES = {"narrow": 0.03, "wide": 0.25}
SOLAR_MASS_S, PULSAR_SUNS = 4.925490947e-6, 1.2
HARMONICS, PROFILE_BINS = np.arange(1, 65), 4096
# A bank keeps the harmonics up to about this multiple of the frequency that it is made for.
KEPT_OVER_BANK_FREQUENCY = 3
STRETCH_S = 4


@dataclass(frozen=True)
class Binaries:
    """The limits of a search."""

    most_hz: float
    least_period_s: float
    most_period_s: float
    companion_suns: float
    most_sine: float

    @property
    def options(self) -> list[object]:
        periods = "--pb-min", self.least_period_s, "--pb-max", self.most_period_s
        masses = "--mc-max", self.companion_suns, "--sin-i-max", self.most_sine
        return ["--f-max", self.most_hz, *periods, *masses]

    def draw_orbit(self, chance: np.random.Generator) -> Reals:
        """Flat in angular frequency, radius and phase."""
        period_s = 1 / chance.uniform(1 / self.most_period_s, 1 / self.least_period_s)
        ratio_s = period_s / (2 * math.pi * (self.companion_suns + PULSAR_SUNS))
        most_s = self.most_sine * self.companion_suns * (SOLAR_MASS_S * ratio_s**2) ** (1 / 3)
        return np.array([period_s, chance.uniform(0, most_s), chance.uniform(0, 2 * math.pi)])


@dataclass(frozen=True)
class Injection:
    band: int
    pulse: str
    observed_hz: float  # the slope of the best line through its phases in the live samples
    orbit: tuple[float, ...] = ()


def sum_for(significance: float, harmonics: int) -> float:
    """The sum of so many powers that noise exceeds with a chance of 10^-significance."""
    low, high = 0.0, 1000.0
    for _ in range(40):
        middle = (low + high) / 2
        terms = np.cumprod(np.concatenate([[1], middle / np.arange(1, harmonics)]))
        is_rarer = math.log(terms.sum()) - middle < -significance * math.log(10)
        low, high = (low, middle) if is_rarer else (middle, high)
    return low


def noise_powers(series: Series) -> Reals:
    """The mean power of the live samples' transform, from 0 Hz to the Nyquist frequency. The median
    of many stretches leaves out the steps and dropouts, which a search cleans away."""
    length = 1 << round(math.log2(STRETCH_S / series.sample_s))
    whole = len(series.steps) // length * length
    is_live = series.is_live[:whole].reshape(-1, length).all(axis=1)
    stretches, window = series.steps[:whole].reshape(-1, length)[is_live], np.hanning(length)
    powers = abs(np.fft.rfft((stretches - stretches.mean(axis=1, keepdims=True)) * window)) ** 2
    return np.asarray(
        np.median(powers, axis=0) * series.is_live.sum() / (window @ window) / math.log(2)
    )


def profile(
    hz: float, pulse: str, significance: float, most_hz: float, powers: Reals, series: Series
) -> Reals:
    """One turn of a Gaussian pulse, in standard deviations of the white noise. Its best sum has
    about this significance in noise that has these powers, from 0 Hz to the Nyquist frequency."""
    harmonics = HARMONICS[HARMONICS * hz * series.sample_s < 0.5]
    width_turns = DUTY_CYCLES[pulse] / math.sqrt(8 * math.log(2))
    lines = np.exp(-2 * (math.pi * width_turns * harmonics) ** 2)
    bins = (harmonics * hz * 2 * series.sample_s * len(powers)).astype(int)
    levels = [powers[k - min(k // 4, 50) : k + min(k // 4, 50) + 1].mean() for k in bins]
    line_powers = (lines * series.is_live.sum() * series.white_sigma_steps) ** 2
    sums = np.cumsum(line_powers / levels)
    kept_hz = KEPT_OVER_BANK_FREQUENCY * most_hz
    counts = [h for h in (1, 2, 4, 8, 16) if h <= len(harmonics) and h * hz <= kept_hz]
    gain = min((sum_for(significance, h) - h) / sums[h - 1] for h in counts)
    turn: Reals = np.fft.irfft(np.concatenate([[0], lines]), PROFILE_BINS) * PROFILE_BINS
    return (math.sqrt(gain) * turn).astype(np.float32)


def make_crowd(
    series: Series,
    binaries: Binaries,
    count_per_band: int,
    significances: tuple[float, float],
    chance: np.random.Generator,
) -> tuple[Reals, list[Injection]]:
    """Gives the sum of the signals, in standard deviations of the white noise, and their list."""
    powers = noise_powers(series)
    first, last = (round(time_s / series.sample_s) for time_s in series.live_span_s)
    live_knots = np.arange(first, last, orbits.KNOT_SAMPLES)
    signal, injections = np.zeros(len(series.steps), np.float32), []
    for band, low_hz in enumerate(edge for edge in BAND_EDGES_HZ[:-1] if edge < binaries.most_hz):
        ratio = min(BAND_EDGES_HZ[band + 1], binaries.most_hz) / low_hz
        first_pulse = int(chance.integers(len(DUTY_CYCLES)))
        for place in range(count_per_band):
            hz = low_hz * ratio ** ((place + chance.uniform(0.2, 0.8)) / count_per_band)
            pulse = list(DUTY_CYCLES)[(first_pulse + place) % len(DUTY_CYCLES)]
            significance = chance.uniform(*significances)
            turn = profile(hz, pulse, significance, binaries.most_hz, powers, series)
            orbit = binaries.draw_orbit(chance)
            emitted_s = orbits.emission_times_s(orbit, series)
            phases = (emitted_s * (hz * PROFILE_BINS) + chance.uniform(0, PROFILE_BINS)).astype(int)
            signal += turn[phases & (PROFILE_BINS - 1)]
            rate = np.polyfit(live_knots * series.sample_s, emitted_s[live_knots], 1)[0]
            injections.append(Injection(band, pulse, float(hz * rate), tuple(orbit)))
    return signal, injections
