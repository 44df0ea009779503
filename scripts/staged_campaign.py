#!/usr/bin/env python3
"""Compares --staged with the exhaustive search, on pulsars near the threshold.

The folder keeps the series and the exhaustive search's tables, so a second run repeats only the
searches in stages. It needs numpy and matplotlib. ORBITCOMB_BIN names the programs'
folder.
"""

import argparse
import csv
import json
import os
import shlex
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
from injections.crowds import BAND_EDGES_HZ, DUTY_CYCLES, Binaries, Injection, make_crowd
from injections.searches import children_cpu_s
from injections.series import Reals, Series, make_noise, read_workunit
from matplotlib.figure import Figure
from validation.workspace import Workspace

BIN = Path(os.environ.get("ORBITCOMB_BIN", Path(__file__).parents[1] / "build/bin")).resolve()
FOUND, FAINT_BELOW = 2, 4  # significances after trials
MATCH_CYCLES = 2  # over the live samples


@dataclass(frozen=True)
class Outcome:
    cpu_s: float
    after_trials: list[float]  # of each pulsar's best row, or -1 if it has none


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path)
    add("--series", type=int, default=8, help="how many to search (8)")
    add("--per-band", type=int, default=8, help="pulsars in each series (8)")
    add("--significances", type=float, nargs=2, default=(11, 19), help="of the ideal sums (11 19)")
    add("--samples", type=int, default=1 << 22, help="of generated noise (2^22)")
    add("--workunit", type=Path, help="real noise in place of that")
    add("--f-max", type=float, default=400)
    add("--pb-min", type=float, default=660, help="in seconds")
    add("--pb-max", type=float, default=2700, help="in seconds")
    add("--mc-max", type=float, default=1.6)
    add("--sin-i-max", type=float, default=0.5)
    add("--losses", type=float, nargs="+", default=[0.05], help="values of --staged-loss")
    add("--options", default="--revision 2 --backend cpu --nthreads 1", help="for both searches")
    add("--jobs", type=int, default=1, help="series at a time (1)")
    add("--plot", type=Path, help="draws share against cost, as a PNG file")
    return parser.parse_args()


def binaries_of(order: argparse.Namespace) -> Binaries:
    return Binaries(order.f_max, order.pb_min, order.pb_max, order.mc_max, order.sin_i_max)


def noise_of(order: argparse.Namespace, chance: np.random.Generator) -> Series:
    return read_workunit(order.workunit) if order.workunit else make_noise(order.samples, chance)


def search(order: argparse.Namespace, name: str, options: list[object]) -> Outcome:
    table, start_s = order.folder / f"{name}.csv", children_cpu_s()
    files = "-i", f"{name}.binary", "-o", f"{name}.cand", "--table", table.name
    Workspace(BIN, order.folder).run(
        "orbitcomb", *files, "--method", "precise", *shlex.split(order.options), *options
    )
    cpu_s = children_cpu_s() - start_s
    rows = list(csv.DictReader(table.read_text().splitlines()))
    rows_hz = np.array([float(row["observed_frequency_hz"]) for row in rows])
    scores = np.array([float(row["significance_after_trials"]) for row in rows])
    truth = json.loads((order.folder / f"{name}.json").read_text())
    after_trials = [
        scores[abs(rows_hz - pulsar["observed_hz"]) * truth["span_s"] < MATCH_CYCLES].max(
            initial=-1
        )
        for pulsar in truth["pulsars"]
    ]
    return Outcome(cpu_s, after_trials)


def run_series(order: argparse.Namespace, seed: int) -> tuple[list[Injection], list[Outcome]]:
    """The first outcome is the exhaustive search's, and the others are those of the losses."""
    name, binaries = str(seed), binaries_of(order)
    truth, stored = order.folder / f"{name}.json", order.folder / f"{name}.exhaustive.json"
    if not stored.exists():
        chance = np.random.default_rng(seed)
        noise = noise_of(order, chance)
        signal, pulsars = make_crowd(noise, binaries, order.per_band, order.significances, chance)
        noise.write(order.folder / f"{name}.binary", signal, chance)
        span_s = noise.live_span_s[1] - noise.live_span_s[0]
        truth.write_text(json.dumps({"span_s": span_s, "pulsars": list(map(asdict, pulsars))}))
        exhaustive = search(order, name, ["--f-max", order.f_max, "-t", "exhaustive.bank"])
        stored.write_text(json.dumps(asdict(exhaustive)))
    outcomes = [Outcome(**json.loads(stored.read_text()))] + [
        search(order, name, [*binaries.options, "--staged", "--staged-loss", loss])
        for loss in order.losses
    ]
    return [Injection(**pulsar) for pulsar in json.loads(truth.read_text())["pulsars"]], outcomes


