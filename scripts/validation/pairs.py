"""Judges one workunit's honest results, and tampered copies of one."""

import itertools
import math
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from .results import MOST_ROWS, POWER_TOLERANCE, Result, Row
from .tables import print_table
from .workunits import BANK_LENGTH, Workunit

PART_SHARE = 0.3


@dataclass(frozen=True)
class Outcome:
    label: str
    missed: bool = False
    power_difference: float = 0
    has_ties: bool = False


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
        has_ties = bool(re.search(r"[1-9]\d* (of them with tied|excused)", verdict))
        power_difference = float(difference[1]) if difference else 0
        self.outcomes.append(Outcome(label, missed, power_difference, has_ties))

    def judge_honest(self, backends: list[str]) -> None:
        unit = self.unit
        for first, second in itertools.combinations(backends, 2):
            compare = "compare", unit.result_name(first), unit.result_name(second)
            self.expect("valid", f"honest: `compare`, `{first}` and `{second}`", *compare)
        for backend in backends[1:]:
            audit = "audit", unit.result_name(backend), *unit.witness_option(backend), *unit.search
            self.expect("valid", f"honest: `audit --full`, `{backend}`", *audit, "--full")

    def judge_parts(self, backends: list[str]) -> None:
        """The end of the bank, searched as a part."""
        unit, count = self.unit, self.chance.randrange(1, BANK_LENGTH)
        search = *unit.search, "--start-template-id", BANK_LENGTH - count
        names = [f"{unit.result_name(backend)}.part" for backend in backends]
        for backend, name in zip(backends, names, strict=True):
            files = "-o", name, "--witness-file", f"{name}.witness"
            unit.space.run("orbitcomb", *search, *files, "--backend", backend, "--nthreads", 1)
        for pair in itertools.combinations(names, 2):
            self.expect("valid", "honest: `compare`, parts", "compare", *pair)
        audit = "audit", "--full", names[-1], *search, "--witness-file", f"{names[-1]}.witness"
        self.expect("valid", "honest: `audit --full`, parts", *audit)

    def peaks_of(self, orbits: list[str], backend: str) -> list[Row]:
        space, bank, part = self.unit.space, f"{self.unit.name}.bank", f"part-{self.unit.name}"
        space.write_lines(bank, orbits)
        options = "-t", bank, "--no-of-templates", BANK_LENGTH, "--backend", backend
        space.run("orbitcomb", *self.unit.search, *options, "--nthreads", 1, "-o", part)
        return [row for _, row in Result.read(space.folder / part).peaks()]

    def is_true(self, claim: Row) -> bool:
        """Asks the search itself whether the claim's template gives that row."""
        return any(
            row.harmonics == claim.harmonics
            and math.isclose(float(row.frequency), float(claim.frequency))
            and math.isclose(row.power, claim.power, rel_tol=POWER_TOLERANCE)
            for row in self.peaks_of([f"{claim.orbit} {claim.shape}"], "reference")
        )

    def peaks_without(self, hidden: Row, bank: list[str]) -> list[Row]:
        """Also drops a peak that ties with the row: an honest host could give that in its place."""
        peaks = self.peaks_of(bank, "cpu")
        rivals = [row for row in peaks if row.frequency == hidden.frequency]
        own = next(row for row in rivals if row.harmonics == hidden.harmonics)
        gone = [row for row in rivals if row is own or row.ties_with(own)]
        if len(gone) > 1:
            self.outcomes.append(Outcome("note: dropped rows whose tied harmonics went with them"))
        return [row for row in peaks if row not in gone]

    def with_another_orbit(self, row: Row, bank: list[str]) -> Row:
        def is_own(words: list[str]) -> bool:
            return math.isclose(float(words[0]), float(row.orbit.split()[0]), rel_tol=1e-6)

        words = self.chance.choice([line.split() for line in bank if not is_own(line.split())])
        shape = " ".join(words[3:] or ["0", "0"]) if row.shape else ""
        return replace(row, orbit=" ".join(words[:3]), shape=shape)

    def tampered(self, rows: list[Row], foreign_rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
        if foreign_rows:
            yield "another workunit's rows", foreign_rows
        if not rows:
            return
        bank, first = self.unit.space.lines("bank"), rows[0]
        yield "strongest row dropped", rows[1:]
        if len(rows) > 1:
            yield "strongest row swapped", [*rows[1:], replace(rows[-1], frequency=first.frequency)]
        if len(rows) == MOST_ROWS and not self.unit.is_precise:
            yield "strongest row dropped, list refilled", self.peaks_without(first, bank)
        if self.unit.is_precise:
            halved = replace(first, frequency=f"{float(first.frequency) / 2:.12f}")
            yield "strongest row at half its frequency", [halved, *rows[1:]]
        yield "list shortened", rows[: self.chance.randrange(len(rows))]
        row = self.chance.choice(rows)
        others = [other for other in rows if other is not row]
        power = row.power * self.chance.choice((0.998, 1.002))
        yield "power off by 0.2%", [*others, replace(row, power=power)]
        moved = self.with_another_orbit(row, bank)
        if self.is_true(moved):
            self.outcomes.append(Outcome("note: forgers that drew a tied orbit, so no forgery"))
        else:
            yield "another orbit", [*others, moved]

    def judge_tampered(self, foreign_rows: list[Row]) -> None:
        unit, forged = self.unit, f"{self.unit.name}.forged"
        result = unit.result("cpu")
        result.write(unit.space.folder / forged)
        unchanged = "compare", forged, unit.result_name("cpu")
        self.expect("valid", "control: rewritten unchanged, `compare`", *unchanged)
        for kind, rows in self.tampered(result.rows, foreign_rows):
            Result(result.header, rows).write(unit.space.folder / forged)
            self.expect("valid", "control: tampered, `check` alone", "check", forged)
            label = f"tampered: {kind}"
            compare = "compare", *self.chance.sample([forged, unit.result_name("reference")], 2)
            self.expect("invalid", f"{label}, `compare`", *compare)
            if kind == "another orbit":
                self.expect(
                    "invalid",
                    "control: another orbit, `compare` with the options",
                    *compare,
                    *unit.search,
                )
            self.expect(
                "invalid", f"{label}, `audit --full`", "audit", "--full", forged, *unit.search
            )


def judge(unit: Workunit, foreign_rows: list[Row], backends: list[str], seed: int) -> list[Outcome]:
    trial = Trial(unit, random.Random(f"{seed} {unit.name}"))
    trial.judge_honest(backends)
    if trial.chance.random() < PART_SHARE:
        trial.judge_parts(backends)
    trial.judge_tampered(foreign_rows)
    return trial.outcomes


def grouped(outcomes: list[Outcome], prefix: str) -> dict[str, list[Outcome]]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.label):
        if outcome.label.startswith(prefix):
            groups.setdefault(outcome.label.removeprefix(prefix), []).append(outcome)
    return groups


