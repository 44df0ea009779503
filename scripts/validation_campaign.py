#!/usr/bin/env python3
"""Measures the validator on generated workunits: honest pairs, tampered results, cheating hosts.

Exits with 1 if a target is missed. Needs orbitcomb, orbitcomb-tool and orbitcomb-validator.
"""

import argparse
import itertools
import math
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

KINDS = ("noise", "faint", "bright", "interference", "empty")
SHAPES = ((16384, 3), (32768, 1.5), (16875, 2), (32768, 1))  # samples and padding
BUNDLE_LENGTH, BANK_LENGTH, MOST_ROWS = 5, 12, 100
PRODUCTION_TEMPLATES, LEAST_CAUGHT_SHARE, MOST_RECOMPUTED_SHARE = 6662, 0.95, 0.01
PATIENCE_SECONDS = 600
POWER_TOLERANCE = 2e-4


@dataclass(frozen=True)
class Row:
    frequency: str
    orbit: str
    power: float
    harmonics: int

    @property
    def total(self) -> float:
        return self.power * math.sqrt(self.harmonics)

    @property
    def significance(self) -> float:
        # In the order of GSL's factors, which decides how a subnormal probability rounds.
        count, total = self.harmonics, self.total
        leading = math.exp(count * math.log(total) - total - math.lgamma(count + 1))
        series = sum(math.perm(count - 1, k) / total**k for k in range(count))
        probability = leading * (count / total) * series
        return max(0.0, -math.log10(probability)) if probability else 320


@dataclass
class Result:
    header: list[str]
    rows: list[Row]

    @staticmethod
    def read(path: Path) -> "Result":
        lines = path.read_text().splitlines()[:-1]
        table = [line.split() for line in lines if line and line[0] != "%"]
        rows = [Row(row[0], " ".join(row[1:4]), float(row[4]), int(row[6])) for row in table]
        return Result([line for line in lines if line.startswith("%")], rows)

    def write(self, path: Path) -> None:
        """As a careful forger would: ranked, and with significances that fit the powers."""
        best: dict[str, Row] = {}
        for row in sorted(self.rows, key=lambda row: (row.significance, row.power), reverse=True):
            best.setdefault(row.frequency, row)
        lines = [
            f"{row.frequency} {row.orbit} {row.power:g} {row.significance:g} {row.harmonics}"
            for row in best.values()
        ]
        path.write_text("\n".join([*self.header, "", *lines[:MOST_ROWS], "%DONE%\n"]))


@dataclass
class Tally:
    cases: int = 0
    misses: int = 0
    largest_difference: float = 0


