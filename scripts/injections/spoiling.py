"""Searches each pulsar twice: in the noise as it is, and with a random mixture of faults."""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import faults, orbits
from .measuring import OPTIONS, Campaign
from .pulsars import MATCH_CYCLES, Pulsar

FAULTS = 2  # a stream of random numbers


@dataclass(frozen=True)
class Pair:
    """The significance of a pulsar's row, or 0, without and with the faults."""

    band: int
    hz: float
    faults: list[str]
    clean: float
    spoilt: float


def significance_in(table: Path, pulsar: Pulsar, span_s: tuple[float, float]) -> float:
    """Only a row at the spin counts."""
    observed_hz = (
        pulsar.hz * orbits.frequency_factors(pulsar.orbit, np.array([[1000.0, 0, 0]]), span_s)[0]
    )
    with table.open(newline="") as lines:
        scores = [
            float(row["significance"])
            for row in csv.DictReader(lines)
            if abs(float(row["observed_frequency_hz"]) - observed_hz) * (span_s[1] - span_s[0])
            < MATCH_CYCLES
        ]
    return max(scores, default=0)


def try_orbit(
    campaign: Campaign, number: int, grids: list[list[float]], revision: int
) -> list[Pair]:
    space, series, pulsars, emitted_s, _ = campaign.start_orbit(number, grids)
    chance = np.random.default_rng([campaign.seed, FAULTS, number])
    noise = series.steps / np.float32(series.white_sigma_steps)
    mixtures, files = [], []
    for band, pulsar in enumerate(pulsars):
        clean = noise + pulsar.signal_sigmas(emitted_s) * series.is_live
        spoilt, names = faults.spoil(clean, series.sample_s, chance)
        mixtures.append(names)
        for name, samples in ((f"clean{band}", clean), (f"spoilt{band}", spoilt)):
            faults.write_dat(space.folder / f"{name}.dat", samples, series.sample_s)
            files += ["-i", f"{name}.dat", "-o", f"{name}.cand", "--table", f"{name}.csv"]
    device = "--backend", campaign.backend, "--nthreads", 1
    space.run(
        "orbitcomb",
        "--revision",
        revision,
        *device,
        "-t",
        "bank",
        "-l",
        campaign.zaplist,
        *OPTIONS,
        *files,
    )
    pairs = []
    for band, pulsar in enumerate(pulsars):
        clean_score, spoilt_score = (
            significance_in(space.folder / f"{kind}{band}.csv", pulsar, series.live_span_s)
            for kind in ("clean", "spoilt")
        )
        pairs.append(Pair(band, pulsar.hz, mixtures[band], clean_score, spoilt_score))
    shutil.rmtree(space.folder)
    return pairs


def print_shares(pairs: list[Pair], bands_hz: list[list[float]], threshold: float) -> float:
    """Returns the share of the pulsars found without faults that are found with them too."""
    groups = {
        f"{low:g} to {high:g} Hz": [p for p in pairs if p.band == band]
        for band, (low, high) in enumerate(bands_hz)
    }
    for name in (*faults.ANALOGUE_FAULTS, *faults.DIGITAL_FAULTS):
        groups[f"with {name}"] = [pair for pair in pairs if name in pair.faults]
    groups["all"] = pairs
    print("| Pulsars | Tried | Found without faults | Of those, with faults | Only with faults |")
    print("|---|---|---|---|---|")
    for name, group in groups.items():
        found = [pair for pair in group if pair.clean > threshold]
        kept_count = sum(pair.spoilt > threshold for pair in found)
        gained_count = sum(pair.spoilt > threshold >= pair.clean for pair in group)
        share = kept_count / max(len(found), 1)
        kept = f"{kept_count} ({share:.1%})"
        print(f"| {name} | {len(group)} | {len(found)} | {kept} | {gained_count} |")
    return share
