#!/usr/bin/env python3
"""Compares --staged with the exhaustive search, on pulsars near the threshold.

The folder keeps the series and the exhaustive search's tables, so a second run repeats only the
searches in stages. It needs numpy, and matplotlib for a plot. ORBITCOMB_BIN names the programs'
folder.
"""

import argparse
import csv
import json
import math
import os
import shlex
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from injections.crowds import BAND_EDGES_HZ, DUTY_CYCLES, Binaries, Injection, make_crowd
from injections.orbits import nearest_templates
from injections.searches import children_cpu_s
from injections.series import MADE_SAMPLE_US, Reals, Series, make_noise, read_workunit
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
    add("--per-band", type=int, default=2, help="pulsars in each series (2)")
    add("--significances", type=float, nargs=2, default=(11, 19), help="of the ideal sums (11 19)")
    add("--samples", type=int, default=1 << 22, help="of generated noise (2^22)")
    add("--sample-us", type=float, default=MADE_SAMPLE_US, help="of that noise (64)")
    add("--workunit", type=Path, help="real noise in place of that")
    add("--f-max", type=float, default=400)
    add("--pb-min", type=float, default=660, help="in seconds")
    add("--pb-max", type=float, default=2700, help="in seconds")
    add("--mc-max", type=float, default=1.6)
    add("--sin-i-max", type=float, default=0.5)
    add("--near", type=int, help="the exhaustive side takes only so many templates for a pulsar")
    add(
        "--drawn-pb",
        type=float,
        nargs=2,
        help="with --near, pulsars and bank keep to these periods",
    )
    add("--losses", type=float, nargs="*", default=[0.05], help="values of --staged-loss")
    add("--options", default="--revision 2 --backend cpu --nthreads 1", help="for both searches")
    add("--jobs", type=int, default=1, help="searches with those options at a time (1)")
    add("--plot", type=Path, help="draws share against cost, as a PNG file")
    order = parser.parse_args()
    if order.drawn_pb and not order.near:
        parser.error("--drawn-pb needs --near, since its bank has fewer trials than the search")
    if order.plot and order.near:
        parser.error("--plot needs the time of the whole exhaustive search; drop --near")
    return order


def binaries_of(order: argparse.Namespace) -> Binaries:
    return Binaries(order.f_max, order.pb_min, order.pb_max, order.mc_max, order.sin_i_max)


def drawn_binaries_of(order: argparse.Namespace) -> Binaries:
    """A bank that is too large to make can still be made for a narrow range of its periods."""
    least_s, most_s = order.drawn_pb or (order.pb_min, order.pb_max)
    return replace(binaries_of(order), least_period_s=least_s, most_period_s=most_s)


def noise_of(order: argparse.Namespace, chance: np.random.Generator) -> Series:
    return (
        read_workunit(order.workunit)
        if order.workunit
        else make_noise(order.samples, chance, order.sample_us)
    )


def make_series(order: argparse.Namespace, seed: int) -> None:
    truth = order.folder / f"{seed}.json"
    if truth.exists():
        return
    chance = np.random.default_rng(seed)
    noise = noise_of(order, chance)
    binaries = drawn_binaries_of(order)
    signal, pulsars = make_crowd(noise, binaries, order.per_band, order.significances, chance)
    noise.write(order.folder / f"{seed}.binary", signal, chance)
    span_s = noise.live_span_s[1] - noise.live_span_s[0]
    truth.write_text(json.dumps({"span_s": span_s, "pulsars": list(map(asdict, pulsars))}))


def truth_of(order: argparse.Namespace, seed: int) -> tuple[float, list[Injection]]:
    truth = json.loads((order.folder / f"{seed}.json").read_text())
    return truth["span_s"], [Injection(**pulsar) for pulsar in truth["pulsars"]]


def read_columns(table: Path, *names: str) -> list[Reals]:
    rows = list(csv.DictReader(table.read_text().splitlines()))
    return [np.array([float(row[name]) for row in rows]) for name in names]


def read_scores(
    order: argparse.Namespace, seed: int, kind: str, column: str = "significance_after_trials"
) -> list[float]:
    table = order.folder / f"{seed}.{kind}.csv"
    rows_hz, scores = read_columns(table, "observed_frequency_hz", column)
    span_s, pulsars = truth_of(order, seed)
    return [
        scores[abs(rows_hz - pulsar.observed_hz) * span_s < MATCH_CYCLES].max(initial=-1)
        for pulsar in pulsars
    ]


