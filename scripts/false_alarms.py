#!/usr/bin/env python3
"""Searches pure noise, and counts how often the best row passes each trials-corrected probability.

Exits with 1 if a count shows more than 1.5 times the promised rate, or for an exhaustive search of
white noise less than half of it. It needs numpy. ORBITCOMB_BIN names the programs' folder.
"""

import argparse
import csv
import itertools
import math
import os
import subprocess
import sys
import tempfile
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from injections.faults import write_dat
from injections.noises import NOISES

BIN = Path(os.environ.get("ORBITCOMB_BIN", Path(__file__).parents[1] / "build/bin")).resolve()
PROBABILITIES = (0.5, 0.1, 0.01, 0.001, 0.0001)
MOST_BUNDLE_LENGTH, MOST_BUNDLE_SAMPLES, PATIENCE_SECONDS = 200, 1 << 26, 3600
LEAST_TELLING_CHANCE = 0.001


@dataclass(frozen=True)
class Search:
    frequency_hz: float
    padding: int
    width_rad: float = 0  # the widest orbit's phase at that frequency; 0 is one template
    mismatch: float = 0.3
    copies: int = 1  # of each template, a little apart
    is_staged: bool = False
    eccentricity: float = 0


SEARCHES = {
    "one": Search(1000, 2),
    "unpadded": Search(100, 1),
    "padded": Search(100, 8),
    "sparse": Search(100, 2, width_rad=3),
    "dense": Search(20, 2, width_rad=0.3, mismatch=0.002),
    "duplicates": Search(400, 3, width_rad=1.5, copies=6),
    "production": Search(400, 3),
    "crowded": Search(100, 2, width_rad=3, mismatch=0.015),
}
# These run only when they are named, since they need --samples 131072 or more.
STAGED_SEARCHES = {
    "staged": Search(100, 2, width_rad=380, is_staged=True),
    "staged-fast": Search(500, 2, width_rad=380, is_staged=True),
    "staged-eccentric": Search(100, 2, width_rad=1500, is_staged=True, eccentricity=0.6),
    "staged-small": Search(100, 2, width_rad=40, is_staged=True),
}


def tool(*arguments: object) -> None:
    command = [str(BIN / "orbitcomb-tool"), *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE_SECONDS)


def write_bank(search: Search, length_s: float, path: Path) -> int:
    """Orbits of one to two times the data's length, scaled in radius to the search's width."""
    orbits = [[1000.0, 0.0, 0.0]]
    if search.width_rad:
        widest_lt_s = 1.6 * (4.925490947e-6 * (length_s / 2 / math.pi / 2.8) ** 2) ** (1 / 3)
        alpha = search.width_rad / (2 * math.pi * search.frequency_hz * widest_lt_s)
        options = f"--tobs {length_s} --pb-min {length_s} --pb-max {2 * length_s} --alpha {alpha}"
        limits = ["-f", search.frequency_hz, "--mismatch", search.mismatch]
        tool("bank", *options.split(), *limits, "-o", path)
        orbits = [list(map(float, line.split())) for line in path.read_text().splitlines()]
    lines = [
        f"{period} {radius * (1 + 0.003 * copy)} {phase}\n"
        for period, radius, phase in orbits
        for copy in range(search.copies)
    ]
    path.write_text("".join(lines))
    return len(lines)


def staged_options(search: Search, length_s: float) -> list[str]:
    """Circles of 2.5 to 10 times the data's length, or ellipses of 15 to 60 times. Only a very
    heavy companion gives so short a series the search's width."""
    period_s = (15 if search.eccentricity else 2.5) * length_s
    widest_lt_s = 1000 * (4.925490947e-6 * (period_s / 2 / math.pi / 1001.2) ** 2) ** (1 / 3)
    alpha = search.width_rad / (2 * math.pi * search.frequency_hz * widest_lt_s)
    periods = f"--pb-min {period_s} --pb-max {4 * period_s} --ecc-max {search.eccentricity}"
    return f"--staged {periods} --mc-max 1000 --alpha {alpha}".split()


def best_significance(table: Path) -> list[float]:
    """The highest after trials, or nothing if there is no row."""
    with table.open(newline="") as lines:
        return sorted(float(row["significance_after_trials"]) for row in csv.DictReader(lines))[-1:]


