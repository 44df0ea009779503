"""Circular orbits, from their definition and without the search's resampler.

An orbit is a bank's line: period in s, projected radius in lt-s and phase in rad.
"""

import math

import numpy as np

from .series import Reals, Series

NODES, WEIGHTS = np.polynomial.legendre.leggauss(48)
KNOT_SAMPLES, ITERATIONS = 64, 8


def advance_s(orbits: Reals, emitted_s: Reals) -> Reals:
    """How early pulses arrive. An array of orbits gives a row for each."""
    period_s, radius_s, phase = (orbits[..., column, None] for column in range(3))
    advance: Reals = radius_s * (np.sin(2 * math.pi * emitted_s / period_s + phase) - np.sin(phase))
    return advance


def emission_times_s(orbit: Reals, series: Series) -> Reals:
    """When what arrives in each sample left the pulsar."""
    count = len(series.steps)
    knots = np.arange(0, count + KNOT_SAMPLES, KNOT_SAMPLES)
    arrived_s: Reals = knots * series.sample_s
    emitted_s = arrived_s
    for _ in range(ITERATIONS):
        emitted_s = arrived_s + advance_s(orbit, emitted_s)
    return np.asarray(np.interp(np.arange(count), knots, emitted_s))


def draw_orbit(bank: Reals, chance: np.random.Generator) -> Reals:
    """Flat in angular frequency, radius and phase, within the bank's periods and companions."""
    binaries = bank[bank[:, 1] > 0]
    if len(binaries) == 0:
        return np.array(bank[0])
    periods_s, radii_s = binaries[:, 0], binaries[:, 1]
    period_s = 1 / chance.uniform(1 / periods_s.max(), 1 / periods_s.min())
    most_radius_s = (radii_s * (period_s / periods_s) ** (2 / 3)).max()
    return np.array([period_s, chance.uniform(0, most_radius_s), chance.uniform(0, 2 * math.pi)])


def tilts_and_curves(orbits: Reals, span_s: tuple[float, float]) -> tuple[Reals, Reals]:
    """Each orbit's advance as its slope, and as a vector of what that leaves. The squared distance
    of two such vectors is the variance in s^2 of the delay between their orbits."""
    half_s = (span_s[1] - span_s[0]) / 2
    early_s = advance_s(orbits, span_s[0] + half_s * (1 + NODES))
    mean_s, tilt_s = early_s @ WEIGHTS / 2, early_s @ (WEIGHTS * NODES) * 3 / 2
    curved_s = early_s - mean_s[..., None] - tilt_s[..., None] * NODES
    return tilt_s / half_s, curved_s * np.sqrt(WEIGHTS / 2)


def frequency_factors(orbit: Reals, templates: Reals, span_s: tuple[float, float]) -> Reals:
    """The factor that each template leaves on the frequency."""
    return 1 + tilts_and_curves(orbit, span_s)[0] - tilts_and_curves(templates, span_s)[0]


def nearest_templates(orbits: Reals, bank: Reals, span_s: tuple[float, float], count: int) -> Reals:
    """So many templates for each of one or more orbits."""
    curves_s = tilts_and_curves(bank, span_s)[1]
    squares_s2 = (curves_s**2).sum(axis=1)
    chosen = [
        np.sort(np.argsort(squares_s2 - 2 * (curves_s @ own_s))[:count])
        for own_s in np.atleast_2d(tilts_and_curves(orbits, span_s)[1])
    ]
    return bank[np.concatenate(chosen)]
