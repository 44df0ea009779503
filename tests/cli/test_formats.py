"""Every way to write the same input gives the same rows, and results have stock's form."""

import gzip
from pathlib import Path

from harness import TESTDATA, Case, case_arguments, case_options, main
from workunits import HEADER, nibbles, unpacked, with_header

# Each takes a table with single spaces and Unix line ends.
TEXT_VARIANTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "commas": lambda text: text.replace(" ", ","),
    "commas and spaces": lambda text: text.replace(" ", ", "),
    "semicolons": lambda text: text.replace(" ", ";"),
    "aligned": lambda text: "  " + text.replace(" ", "    ").replace("\n", " \n  "),
    "quotes": lambda text: '"' + text.rstrip().replace(" ", '","').replace("\n", '"\n"') + '"\n',
    "comments": lambda text: "# 1 2 3\n% 4 5\n// 6\n" + text.replace("\n", " # 7\n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "title row": lambda text: "Made for beam 3\nfirst (s),second,third\n" + text,
    "no last newline": str.rstrip,
    "byte order mark": lambda text: "\ufeff" + text,
    "exponents": lambda text: "".join(
        " ".join(f"{float(word):+.17E}" for word in line.split()) + "\n"
        for line in text.splitlines()
    ),
}


class Tables(Case):
    def compare_variants(self, option, text):
        arguments = [*case_arguments("bright"), option, "table"]
        Path("table").write_text(text)
        expected = self.rows_of(*arguments)
        for name, vary in TEXT_VARIANTS.items():
            with self.subTest(name):
                Path("table").write_bytes(vary(text).encode())
                self.assertEqual(self.rows_of(*arguments), expected)
        # Otherwise a reader that drops the first or last line would pass.
        lines = text.splitlines(keepends=True)
        for fewer in (lines[1:], lines[:-1]):
            Path("table").write_text("".join(fewer))
            self.assertNotEqual(self.rows_of(*arguments), expected)

    def test_banks(self):
        self.compare_variants("-t", "20 0.004 5\n1000 0 0\n")

    def test_zap_lists(self):
        self.compare_variants("-l", "48.05 51.95\n180 186.5\n")

    def test_a_zap_list_needs_whitening(self):
        done = self.search(*case_arguments("offset"), "-l", TESTDATA / "bright.zap")
        self.assertIn("ignored", done.stderr)
        self.assertEqual(self.rows(), self.rows_of(*case_arguments("offset")))

    def test_an_empty_zap_list_warns_and_zaps_nothing(self):
        Path("empty").touch()
        arguments = ["-i", TESTDATA / "bright.binary", "-t", TESTDATA / "bright.bank", "-W"]
        self.assertIn("warning: empty: ", self.search(*arguments, "-l", "empty").stderr)
        self.assertEqual(self.rows(), self.rows_of(*arguments))


class Workunits(Case):
    def rows_as(self, name, content, case="binary"):
        Path(name).write_bytes(content)
        return self.rows_of("-i", name, *case_options(case))

    def test_any_name_packed_or_not(self):
        for case, original in (("binary", "binary.bin4"), ("offset", "offset.binary")):
            expected, plain = self.rows_of(*case_arguments(case)), unpacked(original)
            for name in (original, "input", "a b\u00e9.gz"):
                for content in (plain, gzip.compress(plain)):
                    self.assertEqual(self.rows_as(name, content, case), expected)

    def test_the_high_nibble_comes_first_and_an_odd_count_leaves_the_last(self):
        for count in (20000, 20001):
            narrow = with_header(unpacked("binary.bin4"), sample_count=count)
            narrow = narrow[: HEADER.size + (count + 1) // 2]
            wide = narrow[: HEADER.size] + nibbles(narrow)[:count]
            rows = self.rows_as("narrow", narrow)
            self.assertTrue(rows)
            self.assertEqual(rows, self.rows_as("wide", wide))

    def test_bytes_are_signed_and_divided_by_the_scale(self):
        workunit = unpacked("offset.binary")
        negated = bytes(-code % 256 for code in workunit[HEADER.size :])
        header = with_header(workunit, scale=-4)[: HEADER.size]
        expected = self.rows_of(*case_arguments("offset"))
        self.assertEqual(self.rows_as("negated", header + negated, "offset"), expected)

    def test_bytes_after_the_samples_are_ignored_under_a_known_suffix(self):
        rows = self.rows_as("long.bin4", unpacked("binary.bin4") + b"extra")
        self.assertEqual(rows, self.rows_of(*case_arguments("binary")))


class Results(Case):
    def test_the_layout(self):
        self.search(*case_arguments("binary"))
        header, body = Path("result.cand").read_text().split("\n\n")
        self.assertRegex(header + "\n", r"\A(% [\w .]+: .+\n)+\Z")
        self.assertRegex(body, r"\A((\d+\.\d{12} ){4}([\d.]+ ){2}(1|2|4|8|16)\n){100}%DONE%\n\Z")
        version = self.succeed("orbitcomb", "--version").stdout.split()[-1]
        for words in (version, "% Backend: cpu", "% Device: ", "-f 400 -A 0.999 -P 2 -B 1000 -W"):
            self.assertIn(words, header)
        self.assertEqual(list(Path().iterdir()), [Path("result.cand")])

    def test_a_line_break_in_a_name_adds_no_row(self):
        Path("two\nlines").write_bytes(unpacked("binary.bin4"))
        self.assertEqual(len(self.rows_of("-i", "two\nlines", *case_options("binary"))), 100)

    def test_no_rows_is_a_result(self):
        self.assertEqual(self.rows_of(*case_arguments("bright"), "-A", "0"), [])

    def test_an_empty_band_warns(self):
        done = self.search(*case_arguments("binary"), "-f", "10")
        self.assertRegex(done.stderr, "warning: .*no frequency is searched")
        self.assertEqual(self.rows(), [])

    def test_long_options_with_either_spelling(self):
        expected = self.rows_of(*case_arguments("bright"))
        self.succeed(
            "orbitcomb",
            *("--input_file", TESTDATA / "bright.binary", "--output-file=long_name.cand"),
            *("--template_bank", TESTDATA / "bright.bank", "--backend", "cpu"),
            *("--zaplist_file", TESTDATA / "bright.zap", "--checkpoint_file", "state"),
            *("--f0", 500, "--false_alarm=0.04", "--padding", 3, "--whitening", "--box", 200),
        )
        self.assertEqual(self.rows("long_name.cand"), expected)


if __name__ == "__main__":
    main()