def search_bundle(
    order: argparse.Namespace, kind: str, options: list[object], seeds: list[int]
) -> None:
    """Stores each series' outcome. A bundle makes its bank and starts its GPU only once."""
    files = " ".join(f"-i {n}.binary -o {n}.{kind}.cand --table {n}.{kind}.csv" for n in seeds)
    start_s = children_cpu_s()
    Workspace(BIN, order.folder).run(
        "orbitcomb", *files.split(), "--method", "precise", *shlex.split(order.options), *options
    )
    cpu_s = (children_cpu_s() - start_s) / len(seeds)
    for seed in seeds:
        outcome = Outcome(cpu_s, read_scores(order, seed, kind))
        (order.folder / f"{seed}.{kind}.json").write_text(json.dumps(asdict(outcome)))


def search(
    order: argparse.Namespace, kind: str, options: list[object], count: int
) -> list[Outcome]:
    paths = [order.folder / f"{seed}.{kind}.json" for seed in range(count)]
    seeds = [seed for seed, path in enumerate(paths) if kind == "staged" or not path.exists()]
    bundles = [seeds[job :: order.jobs] for job in range(min(order.jobs, len(seeds)))]
    with ProcessPoolExecutor(order.jobs) as pool:
        list(pool.map(partial(search_bundle, order, kind, options), bundles))
    return [Outcome(**json.loads(path.read_text())) for path in paths]


def search_near(order: argparse.Namespace, seed: int) -> Outcome:
    """The trials of the whole bank are those that the series' search in stages has counted."""
    span_s, pulsars = truth_of(order, seed)
    if not (order.folder / f"{seed}.near.json").exists():
        bank = np.loadtxt(order.folder / "exhaustive.bank")
        orbits = np.array([pulsar.orbit for pulsar in pulsars])
        near = nearest_templates(orbits, bank, (0, span_s), order.near)
        np.savetxt(order.folder / f"{seed}.bank", near, "%.12f")
        options = ["--f-max", order.f_max, "-t", f"{seed}.bank", "--nthreads", 1]
        search_bundle(order, "near", options, [seed])
    names = "observed_frequency_hz", "significance", "significance_after_trials"
    rows = np.array(read_columns(order.folder / f"{seed}.staged.csv", *names))
    rows_hz, before, after = rows[:, rows[2] >= FOUND]
    rising = np.argsort(rows_hz)
    trials = np.interp([p.observed_hz for p in pulsars], rows_hz[rising], (before - after)[rising])
    return Outcome(math.nan, list(read_scores(order, seed, "near", "significance") - trials))


def search_exhaustively(order: argparse.Namespace) -> list[Outcome]:
    if not order.near:
        options = ["--f-max", order.f_max, "-t", "exhaustive.bank"]
        return search(order, "exhaustive", options, order.series)
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(search_near, order), range(order.series)))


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
    from matplotlib.figure import Figure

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
    axes.legend(frameon=False, loc="center right", bbox_to_anchor=(1, 0.62))
    figure.savefig(path, dpi=100)


def main() -> None:
    order = parse_arguments()
    order.folder.mkdir(parents=True, exist_ok=True)
    if not (order.folder / "exhaustive.bank").exists():
        length = "--tobs", noise_of(order, np.random.default_rng(0)).live_span_s[1]
        Workspace(BIN, order.folder).run(
            "orbitcomb-tool",
            "bank",
            *drawn_binaries_of(order).options,
            *length,
            "-o",
            "exhaustive.bank",
        )
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(make_series, order), range(order.series)))
    pulsars = [pulsar for seed in range(order.series) for pulsar in truth_of(order, seed)[1]]
    staged = [*binaries_of(order).options, "--staged", "--staged-loss"]
    searches = [search(order, "staged", [*staged, loss], order.series) for loss in order.losses]
    searches.insert(0, search_exhaustively(order))
    cpu_s = [sum(outcome.cpu_s for outcome in outcomes) / order.series for outcomes in searches]
    scores = [np.concatenate([outcome.after_trials for outcome in found]) for found in searches]
    names = ["exhaustive"] + [f"--staged-loss {loss:g}" for loss in order.losses]
    for index, name in enumerate(names):
        if not math.isnan(cpu_s[index]):
            print(f"{name}: {cpu_s[index]:.2f} s of CPU time for a series")
        if index > 0:
            print_shares(pulsars, scores[0], scores[index])
    if order.plot:
        points = np.array([shares(scores[0], staged) for staged in scores[1:]])
        plot(order.losses, [100 * staged / cpu_s[0] for staged in cpu_s[1:]], points, order.plot)


if __name__ == "__main__":
    main()