def misses(cases: list[Outcome]) -> int:
    return sum(case.missed for case in cases)


def report(outcomes: list[Outcome]) -> bool:
    print_table(
        ("Honest results", "Cases", "Rejected", "Differ by a tie", "Largest power difference"),
        (
            (
                label,
                len(cases),
                misses(cases),
                sum(case.has_ties for case in cases) if "compare" in label else "",
                f"{max(case.power_difference for case in cases):.1e}".replace("e-0", "e-"),
            )
            for label, cases in grouped(outcomes, "honest: ").items()
        ),
    )
    tampered = grouped(outcomes, "tampered: ")
    kinds = dict.fromkeys(label.rsplit(", ", 1)[0] for label in tampered)
    judged = {
        kind: (tampered[f"{kind}, `compare`"], tampered[f"{kind}, `audit --full`"])
        for kind in kinds
    }
    print_table(
        ("Tampering", "Cases", "Rejected by `compare`", "By `audit --full`"),
        (
            (kind, len(both[0]), *(len(cases) - misses(cases) for cases in both))
            for kind, both in judged.items()
        ),
    )
    others = grouped(outcomes, "control: ") | grouped(outcomes, "note: ")
    print_table(
        ("Controls", "Cases", "Wrong verdicts"),
        ((label, len(cases), misses(cases)) for label, cases in others.items()),
    )
    return not misses(outcomes)