class Campaign:
    def __init__(self, programs: Path, folder: Path, seed: int) -> None:
        self.programs, self.folder, self.chance = programs, folder, random.Random(seed)
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.foreign_rows: list[Row] = []

    def run(self, program: str, *words: object, most_exit_code: int = 0) -> str:
        command = [str(self.programs / program), *map(str, words)]
        done = subprocess.run(
            command,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        if not 0 <= done.returncode <= most_exit_code:
            sys.exit(f"error: {' '.join(command)}: {done.stdout}{done.stderr}")
        return done.stdout.strip()

    def verdict(self, *words: object) -> str:
        return self.run("orbitcomb-validator", *words, most_exit_code=1)

    def expect(self, expected: str, label: str, *words: object) -> None:
        verdict, tally = self.verdict(*words), self.tallies[label]
        tally.cases += 1
        if not verdict.startswith(expected):
            tally.misses += 1
            print(f"miss: {label}: {' '.join(map(str, words))}: {verdict}", flush=True)
        elif difference := re.search(r"difference (\S+)", verdict):
            tally.largest_difference = max(tally.largest_difference, float(difference[1]))

    def synthesise(self, name: str, samples: int, *recipe: object) -> None:
        seed = self.chance.randrange(1, 2**31)
        self.run(
            "orbitcomb-tool", "synth", "-o", name, "--seed", seed, "--samples", samples, *recipe
        )

    def lines(self, name: str) -> list[str]:
        return (self.folder / name).read_text().splitlines()

    def write_lines(self, name: str, lines: list[str]) -> None:
        (self.folder / name).write_text("".join(line + "\n" for line in lines))

    def signals(self, kind: str, samples: int) -> list[str]:
        uniform = self.chance.uniform
        if kind == "interference":
            tones = [f"--tone={hz},{uniform(0.1, 2)}" for hz in (50, 100, uniform(60, 400))]
            return [*tones, f"--red-noise={uniform(0, 2)}"]
        if kind in ("faint", "bright"):
            amplitude = uniform(20, 60) / math.sqrt(samples) if kind == "faint" else uniform(2, 10)
            orbit = ",".join(self.chance.choice(self.lines("bank")).split())
            return [f"--pulsar={uniform(60, 380)},{amplitude},{orbit},{uniform(0.03, 0.3)}"]
        return []

    def make_bundle(self, number: int, scale: int) -> tuple[list[str], list[object]]:
        """Returns the workunits and the options that they share."""
        kind, (samples, padding) = KINDS[number % len(KINDS)], SHAPES[number % len(SHAPES)]
        samples *= scale
        self.synthesise("unused.bin4", samples, "--bank", "bank", "--templates", BANK_LENGTH)
        suffixes = [self.chance.choice(("bin4", "binary")) for _ in range(BUNDLE_LENGTH)]
        names = [f"{kind}{number}-{member}.{suffix}" for member, suffix in enumerate(suffixes)]
        for name in names:
            self.synthesise(name, samples, *self.signals(kind, samples))
        false_alarm = 1e-6 if kind == "empty" else self.chance.choice((0.3, 0.999, 1))
        options = ["-t", "bank", "-f", 400, "-B", 100, "-P", padding, "-A", false_alarm]
        self.write_lines("zap", ["49 51"])
        whiten = kind == "empty" or self.chance.random() < 0.75
        return names, [*options, *(["-W", "-l", "zap"] if whiten else [])]

    def tampered(self, rows: list[Row], search: list[object]) -> Iterator[tuple[str, list[Row]]]:
        if self.foreign_rows:
            yield "another workunit's rows", self.foreign_rows
        if not rows:
            return
        yield "strongest row dropped", rows[1:]
        if len(rows) > 1:
            yield (
                "strongest row swapped",
                [*rows[1:], replace(rows[-1], frequency=rows[0].frequency)],
            )
        yield "list shortened", rows[: self.chance.randrange(len(rows))]
        row = self.chance.choice(rows)
        others = [other for other in rows if other is not row]
        power = row.power * self.chance.choice((0.998, 1.002))
        yield "power off by 0.2%", [*others, replace(row, power=power)]
        orbit = self.chance.choice([line for line in self.lines("bank") if line != row.orbit])
        moved = replace(row, orbit=orbit)
        if self.is_true(moved, search):
            self.tallies["tie: the forger drew a tied orbit, so no forgery"].cases += 1
        else:
            yield "another orbit", [*others, moved]

    def is_true(self, claim: Row, search: list[object]) -> bool:
        """Asks the search itself whether the claim's template gives that row."""
        self.write_lines("one.bank", [claim.orbit])
        alone = ["-t", "one.bank", "--no-of-templates", 1, "-o", "one", "--backend", "reference"]
        self.run("orbitcomb", *search, *alone)
        return any(
            (row.frequency, row.harmonics) == (claim.frequency, claim.harmonics)
            and math.isclose(row.power, claim.power, rel_tol=POWER_TOLERANCE)
            for row in self.peaks_of("one", "one.bank")
        )

    def judge_tampering(self, name: str, options: list[object]) -> None:
        honest = f"{name}.reference"
        result = Result.read(self.folder / f"{name}.cpu")
        search = ["-i", name, *options]
        result.write(self.folder / "forged")
        self.expect(
            "valid", "control: rewritten unchanged, compare", "compare", "forged", f"{name}.cpu"
        )
        for label, rows in self.tampered(result.rows, search):
            Result(result.header, rows).write(self.folder / "forged")
            self.expect("valid", "control: tampered, check alone", "check", "forged")
            pair = self.chance.sample(["forged", honest], 2)
            self.expect("invalid", f"tampered: {label}, compare", "compare", *pair)
            if label == "another orbit":
                self.expect(
                    "invalid", f"tampered: {label}, compare with inputs", "compare", *pair, *search
                )
            audit = ["audit", "--full", "forged", *search]
            self.expect("invalid", f"tampered: {label}, audit --full", *audit)
        self.foreign_rows = result.rows or self.foreign_rows

    def judge_bundle(self, names: list[str], options: list[object], backends: list[str]) -> None:
        def inputs(name: str, backend: str) -> list[str]:
            return ["-i", name, "--witness-file", f"{name}.{backend}.witness"]

        for backend in backends:
            files = [
                w for name in names for w in (*inputs(name, backend), "-o", f"{name}.{backend}")
            ]
            self.run("orbitcomb", "--backend", backend, "--nthreads", 1, *files, *options)
        for name in names:
            for first, second in itertools.combinations(backends, 2):
                pair = f"{name}.{first}", f"{name}.{second}"
                compare = ["compare", *pair, "-i", name, *options]
                self.expect("valid", f"honest: {first} and {second}, compare", *compare)
                if self.verdict("compare", *pair).startswith("invalid"):
                    self.tallies["tie: honest pair rejected without the inputs"].cases += 1
            for backend in backends[1:]:
                audit = ["audit", "--full", f"{name}.{backend}", *inputs(name, backend), *options]
                self.expect("valid", f"honest: {backend}, audit --full", *audit)
            self.judge_tampering(name, options)

    def peaks_of(self, part: str, bank: str) -> list[Row]:
        fields = [line.split() for line in self.lines(part) if line.startswith("% P")]
        padded_s = float(fields[0][-1])
        orbits = self.lines(bank)
        return [
            Row(
                f"{int(fundamental) * (1 / padded_s):.12f}",
                orbits[int(template)],
                float(total) / math.sqrt(int(harmonics)),
                int(harmonics),
            )
            for harmonics, fundamental, total, template in (peak[2:6] for peak in fields[1:])
        ]

    def forge(self, search: list[object], skips_only_sums: bool) -> None:
        """Skips a random tenth of the bank, and borrows the witnesses of searched templates."""
        bank = self.lines("bank")
        skipped = set(self.chance.sample(bank, len(bank) // 10))
        kept = [orbit for orbit in bank if orbit not in skipped]
        self.write_lines("kept.bank", kept)
        self.run("orbitcomb", *search, "-t", "kept.bank", "-o", "forged", "--witness-file", "kept")
        result = Result.read(self.folder / "forged")
        witnesses = dict(zip(kept, self.lines("kept")[3:-1], strict=True))
        by_sum = sorted(witnesses.values(), key=lambda line: float(line.split()[0]))
        witnesses |= {orbit: self.chance.choice(by_sum) for orbit in bank if orbit in skipped}
        if skips_only_sums:
            self.write_lines("skipped.bank", sorted(skipped))
            part = ["-t", "skipped.bank", "--no-of-templates", len(skipped), "-o", "part"]
            self.run("orbitcomb", *search, *part)
            rows = [row for row in self.peaks_of("part", "skipped.bank") if row.harmonics == 1]
            result.rows += rows
            witnesses |= {row.orbit: by_sum[-1] for row in rows}  # each must exceed its rows
        result.write(self.folder / "forged")
        header = self.lines("honest.witness")[:3]
        self.write_lines("forged.witness", [*header, *map(witnesses.__getitem__, bank), "%DONE%"])

    def judge_cheating(self, trials: int) -> bool:
        self.synthesise("long.bin4", 16384, "--bank", "bank", "--templates", PRODUCTION_TEMPLATES)
        search: list[object] = ["-i", "long.bin4", "-f", 400, "-B", 100, "-A", 0.08, "-P", 3, "-W"]
        search += ["--backend", "cpu", "--nthreads", 1]
        self.run(
            "orbitcomb", *search, "-t", "bank", "-o", "honest", "--witness-file", "honest.witness"
        )

        def audit(name: str, *words: object) -> str:
            files = [name, "-t", "bank", "--witness-file", f"{name}.witness"]
            return self.verdict("audit", *files, *search, *words)

        verdicts = [audit("honest") for _ in range(math.ceil(trials / 10))]
        counts = [int(verdict.split()[1]) for verdict in verdicts if verdict.startswith("valid")]
        print(
            f"honest host: {len(counts)} of {len(verdicts)} audits passed; last was {verdicts[-1]}"
        )
        met = len(counts) == len(verdicts)
        met &= max(counts, default=0) <= MOST_RECOMPUTED_SHARE * PRODUCTION_TEMPLATES
        for label, skips_only_sums in (("the bank", False), ("the harmonic sums", True)):
            self.forge(search, skips_only_sums)
            # A forgery that fails without the random sample would say nothing about that sample.
            if not any(audit("forged", "--sample", 1).startswith("valid") for _ in range(20)):
                sys.exit(f"error: the forgery is too crude: {audit('forged', '--sample', 1)}")
            caught = sum(audit("forged").startswith("invalid") for _ in range(trials))
            print(f"host that skips a tenth of {label}: caught in {caught} of {trials} audits")
            met &= caught >= LEAST_CAUGHT_SHARE * trials
        return met

    def report(self) -> bool:
        print(f"{'':50} {'cases':>6} {'misses':>6} largest power difference")
        for label, tally in sorted(self.tallies.items()):
            difference = f" {tally.largest_difference:.1e}" if label.startswith("honest") else ""
            print(f"{label:50} {tally.cases:6} {tally.misses:6}{difference}")
        return not any(tally.misses for tally in self.tallies.values())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    programs = Path(__file__).resolve().parents[1] / "build/bin"
    parser.add_argument("--bin", type=Path, default=programs, help="the programs' folder")
    parser.add_argument("--workunits", type=int, default=300, help="rounded up to fives (300)")
    parser.add_argument(
        "--gpu",
        choices=("opencl", "cuda"),
        action="append",
        default=[],
        help="also on this back end; may repeat",
    )
    parser.add_argument("--scale", type=int, default=1, help="multiplies the workunits' length (1)")
    parser.add_argument(
        "--trials", type=int, default=300, help="audits of each cheating host (300)"
    )
    parser.add_argument("--seed", type=int, default=1, help="for all but the audits' samples (1)")
    return parser.parse_args()


def present_backends(campaign: Campaign, gpus: list[str]) -> list[str]:
    devices = campaign.run("orbitcomb", "--list-devices").splitlines()
    backends = ["reference", "cpu"]
    for gpu in gpus:
        if any(line.startswith(gpu) and "unavailable:" not in line for line in devices):
            backends.append(gpu)
        else:
            print(f"Skipped: the {gpu} back end has no device")
    return backends


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="orbitcomb-campaign-") as folder:
        campaign = Campaign(arguments.bin.resolve(), Path(folder), arguments.seed)
        backends = present_backends(campaign, arguments.gpu)
        for number in range(math.ceil(arguments.workunits / BUNDLE_LENGTH)):
            campaign.judge_bundle(*campaign.make_bundle(number, arguments.scale), backends)
        met = campaign.report()
        if arguments.trials > 0:
            met &= campaign.judge_cheating(arguments.trials)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
