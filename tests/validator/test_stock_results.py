"""The validator reads stock BRP4's results, and finds them equal to ours."""

from harness import SHARED, main, read_cases, skip_all
from verdicts import INVALID, VALID, ValidatorCase

CASES = SHARED / "brp4/cases.tsv"


def arguments_of(case):
    return [SHARED / word if "/" in word else word for word in case["arguments"].split()]


class StockResults(ValidatorCase):
    def test_all_pass_the_check(self):
        for case in read_cases(CASES).values():
            self.assert_verdict(VALID, "well formed", "check", SHARED / case["expected"])

    def test_ours_compare_equal(self):
        for name in ("binary", "bright", "offset"):
            case = read_cases(CASES)[name]
            self.search(*arguments_of(case))
            self.assert_verdict(
                VALID, "paired", "compare", SHARED / case["expected"], "result.cand"
            )

    def test_one_passes_a_full_audit(self):
        case = read_cases(CASES)["bright"]
        audit = ["audit", "--full", SHARED / case["expected"], *arguments_of(case)]
        self.assert_verdict(VALID, "recomputed", *audit)

    def test_a_short_bank_differs_from_the_full_one(self):
        pair = SHARED / "palfa/full.cand", SHARED / "palfa/first40.cand"
        self.assert_verdict(INVALID, "row", "compare", *pair)


if __name__ == "__main__":
    if not CASES.exists():
        skip_all(f"{CASES} is missing")
    main()
