"""The validator on searches in stages: honest ones of each back end, and those of lazy hosts."""

import re
import unittest
from pathlib import Path

from harness import BACKEND, main
from staged_case import FAINT, ORBITS, SPAN_S, STAGED_JERKS, StagedCase, observe
from verdicts import INVALID, VALID, WRONG_USE, ValidatorCase, lines_of, write

HEADER_LINES = 3
BRIGHT = (97.7, 0.2, 16, (100, 0.1, 0.5))


def is_row(line):
    return bool(line) and not line.startswith("%")


class AuditCase(StagedCase, ValidatorCase):
    def witnessed(self, *options, name="a", **more):
        self.search(*options, "--witness-file", f"{name}.witness", output=f"{name}.cand", **more)

    def assert_audit(self, verdict, words, *options, result="a.cand", witness="a.witness"):
        self.assert_verdict(verdict, words, "audit", result, "--witness-file", witness, *options)


class HonestHosts(AuditCase):
    def test_a_result_passes_its_audit_and_agrees_with_another_back_end_s(self):
        observe(FAINT[1:2])
        options = [*STAGED_JERKS, "--acc-max", 320000]
        self.witnessed(*options)
        self.assert_audit(VALID, "48 of", *options, "--recompute-on", "cpu")
        self.witnessed(*options, "--simd", "baseline", name="b", backend="cpu")
        self.assert_verdict(VALID, "", "compare", "a.cand", "b.cand", *options)
        bins = [[line.split()[-1] for line in lines_of(f"{name}.witness")] for name in "ab"]
        self.assertGreater(len(bins[0]), 256)  # so a GPU has screened the children
        self.assertLessEqual(sum(a != b for a, b in zip(*bins, strict=True)), 2)


@unittest.skipIf(BACKEND != "cpu", "the validator runs on the CPU")
class Verdicts(AuditCase):
    def setUp(self):
        super().setUp()
        observe([BRIGHT])
        half = "--tobs", SPAN_S / 2
        self.succeed("orbitcomb-tool", "bank", *ORBITS, *half, "-o", "half.bank")
        self.options = ["-i", "a.dat", *ORBITS, "--staged", "-t", "half.bank"]
        self.witnessed(*self.options)

    def test_the_halves_bank_may_come_from_a_file(self):
        self.assertEqual(self.rows_of(*self.options[:-2]), self.rows("a.cand"))
        self.assert_audit(VALID, "", *self.options, "--full", "--recompute-on", "cpu")
        self.assert_verdict(WRONG_USE, "in stages", "audit", "--full", "a.cand", *self.options)

    def test_skipped_templates_and_a_thinner_follow_up_are_caught(self):
        lines = lines_of("a.witness")
        header, witnesses = lines[:HEADER_LINES], lines[HEADER_LINES:]
        # With a higher threshold a host follows a tenth of the survivors, and all that it says of
        # them is true.
        self.witnessed(*self.options, "--staged-loss", 0.5, name="thin")
        for forged, words in (
            (witnesses[1:] + witnesses[:1], "no peak at bin"),
            (["0 0"] * len(witnesses), "beats the witness"),
            (lines_of("thin.witness")[HEADER_LINES:], "beats the witness"),
        ):
            with self.subTest(words):
                self.assert_audit(
                    INVALID, words, *self.options, witness=write("w", header + forged)
                )

    def test_a_withheld_pulsar_and_a_false_row_are_caught(self):
        lines, few = lines_of("a.cand"), [*self.options, "--sample", 6]
        write("empty", [line for line in lines if not is_row(line) and "Tie" not in line])
        self.assert_audit(INVALID, "lacks the signal", *few, result="empty")
        self.assert_verdict(
            INVALID, "signal is missing", "compare", "a.cand", "empty", *self.options
        )
        best = next(filter(is_row, lines))
        other_orbit = re.sub(r"^(\S+\s+)\S+", r"\g<1>123.000000000000", best)
        write("moved", [other_orbit if line == best else line for line in lines])
        self.assert_audit(INVALID, "row 1", *few, result="moved")
        self.assert_verdict(INVALID, "row 1", "compare", "a.cand", "moved", *self.options)

    def test_results_that_chose_other_templates_for_the_same_pulsars_agree(self):
        self.search(*self.options, "--mismatch", 0.25)
        self.assertNotEqual(self.rows(), self.rows("a.cand"))
        header = [line for line in lines_of("a.cand") if not is_row(line) and "Tie" not in line]
        write("other", header + self.rows())
        self.assert_verdict(VALID, "same signals", "compare", "a.cand", "other", *self.options)
        self.assert_verdict(INVALID, "", "compare", "a.cand", "other")

    def test_a_part_that_spans_both_halves_is_audited(self):
        part = [*self.options, "--start-template-id", 5]
        self.witnessed(*part)
        self.assert_audit(VALID, "", *part, "--full", "--recompute-on", "cpu")
        self.assert_audit(INVALID, "another", *self.options)
        Path("a.witness").write_text(Path("a.witness").read_text().replace("%DONE%", ""))
        self.assert_audit(INVALID, "a.witness", *part)


if __name__ == "__main__":
    main()
