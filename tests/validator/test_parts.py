"""The parts of a split search merge into the rows of the whole run."""

from harness import EXIT_FILE_KIND, EXIT_VALUE, case_arguments, main
from interruptions import InterruptedCase
from verdicts import INVALID, VALID, ValidatorCase, lines_of, write


def stretch(first, count):
    return ["--start-template-id", first, "--no-of-templates", count]


class Parts(ValidatorCase, InterruptedCase):
    def part(self, first, count, *options, case="offset"):
        name = f"{first}+{count}.part"
        self.search(*case_arguments(case), *stretch(first, count), *options, output=name)
        return name

    def assert_no_merge(self, parts, exit_code, words):
        self.assert_refused("orbitcomb-tool", ["merge", "-o", "merged", *parts], exit_code, words)

    def test_merging_gives_the_whole_run(self):
        for case, options in (
            ("binary", []),
            ("bright", []),
            ("offset", []),
            ("offset", ["-A", 0]),
        ):
            with self.subTest(case):
                self.search(*case_arguments(case), *options)
                parts = [self.part(*one, *options, case=case) for one in ((7, 99), (0, 1), (1, 6))]
                self.succeed("orbitcomb-tool", "merge", "-o", "merged", *parts)
                self.assertEqual(self.rows("merged"), self.rows())
                keys = ("% Options", "% Threshold", "% Input", "% Templates", "% Search")
                shared = {line for line in lines_of("result.cand") if line.startswith(keys)}
                self.assertEqual(len(shared & set(lines_of("merged"))), len(keys))

    def test_gaps_overlaps_and_strangers(self):
        first, second = self.part(0, 5), self.part(5, 7)
        self.assert_no_merge([first], EXIT_VALUE, "templates 5 to 11, after it")
        self.assert_no_merge([second], EXIT_VALUE, "templates 0 to 4, before it")
        self.assert_no_merge([first, self.part(6, 6)], EXIT_VALUE, "templates 5 to 5")
        self.assert_no_merge([first, self.part(4, 8)], EXIT_VALUE, f"template 4 is also in {first}")
        self.assert_no_merge([first, second, second], EXIT_VALUE, "is also in")
        self.assert_no_merge([first, self.part(5, 7, "-f", 899)], EXIT_VALUE, "not those of")
        self.assert_no_merge([write("whole", [])], EXIT_FILE_KIND, "no part")
        self.assert_no_merge([first, "-o", first], EXIT_FILE_KIND, "it is an input")

    def test_the_peaks_must_give_the_rows(self):
        lines = lines_of(self.part(0, 12))
        place = next(n for n, line in enumerate(lines) if line.startswith("% Peak: 1 "))
        fields = lines[place].split()
        lines[place] = " ".join([*fields[:4], "99999", *fields[5:]])
        self.assert_no_merge([write("forged", lines)], EXIT_VALUE, "not what the part's peaks give")
        self.assert_verdict(INVALID, "not what the part's peaks give", "check", "forged")

    def test_a_part_is_judged_as_its_stretch(self):
        search = [*case_arguments("offset"), "--witness-file", "witness"]
        other, part = self.part(5, 5), self.part(5, 4, "--witness-file", "witness")
        self.assert_verdict(VALID, "4 of 4", "audit", part, *search, *stretch(5, 4))
        self.assert_verdict(INVALID, "another stretch", "audit", part, *search, *stretch(5, 5))
        self.assert_verdict(INVALID, "another stretch", "audit", part, *search)
        self.assert_verdict(INVALID, "not the same part", "compare", part, other)

    def test_a_start_past_the_bank(self):
        arguments = [*case_arguments("offset"), "-o", "result", *stretch(12, 1)]
        self.assert_refused("orbitcomb", arguments, EXIT_VALUE, "offset.bank", "0 to 11")

    def test_a_checkpoint_belongs_to_its_part(self):
        job = self.make_job(1, 400)
        first, second = [*job, *stretch(0, 200)], [*job, *stretch(200, 200)]
        _, expected = self.finish(second)
        for stopped, words in ((second, "Resuming"), (first, "starting afresh")):
            self.stop_at((0, 10), stopped)
            messages, rows = self.finish(second)
            self.assertIn(words, messages)
            self.assertEqual(rows, expected)


if __name__ == "__main__":
    main()
