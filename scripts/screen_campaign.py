#!/usr/bin/env python3
"""Searches random series with and without the screen in 16 bits, and compares the result files.

Exits with 1 if any two differ in more than their dates, if the screen was ever off by more than its
margin, or if it never ran. It needs numpy. ORBITCOMB_BIN names the programs' folder.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from injections.faults import log_uniform, spoil, write_dat
from injections.noises import photons

BIN = Path(os.environ.get("ORBITCOMB_BIN", Path(__file__).parents[1] / "build/bin")).resolve()
SAMPLE_US = 64
KINDS = (
    "noise",
    "faint pulsars",
    "bright pulsar",
    "interference",
    "not whitened",
    "faults",
    "photons",
)
COLUMNS = ("Searches", "Rows", "Templates", "Screened", "Confirmed", "Past the margin", "Differ")


def run(program: str, *arguments: object, folder: Path) -> str:
    command = [str(BIN / program), *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command}: {done.stderr}")
    return done.stderr


def signals(kind: str, sample_count: int, chance: np.random.Generator) -> list[str]:
    """Options of `orbitcomb-tool synth`. A sinusoid of `faint` has about the threshold's power."""
    faint, length_s = 8 / sample_count**0.5, sample_count * SAMPLE_US * 1e-6

    def pulsar(least: float, most: float) -> str:
        duty_cycle = log_uniform(chance, 0.01, 0.4)
        amplitude = faint * log_uniform(chance, least, most) / duty_cycle**0.5
        orbit = f"{length_s * chance.uniform(2.5, 10)},{chance.uniform(0, 1e-3) * length_s},1"
        return f"--pulsar={log_uniform(chance, 5, 400)},{amplitude},{orbit},{duty_cycle}"

    def tones() -> list[str]:
        count = chance.integers(1, 9)
        return [
            f"--tone={log_uniform(chance, 5, 5000)},{faint * log_uniform(chance, 0.8, 30)}"
            for _ in range(count)
        ]

    if kind in ("faint pulsars", "faults"):
        return [pulsar(0.6, 2) for _ in range(4)]
    if kind == "bright pulsar":
        return [pulsar(3, 100), pulsar(0.6, 2)]
    if kind == "interference":
        return [pulsar(0.6, 2), *tones()]
    if kind == "not whitened":
        slow = [f"--red-noise={chance.uniform(0, 2) ** 3}", f"--offset={chance.uniform(0, 3)}"]
        return [pulsar(0.6, 2), *slow, *tones()[1:2]]
    return []


def make_series(
    options: argparse.Namespace, kind: str, chance: np.random.Generator, series: Path
) -> None:
    """It also writes the bank beside the series."""
    recipe = f"--seed {chance.integers(2**31)} --samples {options.samples} --sample-us {SAMPLE_US}"
    recipe += f" --bank bank --templates {options.templates}"
    arguments = [*recipe.split(), *signals(kind, options.samples, chance)]
    run("orbitcomb-tool", "synth", "-o", series, *arguments, folder=series.parent)
    sample_s = SAMPLE_US * 1e-6
    if kind == "faults":
        write_dat(series, spoil(np.fromfile(series, "<f4"), sample_s, chance)[0], sample_s)
    elif kind == "photons":
        counts = photons(log_uniform(chance, 30, options.samples))
        write_dat(series, counts(options.samples, sample_s, chance), sample_s)


def without_date(result: Path) -> list[str]:
    return [line for line in result.read_text().splitlines() if "% Date:" not in line]


def compare(options: argparse.Namespace, last_start: float, number: int) -> Counter[str]:
    """The series of a bundle share their kind, their bank and the search's options."""
    if time.monotonic() > last_start:
        return Counter()
    kind, chance = KINDS[number % len(KINDS)], np.random.default_rng([options.seed, number])
    is_workunit = kind == "not whitened" or (
        kind not in ("faults", "photons") and chance.random() < 0.5
    )
    suffix = chance.choice([".bin4", ".binary"]) if is_workunit else ".dat"
    search = ["-t", "bank", "-f", 400, "-P", chance.choice(options.padding or [1, 2, 3])]
    search += ["-A", log_uniform(chance, 0.005, 0.3), "-B", min(1000, options.samples // 1024)]
    search += ["-W"] * (kind != "not whitened") + ["--backend", options.backend, "--nthreads", 1]
    search += ["--simd", options.simd] if options.simd else []
    members = range(options.bundle)
    with tempfile.TemporaryDirectory(prefix="orbitcomb-16-bit-") as name:
        folder = Path(name)
        for member in members:
            make_series(options, kind, chance, folder / f"{member}{suffix}")
            search += ["-i", f"{member}{suffix}"]
        outputs = [f"--output-file={member}.screened" for member in members]
        said = run("orbitcomb", *search, *outputs, "-z", folder=folder)
        outputs = [f"--output-file={member}.plain" for member in members]
        run("orbitcomb", *search, *outputs, "--no-16-bit", folder=folder)
        screened, plain = (
            [without_date(folder / f"{member}.{way}") for member in members]
            for way in ("screened", "plain")
        )
    differing = [member for member in members if screened[member] != plain[member]]
    if differing:
        print(f"in bundle {number}, the series {differing} differ", file=sys.stderr)
    counts = re.findall(r"(\d+) templates were screened in 16 bits, and (\d+)", said)
    values = [
        options.bundle,
        sum(line[:1].isdigit() for result in plain for line in result),
        options.bundle * options.templates,
        *(sum(int(pair[side]) for pair in counts) for side in (0, 1)),
        said.count("searching again in single precision"),
        len(differing),
    ]
    return Counter(dict(zip(COLUMNS, values, strict=True)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--searches", type=int, default=10000, help="(10000)")
    add("--bundle", type=int, default=1, help="series for each process, which a GPU needs (1)")
    add("--seconds", type=float, default=math.inf, help="after which no bundle is started")
    add("--samples", type=int, default=1 << 16, help="in each series (65536)")
    add("--templates", type=int, default=64, help="in each bank (64)")
    add("--padding", type=float, action="append", help="may repeat (1, 2 and 3)")
    add("--jobs", type=int, default=os.cpu_count(), help="at once (all cores)")
    add("--backend", default="cpu")
    add("--simd")
    add("--seed", type=int, default=1)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        work = partial(compare, options, time.monotonic() + options.seconds)
        searches = list(pool.map(work, range(math.ceil(options.searches / options.bundle))))
    totals = {
        kind: sum(searches[index :: len(KINDS)], Counter[str]()) for index, kind in enumerate(KINDS)
    }
    totals["all"] = whole = sum(searches, Counter[str]())
    print("| Data |", *(f"{column} |" for column in COLUMNS))
    print("|---" * (1 + len(COLUMNS)) + "|")
    for kind, total in totals.items():
        print(f"| {kind} |", *(f"{total[column]} |" for column in COLUMNS))
    return int(whole["Differ"] + whole["Past the margin"] > 0 or whole["Screened"] == 0)


if __name__ == "__main__":
    sys.exit(main())