@dataclass(frozen=True)
class Campaign:
    options: argparse.Namespace
    name: str
    noise: str
    folder: Path
    motions: list[str]  # the options that name the bank, or the limits of the orbits
    last_start: float

    def run_bundle(self, numbers: range) -> list[list[float]]:
        """For each search, the highest significance after trials, unless it has no row."""
        options, search = self.options, (SEARCHES | STAGED_SEARCHES)[self.name]
        if numbers.start > 0 and time.monotonic() > self.last_start:
            return []
        command = [str(BIN / "orbitcomb"), *self.motions, "--backend", options.backend]
        command += f"--nthreads 1 -f {search.frequency_hz} -P {search.padding} -A 0.99".split()
        command += ["--revision", str(options.revision)]
        sample_s, case = options.sample_us * 1e-6, zlib.crc32(f"{self.name} {self.noise}".encode())
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            for number in numbers:
                chance = np.random.default_rng([options.seed, case, number])
                samples = NOISES[self.noise](options.samples, sample_s, chance)
                write_dat(Path(folder, f"{number}.dat"), samples, sample_s)
                command += ["-i", f"{number}.dat", "-o", os.devnull, "--table", f"{number}.csv"]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise RuntimeError(done.stderr)
            return [best_significance(table) for table in Path(folder).glob("*.csv")]


def poisson_at_most(count: int, mean: float) -> float:
    return sum(math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)) for k in range(count + 1))


def is_wrong(count: int, expected: float, may_be_rare: bool) -> bool:
    too_few = 1 if may_be_rare else poisson_at_most(count, expected / 2)
    too_many = 1 - poisson_at_most(count - 1, expected * 1.5)
    return min(too_few, too_many) < LEAST_TELLING_CHANCE


def measure(options: argparse.Namespace, name: str, noise: str, folder: Path) -> bool:
    bank, length_s = folder / "bank", options.samples * options.sample_us * 1e-6
    search = (SEARCHES | STAGED_SEARCHES)[name]
    template_count = "" if search.is_staged else write_bank(search, length_s, bank)
    motions = staged_options(search, length_s) if search.is_staged else ["-t", str(bank)]
    campaign = Campaign(options, name, noise, folder, motions, time.monotonic() + options.seconds)
    per_job = math.ceil(options.searches / options.jobs)
    length = max(1, min(MOST_BUNDLE_LENGTH, MOST_BUNDLE_SAMPLES // options.samples, per_job))
    firsts = range(0, options.searches, length)
    with ProcessPoolExecutor(options.jobs) as pool:
        bundles = [range(first, min(first + length, options.searches)) for first in firsts]
        searches = list(itertools.chain(*pool.map(campaign.run_bundle, bundles)))
    cells, holds = [], True
    for probability in PROBABILITIES:
        count = sum(value >= -math.log10(probability) for best in searches for value in best)
        wrong = is_wrong(count, probability * len(searches), noise != "white" or search.is_staged)
        cells.append(f"{count / probability / len(searches):.2f} ({count}){' WRONG' * wrong}")
        holds &= not wrong
    described = [name, noise, template_count, len(searches)]
    print("|", " | ".join(map(str, described + cells)), "|", flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    names = ", ".join(SEARCHES | STAGED_SEARCHES)
    add("cases", nargs="*", help=f"any of {names} (all but the staged ones)")
    add("--noise", action="append", choices=NOISES, help="may repeat (white)")
    add("--searches", type=int, default=2000, help="for each case and noise (2000)")
    add("--seconds", type=float, default=math.inf, help="for each, after which none is started")
    add("--samples", type=int, default=8192, help="in each series (8192)")
    add("--sample-us", type=float, default=250, help="(250)")
    add("--revision", type=int, default=2, help="of the precise method (2)")
    add("--jobs", type=int, default=os.cpu_count(), help="at once (all cores)")
    add("--backend", default="cpu")
    add("--seed", type=int, default=1)
    options = parser.parse_args()
    if not set(options.cases) <= set(SEARCHES | STAGED_SEARCHES):
        parser.error(f"the cases are {names}")
    print("Observed over promised false alarms, and their count\n")
    print("| Case | Noise | Templates | Searches |", *(f"{p} |" for p in PROBABILITIES))
    print("|---" * (4 + len(PROBABILITIES)) + "|")
    pairs = itertools.product(options.cases or SEARCHES, options.noise or ["white"])
    with tempfile.TemporaryDirectory(prefix="orbitcomb-noise-") as folder:
        verdicts = [measure(options, name, noise, Path(folder)) for name, noise in pairs]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