def shares(exhaustive: Reals, staged: Reals) -> tuple[float, float, float]:
    """Over the count that the exhaustive search finds: how many of those the staged one lists, how
    many of them it finds too, and how many it finds in all."""
    wanted = exhaustive >= FOUND
    count = max(1, wanted.sum())
    listed, found = (staged[wanted] >= 0).sum(), (staged[wanted] >= FOUND).sum()
    return 100 * listed / count, 100 * found / count, 100 * (staged >= FOUND).sum() / count


def print_shares(pulsars: list[Injection], exhaustive: Reals, staged: Reals) -> None:
    groups = {
        f"{BAND_EDGES_HZ[band]} to {BAND_EDGES_HZ[band + 1]} Hz, {pulse}": np.array(
            [(pulsar.band, pulsar.pulse) == (band, pulse) for pulsar in pulsars]
        )
        for band in sorted({pulsar.band for pulsar in pulsars})
        for pulse in DUTY_CYCLES
    }
    groups["all"] = np.full(len(pulsars), True)
    print(f"{'':24} injected exhaustive  listed   found  in all")
    for name, chosen in groups.items():
        cells = "".join(f"{share:7.1f}%" for share in shares(exhaustive[chosen], staged[chosen]))
        print(f"{name:24} {chosen.sum():8} {(exhaustive[chosen] >= FOUND).sum():10}{cells}")
    faint = (exhaustive >= FOUND) & (exhaustive < FAINT_BELOW)
    listed, found, _ = shares(exhaustive[faint], staged[faint])
    print(f"{f'from {FOUND} to {FAINT_BELOW} after trials':33} {faint.sum():10}", end="")
    print(f"{listed:7.1f}%{found:7.1f}%")


def plot(losses: list[float], costs: list[float], points: Reals, path: Path) -> None:
    figure = Figure((6, 3.4), layout="constrained")
    axes = figure.add_subplot()
    labels = "of those, listed", "of those, found", "found in all"
    for label, style, values in zip(labels, ("o-", "s--", "^:"), points.T, strict=True):
        axes.plot(costs, values, style, label=label, markersize=4)
    for loss, cost, point in zip(losses, costs, points, strict=True):
        axes.annotate(f"{loss:g}", (cost, point[2]), (-4, 6), textcoords="offset points")
    axes.set_xlabel("CPU time, % of the exhaustive search's (labels: --staged-loss)")
    axes.set_ylabel("% of the pulsars that\nthe exhaustive search finds")
    axes.grid(color="0.9")
    axes.margins(0.08, 0.12)
    axes.legend(frameon=False, loc="center right", bbox_to_anchor=(1, 0.35))
    figure.savefig(path, dpi=100)


def main() -> None:
    order = parse_arguments()
    order.folder.mkdir(parents=True, exist_ok=True)
    if not (order.folder / "exhaustive.bank").exists():
        noise = noise_of(order, np.random.default_rng(0))
        length = "--tobs", len(noise.steps) * noise.sample_s
        Workspace(BIN, order.folder).run(
            "orbitcomb-tool", "bank", *binaries_of(order).options, *length, "-o", "exhaustive.bank"
        )
    with ProcessPoolExecutor(order.jobs) as pool:
        results = list(pool.map(partial(run_series, order), range(order.series)))
    pulsars = [pulsar for crowd, _ in results for pulsar in crowd]
    searches = [list(outcomes) for outcomes in zip(*(found for _, found in results), strict=True)]
    cpu_s = [sum(outcome.cpu_s for outcome in outcomes) / order.series for outcomes in searches]
    scores = [np.concatenate([outcome.after_trials for outcome in found]) for found in searches]
    names = ["exhaustive"] + [f"--staged-loss {loss:g}" for loss in order.losses]
    for index, name in enumerate(names):
        print(f"{name}: {cpu_s[index]:.2f} s of CPU time for a series")
        if index > 0:
            print_shares(pulsars, scores[0], scores[index])
    if order.plot:
        points = np.array([shares(scores[0], staged) for staged in scores[1:]])
        plot(order.losses, [100 * staged / cpu_s[0] for staged in cpu_s[1:]], points, order.plot)


if __name__ == "__main__":
    main()
