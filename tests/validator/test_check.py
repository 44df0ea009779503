"""`check` refuses every malformed result with a reason, and survives any file."""

import gzip
import os
import random
from pathlib import Path

from harness import TESTDATA, case_arguments, main, run
from verdicts import CANNOT_TELL, INVALID, VALID, WRONG_USE, ValidatorCase, row, write

GOOD = row(100, 30)


class Check(ValidatorCase):
    def test_good_results(self):
        text = (TESTDATA / "bright.cand").read_bytes()
        line_ends = [text.replace(b"\n", end) for end in (b"\r\n", b"\r")]
        for content in (text, gzip.compress(text), *line_ends, b"\xef\xbb\xbf" + text, text[:-1]):
            Path("result").write_bytes(content)
            self.assert_verdict(VALID, "100 rows", "check", "result")
        self.assert_verdict(VALID, "0 rows", "check", write("result", []))

    def test_bad_rows(self):
        for lines, words in (
            ([GOOD, "1 2 3"], "result, line 2: field 4 of 7"),
            ([GOOD + " 1"], "more than 7 fields"),
            (["100 1000 0.5 1.5 nan 13 1"], "field 5"),
            (["100 1e300 0.5 1.5 30 13.0288 1"], "field 2"),
            (["100 1000 0.5 1.5 -30 13.0288 1"], "positive"),
            (["100 1000 0.5 1.5 30 13.0288 3"], "harmonics"),
            (["100 1000 0.5 1.5 30 13.03 1"], "row 1: its significance is 13.03"),
            (["100 1000 0.5 1.5 30 320 1"], "row 1: its significance"),
            (["100 1000 0.5 1.5 3000 321 1"], "row 1: its significance"),
            ([GOOD, row(101, 31)], "row 2: it is out of order"),
            ([row(100, 2000), row(101, 2002)], "row 2: it is out of order"),
            ([GOOD, row(100, 29)], "row 2: an earlier row"),
            ([row(1 + n, 200 - n) for n in range(101)], "more than 100 rows"),
            ([GOOD, "%DONE%", GOOD], "result, line 3: text follows"),
            (["% " + "x" * 5000], "longer than"),
            (["% a\0b"], "binary or UTF-16"),
        ):
            with self.subTest(words):
                self.assert_verdict(INVALID, words, "check", write("result", lines))

    def test_bad_files(self):
        for content, words in (
            (b"", "does not end with %DONE%"),
            (GOOD.encode(), "does not end with %DONE%"),
            (gzip.compress(b"%DONE%\n")[:-6], "truncated"),
            (gzip.compress(b"\n" * 2**25 + b"%DONE%\n"), "limit"),
            (gzip.compress(b"") * 2**20 + gzip.compress(b"%DONE%\n"), "limit"),
        ):
            with self.subTest(words):
                Path("result").write_bytes(content)
                self.assert_verdict(INVALID, words, "check", "result")

    def test_faults_of_the_server(self):
        os.mkfifo("pipe")
        for path in ("absent", ".", "pipe"):
            self.assert_verdict(CANNOT_TELL, f"{path}: it is missing", "check", path)

    def test_wrong_use(self):
        for words in ("", "judge a", "check", "check a b", "compare a", "check a --full", "-x"):
            self.assert_verdict(WRONG_USE, "--help", *words.split())

    def test_mangled_parts_get_a_verdict(self):
        self.search(*case_arguments("offset"), "--no-of-templates", 3)
        words = Path("result.cand").read_bytes().split(b" ")
        odd = (b"", b"0", b"-1", b"16", b"1e38", b"1e-320", b"4294967296", b"inf", b"\n", b"\xff")
        chance, exit_codes = random.Random(1), set()
        for _ in range(200):
            mangled = words.copy()
            mangled[chance.randrange(len(words))] = chance.choice(odd)
            Path("mangled").write_bytes(b" ".join(mangled))
            exit_codes.add(run("orbitcomb-validator", "check", "mangled").returncode)
        self.assertEqual(exit_codes, {VALID, INVALID})


if __name__ == "__main__":
    main()
