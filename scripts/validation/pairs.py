"""Judges one workunit's honest results, and tampered copies of one."""

import itertools
import math
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from .results import MOST_ROWS, Result, Row
from .workunits import BANK_LENGTH, Workunit

POWER_TOLERANCE = 2e-4


@dataclass(frozen=True)
class Outcome:
    label: str
    missed: bool = False
    power_difference: float = 0


@dataclass
class Trial:
    unit: Workunit
    chance: random.Random
    outcomes: list[Outcome] = field(default_factory=list)

    def expect(self, expected: str, label: str, *words: object) -> None:
        verdict = self.unit.space.verdict(*words)
        missed = not verdict.startswith(expected)
        if missed:
            print(f"miss: {label}: {' '.join(map(str, words))}: {verdict}", flush=True)
        difference = re.search(r"difference (\S+)", verdict)
        self.outcomes.append(Outcome(label, missed, float(difference[1]) if difference else 0))

    def judge_honest(self, backends: list[str]) -> None:
        unit = self.unit
        for first, second in itertools.combinations(backends, 2):
            compare = "compare", unit.result_name(first), unit.result_name(second)
            self.expect("valid", f"honest: {first} and {second}, compare", *compare, *unit.search)
            if (verdict := unit.space.verdict(*compare)).startswith("invalid"):
                print(f"tie: {verdict}", flush=True)
                self.outcomes.append(Outcome("tie: honest pair rejected without the inputs"))
        for backend in backends[1:]:
            audit = "audit", "--full", unit.result_name(backend), *unit.witness_option(backend)
            self.expect("valid", f"honest: {backend}, audit --full", *audit, *unit.search)

    def peaks_of(self, orbits: list[str], backend: str) -> list[Row]:
        space, bank, part = self.unit.space, f"{self.unit.name}.bank", f"part-{self.unit.name}"
        space.write_lines(bank, orbits)
        options = "-t", bank, "--no-of-templates", BANK_LENGTH, "--backend", backend
        space.run("orbitcomb", *self.unit.search, *options, "--nthreads", 1, "-o", part)
        return [row for _, row in Result.read(space.folder / part).peaks()]

    def is_true(self, claim: Row) -> bool:
        """Asks the search itself whether the claim's template gives that row."""
        return any(
            (row.frequency, row.harmonics) == (claim.frequency, claim.harmonics)
            and math.isclose(row.power, claim.power, rel_tol=POWER_TOLERANCE)
            for row in self.peaks_of([claim.orbit], "reference")
        )

    def tampered(self, rows: list[Row], foreign_rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
        if foreign_rows:
            yield "another workunit's rows", foreign_rows
        if not rows:
            return
        bank, first = self.unit.space.lines("bank"), rows[0]
        yield "strongest row dropped", rows[1:]
        if len(rows) > 1:
            yield "strongest row swapped", [*rows[1:], replace(rows[-1], frequency=first.frequency)]
        if len(rows) == MOST_ROWS:
            hidden = first.frequency, first.harmonics
            peaks = self.peaks_of(bank, "cpu")
            spares = [row for row in peaks if (row.frequency, row.harmonics) != hidden]
            yield "strongest row dropped, list refilled", spares
        yield "list shortened", rows[: self.chance.randrange(len(rows))]
        row = self.chance.choice(rows)
        others = [other for other in rows if other is not row]
        power = row.power * self.chance.choice((0.998, 1.002))
        yield "power off by 0.2%", [*others, replace(row, power=power)]
        moved = replace(row, orbit=self.chance.choice([line for line in bank if line != row.orbit]))
        if self.is_true(moved):
            self.outcomes.append(Outcome("tie: the forger drew a tied orbit, so no forgery"))
        else:
            yield "another orbit", [*others, moved]

    def judge_tampered(self, foreign_rows: list[Row]) -> None:
        unit, forged = self.unit, f"{self.unit.name}.forged"
        result = unit.result("cpu")
        result.write(unit.space.folder / forged)
        unchanged = "compare", forged, unit.result_name("cpu")
        self.expect("valid", "control: rewritten unchanged, compare", *unchanged)
        for kind, rows in self.tampered(result.rows, foreign_rows):
            Result(result.header, rows).write(unit.space.folder / forged)
            self.expect("valid", "control: tampered, check alone", "check", forged)
            label = f"tampered: {kind}"
            compare = "compare", *self.chance.sample([forged, unit.result_name("reference")], 2)
            self.expect("invalid", f"{label}, compare", *compare)
            if kind == "another orbit":
                self.expect("invalid", f"{label}, compare with inputs", *compare, *unit.search)
            self.expect(
                "invalid", f"{label}, audit --full", "audit", "--full", forged, *unit.search
            )


def judge(unit: Workunit, foreign_rows: list[Row], backends: list[str], seed: int) -> list[Outcome]:
    trial = Trial(unit, random.Random(f"{seed} {unit.name}"))
    trial.judge_honest(backends)
    trial.judge_tampered(foreign_rows)
    return trial.outcomes


def report(outcomes: list[Outcome]) -> bool:
    print(f"{'':62} {'cases':>6} {'misses':>6} largest power difference")
    for label in sorted({outcome.label for outcome in outcomes}):
        cases = [outcome for outcome in outcomes if outcome.label == label]
        largest = max(case.power_difference for case in cases)
        difference = f" {largest:.1e}" if label.startswith("honest") else ""
        print(f"{label:62} {len(cases):6} {sum(case.missed for case in cases):6}{difference}")
    return not any(outcome.missed for outcome in outcomes)
