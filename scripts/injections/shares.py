"""Shares found and the amplitudes at which half are found, with 95% intervals."""

from dataclasses import dataclass

import numpy as np

from .record import Record
from .series import Reals

FALSE_ALARMS_PER_WORKUNIT = 10
NORMAL_95, RESAMPLINGS, NEWTON_STEPS = 1.96, 2000, 25
PRIOR_PRECISIONS = np.diag([1e-3, 1e-2])  # keep a fit finite where found and lost do not overlap


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Band:
    """Lists of two hold brp4's and then precise's."""

    low_hz: float
    high_hz: float
    pulsar_count: int
    amplitudes: Reals
    shares: list[list[Estimate]]
    halves: list[Estimate | None]  # None if the amplitudes tried do not enclose it
    ratio: Estimate | None

    @property
    def name(self) -> str:
        return f"{self.low_hz:g} to {self.high_hz:g} Hz"

    @property
    def precise_is_worse(self) -> bool:
        finds_fewer = any(ours.high < theirs.low for theirs, ours in zip(*self.shares, strict=True))
        return finds_fewer or (self.ratio is not None and self.ratio.low > 1)


def thresholds(record: Record) -> list[float]:
    """What as many false alarms pass for each method; 0 if its results list no more than those."""
    allowed = FALSE_ALARMS_PER_WORKUNIT * record.blank_count
    return [
        sorted(alarms, reverse=True)[allowed] if len(alarms) > allowed else 0
        for alarms in record.false_alarms
    ]


def wilson_share(found: int, tried: int) -> Estimate:
    centre = (found + NORMAL_95**2 / 2) / (tried + NORMAL_95**2)
    spread = (found * (tried - found) / tried + NORMAL_95**2 / 4) ** 0.5
    reach = NORMAL_95 * spread / (tried + NORMAL_95**2)
    return Estimate(found / tried, centre - reach, centre + reach)


def half_amplitudes(amplitudes: Reals, is_found: Reals, weights: Reals) -> Reals:
    """Fits a logistic curve in log amplitude, once for each row of weights."""
    logs = np.log(amplitudes)
    design = np.stack([np.ones_like(logs), logs - logs.mean()], axis=1)
    fits = np.zeros((len(weights), 2))
    for _ in range(NEWTON_STEPS):
        shares = (1 + np.tanh(fits @ design.T / 2)) / 2
        slopes = (weights * (is_found - shares)) @ design - fits @ PRIOR_PRECISIONS
        curvatures = (design.T * (weights * shares * (1 - shares))[:, None]) @ design
        fits += np.linalg.solve(curvatures + PRIOR_PRECISIONS, slopes[..., None])[..., 0]
    offsets = np.clip(-fits[:, 0] / np.maximum(fits[:, 1], 1e-9), -10, 10)
    halves: Reals = np.exp(logs.mean() + offsets)
    return halves


def from_resamplings(values: Reals) -> Estimate:
    """The first value is that of the trials themselves."""
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Estimate(float(values[0]), float(low), float(high))


def summarise_band(band_hz: list[float], amplitudes: Reals, is_found: Reals) -> Band:
    """`is_found` has a row for each method. Resampling keeps a pulsar's two outcomes together."""
    count, grid = len(amplitudes), np.unique(amplitudes)
    kinds, counts = np.unique(np.vstack([amplitudes, is_found]), axis=1, return_counts=True)
    drawn = np.random.default_rng(1).multinomial(count, counts / count, RESAMPLINGS)
    weights = np.vstack([counts, drawn]).astype(float)
    fits = [half_amplitudes(kinds[0], found, weights) for found in kinds[1:]]
    halves = [from_resamplings(fit) if grid[0] < fit[0] < grid[-1] else None for fit in fits]
    shares = [
        [wilson_share(int(found[at].sum()), int(at.sum())) for at in amplitudes == grid[:, None]]
        for found in is_found
    ]
    ratio = from_resamplings(fits[1] / fits[0]) if all(halves) else None
    return Band(band_hz[0], band_hz[1], count, grid, shares, halves, ratio)


def summarise(record: Record, spin_only: bool) -> list[Band]:
    bands = []
    for band, band_hz in enumerate(record.bands_hz):
        trials = [trial for trial in record.trials if trial.band == band]
        scores = np.array([each.at_spin if spin_only else each.at_any_harmonic for each in trials])
        amplitudes = np.array([trial.amplitude_sigmas for trial in trials])
        bands.append(summarise_band(band_hz, amplitudes, (scores > thresholds(record)).T * 1.0))
    return bands
