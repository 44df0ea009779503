"""Asks the validator, and writes small results from the format's definition."""

import math
from pathlib import Path

from harness import Case, run

VALID, INVALID, WRONG_USE, CANNOT_TELL = range(4)
VERDICTS = ("valid", "invalid", "wrong use", "cannot tell")


def row(frequency, total, harmonics=1, period=1000):
    """The row of a harmonic sum."""
    series = sum(total**k / math.factorial(k) for k in range(harmonics))
    probability = math.exp(math.log(series) - total)
    significance = -math.log10(probability) if probability else 320
    power = total / math.sqrt(harmonics)
    return f"{frequency:.12f} {period:.12f} 0.5 1.5 {power:g} {significance:g} {harmonics}"


def write(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in [*lines, "%DONE%"]))
    return path


def lines_of(path):
    return Path(path).read_text().splitlines()[:-1]


class ValidatorCase(Case):
    def assert_verdict(self, exit_code, words, *arguments):
        done = run("orbitcomb-validator", *arguments)
        self.assertEqual(done.returncode, exit_code, done.stdout + done.stderr)
        self.assertRegex(done.stdout, rf"\A{VERDICTS[exit_code]}: .+\n\Z")
        self.assertIn(words, done.stdout)
