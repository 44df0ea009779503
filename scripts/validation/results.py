"""Reads results, and writes them as a careful forger would."""

import math
from dataclasses import dataclass
from pathlib import Path

MOST_ROWS = 100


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
        """Ranked, and with significances that fit the powers."""
        best: dict[str, Row] = {}
        for row in sorted(self.rows, key=lambda row: (row.significance, row.power), reverse=True):
            best.setdefault(row.frequency, row)
        lines = [
            f"{row.frequency} {row.orbit} {row.power:g} {row.significance:g} {row.harmonics}"
            for row in best.values()
        ]
        path.write_text("\n".join([*self.header, "", *lines[:MOST_ROWS], "%DONE%\n"]))

    def peaks(self) -> list[tuple[int, Row]]:
        """A part's whole toplist, with each peak's template."""
        part = next(line.split() for line in self.header if "% Part:" in line)
        samples, sample_us, padding = int(part[8]), float(part[9]), float(part[12])
        padded_s = int(padding * samples + 0.5) * sample_us * 1e-6
        peaks = (line.split()[2:] for line in self.header if line.startswith("% Peak:"))
        return [
            (
                int(template),
                Row(
                    f"{(int(highest) * 16 // int(harmonics) + 8) // 16 * (1 / padded_s):.12f}",
                    " ".join(orbit[:3]),
                    float(total) / math.sqrt(int(harmonics)),
                    int(harmonics),
                ),
            )
            for harmonics, highest, total, template, *orbit in peaks
        ]
