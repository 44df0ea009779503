"""Generates workunits of five kinds, and searches them honestly on each back end."""

import math
import random
from dataclasses import dataclass

from .results import Result
from .workspace import Workspace

KINDS = ("noise", "faint", "bright", "interference", "empty")
SHAPES = ((16384, 3), (32768, 1.5), (16875, 2), (32768, 1))  # samples and padding
BUNDLE_LENGTH, BANK_LENGTH, SEED_END = 5, 12, 2**31


@dataclass(frozen=True)
class Workunit:
    space: Workspace
    name: str
    options: list[object]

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
    if kind in ("faint", "bright"):
        amplitude = uniform(20, 60) / math.sqrt(samples) if kind == "faint" else uniform(2, 10)
        orbit = ",".join(chance.choice(bank).split())
        return [f"--pulsar={uniform(60, 380)},{amplitude},{orbit},{uniform(0.03, 0.3)}"]
    return []


def make_bundle(parent: Workspace, number: int, scale: int, seed: int) -> list[Workunit]:
    """Workunits of one kind that share a bank and options."""
    space, chance = parent.within(f"bundle{number}"), random.Random(f"{seed} {number}")
    kind, (samples, padding) = KINDS[number % len(KINDS)], SHAPES[number % len(SHAPES)]
    samples *= scale
    bank_recipe = "--bank", "bank", "--templates", BANK_LENGTH
    space.synthesise("unused.bin4", samples, chance.randrange(1, SEED_END), *bank_recipe)
    suffixes = [chance.choice(("bin4", "binary")) for _ in range(BUNDLE_LENGTH)]
    names = [f"{kind}{number}-{member}.{suffix}" for member, suffix in enumerate(suffixes)]
    for name in names:
        recipe = signals(kind, samples, space.lines("bank"), chance)
        space.synthesise(name, samples, chance.randrange(1, SEED_END), *recipe)
    false_alarm = 1e-6 if kind == "empty" else chance.choice((0.3, 0.999, 1))
    options = ["-t", "bank", "-f", 400, "-B", 100, "-P", padding, "-A", false_alarm]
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
