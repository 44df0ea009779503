"""Reads results, and writes them as a careful forger would."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

MOST_ROWS, POWER_TOLERANCE = 100, 2e-4


def good_length(least: float) -> int:
    """The precise method's FFT length."""
    return min(n << shift for n in (8, 9, 12) for shift in range(30) if n << shift >= least)


@dataclass(frozen=True)
class Row:
    frequency: str
    orbit: str
    power: float
    harmonics: int
    shape: str = ""  # the precise method's eccentricity and periastron

    @property
    def total(self) -> float:
        return self.power * math.sqrt(self.harmonics)

    @property
    def significance(self) -> float:
        count, total = self.harmonics, self.total
        if self.shape:
            series = sum(total**k / math.factorial(k) for k in range(count))
            return max(0.0, (total - math.log(series)) / math.log(10))
        # In the order of GSL's factors, which decides how a subnormal probability rounds.
        leading = math.exp(count * math.log(total) - total - math.lgamma(count + 1))
        series = sum(math.perm(count - 1, k) / total**k for k in range(count))
        probability = leading * (count / total) * series
        return max(0.0, -math.log10(probability)) if probability else 320

    def ties_with(self, other: "Row") -> bool:
        """Whether powers that differ by the tolerance can put either row first."""

        def rank(row: Row, sign: int) -> tuple[float, float]:
            moved = replace(row, power=row.power * (1 + sign * POWER_TOLERANCE / 2))
            return moved.significance, moved.power

        return rank(self, 1) >= rank(other, -1) and rank(other, 1) >= rank(self, -1)


@dataclass
class Result:
    header: list[str]
    rows: list[Row]

    @staticmethod
    def read(path: Path) -> "Result":
        lines = path.read_text().splitlines()[:-1]
        table = [line.split() for line in lines if line and line[0] != "%"]
        rows = [
            Row(row[0], " ".join(row[1:4]), float(row[4]), int(row[6]), " ".join(row[7:]))
            for row in table
        ]
        return Result([line for line in lines if line.startswith("%")], rows)

    def write(self, path: Path) -> None:
        """Ranked, and with significances that fit the powers."""
        best: dict[tuple[str, int], Row] = {}
        for row in sorted(self.rows, key=lambda row: (row.significance, row.power), reverse=True):
            best.setdefault((row.frequency, row.harmonics if row.shape else 0), row)
        lines = [
            f"{row.frequency} {row.orbit} {row.power:g} {row.significance:g} {row.harmonics} "
            + row.shape
            for row in best.values()
        ]
        path.write_text(
            "\n".join([*self.header, "", *map(str.rstrip, lines[:MOST_ROWS]), "%DONE%\n"])
        )

    def peaks(self) -> list[tuple[int, Row]]:
        """A part's whole toplist, with each peak's template."""
        part = next(line.split() for line in self.header if "% Part:" in line)
        samples, sample_us, padding = int(part[8]), float(part[9]), float(part[12])
        is_precise = part[7] == "1"
        length = good_length(padding * samples) if is_precise else int(padding * samples + 0.5)
        bin_hz = 1 / (length * sample_us * 1e-6)
        found = []
        for line in self.header:
            if line.startswith("% Peak:"):
                words = line.split()[2:]
                harmonics, highest = int(words[0]), int(words[1])
                bins = highest / harmonics if is_precise else (highest * 16 // harmonics + 8) // 16
                power = float(words[2]) / math.sqrt(harmonics)
                orbit, shape = " ".join(words[4:7]), " ".join(words[7:]) if is_precise else ""
                row = Row(f"{bins * bin_hz:.12f}", orbit, power, harmonics, shape)
                found.append((int(words[3]), row))
        return found
