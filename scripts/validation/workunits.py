"""Generates workunits of several kinds, and searches them honestly on each back end."""

import math
import random
from dataclasses import dataclass

from .results import Result
from .workspace import Workspace

KINDS = ("noise", "faint", "bright", "interference", "empty")
PRECISE_KINDS = (*KINDS, "blinding", "slow")
SHAPES = ((16384, 3), (32768, 1.5), (16875, 2), (32768, 1))  # samples and padding
BUNDLE_LENGTH, BANK_LENGTH, SEED_END = 5, 12, 2**31


@dataclass(frozen=True)
class Workunit:
    space: Workspace
    name: str
    options: list[object]

    @property
    def is_precise(self) -> bool:
        return "precise" in self.options

    @property
    def search(self) -> list[object]:
        return ["-i", self.name, *self.options]

    def result_name(self, backend: str) -> str:
        return f"{self.name}.{backend}"

    def witness_option(self, backend: str) -> list[str]:
        return ["--witness-file", f"{self.name}.{backend}.witness"]

    def result(self, backend: str) -> Result:
        return Result.read(self.space.folder / self.result_name(backend))


def signals(kind: str, samples: int, bank: list[str], chance: random.Random) -> list[str]:
    uniform = chance.uniform
    if kind == "interference":
        tones = [f"--tone={hz},{uniform(0.1, 2)}" for hz in (50, 100, uniform(60, 400))]
        return [*tones, f"--red-noise={uniform(0, 2)}"]
    if kind in ("noise", "empty"):
        return []
    amplitude = {
        "faint": uniform(20, 60) / math.sqrt(samples),
        "bright": uniform(2, 10),
        "blinding": uniform(30, 300),
        "slow": uniform(0.3, 30),
    }[kind]
    hz = uniform(3, 12) if kind == "slow" else uniform(60, 380)
    orbit = chance.choice(bank).split()
    fields = hz, amplitude, *orbit[:3], uniform(0.03, 0.3), *orbit[3:]
    return ["--pulsar=" + ",".join(map(str, fields))]


def add_break(space: Workspace, name: str, samples: int, chance: random.Random) -> None:
    """Marks a stretch of a .dat file as padding."""
    start = chance.randrange(samples // 4, samples // 2)
    pairs = (0, start), (start + chance.randrange(100, samples // 8), samples - 1)
    info = name.removesuffix("dat") + "inf"
    lines = space.lines(info)
    place = next(n for n, line in enumerate(lines) if "Any breaks" in line)
    lines[place : place + 1] = [
        lines[place].split("=")[0] + "=  1",
        *(
            f" On/Off bin pair #{n:3}".ljust(40) + f"=  {a}, {b}"
            for n, (a, b) in enumerate(pairs, 1)
        ),
    ]
    space.write_lines(info, lines)


def make_bank(space: Workspace, samples: int, is_eccentric: bool, chance: random.Random) -> None:
    recipe = "--bank", "bank", "--templates", BANK_LENGTH
    space.synthesise("unused.bin4", samples, chance.randrange(1, SEED_END), *recipe)
    if is_eccentric:
        shapes = [
            f"{chance.uniform(0, 0.9):.6f} {chance.uniform(0, 6):.6f}" for _ in range(BANK_LENGTH)
        ]
        space.write_lines(
            "bank", [" ".join(pair) for pair in zip(space.lines("bank"), shapes, strict=True)]
        )


def make_bundle(
    parent: Workspace, number: int, scale: int, seed: int, method: str
) -> list[Workunit]:
    """Workunits of one kind that share a bank and options."""
    space, chance = parent.within(f"bundle{number}"), random.Random(f"{seed} {number}")
    is_precise = method == "precise"
    kinds = PRECISE_KINDS if is_precise else KINDS
    kind, (samples, padding) = kinds[number % len(kinds)], SHAPES[number % len(SHAPES)]
    samples *= scale
    make_bank(space, samples, is_precise and number % 3 == 1, chance)
    formats = ("bin4", "binary", "dat") if is_precise else ("bin4", "binary")
    suffixes = [chance.choice(formats) for _ in range(BUNDLE_LENGTH)]
    if kind == "blinding":  # a workunit's samples would be clipped
        suffixes = ["dat"] * BUNDLE_LENGTH
    names = [f"{kind}{number}-{member}.{suffix}" for member, suffix in enumerate(suffixes)]
    for name in names:
        recipe = signals(kind, samples, space.lines("bank"), chance)
        space.synthesise(name, samples, chance.randrange(1, SEED_END), *recipe)
        if name.endswith(".dat") and chance.random() < 0.5:
            add_break(space, name, samples, chance)
    false_alarm = 1e-6 if kind == "empty" else chance.choice((0.3, 0.999, 1))
    options = ["-t", "bank", "-f", 400, "-B", 100, "-P", padding, "-A", false_alarm]
    options += ["--method", method]
    if kind == "empty" or chance.random() < 0.75:
        space.write_lines("zap", ["49 51"])
        options += ["-W", "-l", "zap"]
    return [Workunit(space, name, options) for name in names]


def search_bundle(bundle: list[Workunit], backend: str) -> None:
    files = [
        word
        for unit in bundle
        for word in (
            "-i",
            unit.name,
            "-o",
            unit.result_name(backend),
            *unit.witness_option(backend),
        )
    ]
    first = bundle[0]
    first.space.run("orbitcomb", "--backend", backend, "--nthreads", 1, *files, *first.options)
