"""Control characters in a file's name or header neither command the terminal nor add a line to a
file. The tests of the report, the exports and the server cover markup, formulas and quotes."""

import csv
from pathlib import Path

from harness import EXIT_IO, EXIT_VALUE, main
from series import POINTING, SAMPLES, write_presto, write_sigproc
from terminals import TerminalCase

TOOL = "orbitcomb-tool"
# Sets the window's title, clears the screen in two ways, and ends the line in three.
ONE_LINE = "odd\x1b]0;x\x07\x1b[2J\x9b2J\x85\u00e9 %s%n"
ODD = f"{ONE_LINE}\n%DONE%\r"
CONTROL = r"[\x00-\x09\x0b-\x1f\x7f-\x9f]"


class Names(TerminalCase):
    def shown(self, program, *arguments, exit_code=0):
        """What a terminal gets, less the progress bar's own codes."""
        text = self.in_terminal(program, *arguments, exit_code=exit_code)
        text = text.replace("\x1b[K", "").replace("\r", "")
        self.assertNotRegex(text, CONTROL)
        self.assertNotIn("\n%DONE%", text)
        return text

    def assert_is_text(self, path, end_markers=0):
        text = Path(path).read_bytes().decode()
        self.assertNotRegex(text, CONTROL)
        self.assertEqual(text.count("\n%DONE%"), end_markers)
        return text

    def test_header_text_of_each_format(self):
        self.shown(TOOL, "synth", "-o", "a.bin4", "--samples", 4096, "--source", ODD)
        pointing = POINTING | {"Object being observed": ONE_LINE, "Data observed by": ONE_LINE}
        presto = write_presto(telescope=ONE_LINE, pointing=pointing)
        sigproc = write_sigproc(SAMPLES, source_name=ODD)
        for path in ("a.bin4", presto, sigproc):
            self.assertIn("odd?]0;x?", self.shown(TOOL, "info", path))
        self.shown(TOOL, "convert", "-i", presto, "-o", f"{ODD}.bin4", "--project", ODD)
        self.assertIn("\u00e9 %s%n", self.shown(TOOL, "info", f"{ODD}.bin4"))

    def test_words_quoted_from_a_bad_file(self):
        Path("bank").write_text(f"1000 0 {ONE_LINE}")
        text = self.shown(
            "orbitcomb", "-i", write_presto(), "-t", "bank", "-o", "a", exit_code=EXIT_VALUE
        )
        self.assertIn("odd?]0", text)
        self.assertIn("odd?]0", self.shown(TOOL, "info", ODD, exit_code=EXIT_IO))

    def test_names_through_a_search_and_all_that_follows(self):
        files = ["--bank", f"{ODD}.bank", "--templates", 2, "--zaplist", f"{ODD}.zap"]
        signals = ["--pulsar", "300,1", "--tone", "60,1", "--source", ODD]
        self.shown(TOOL, "synth", "-o", f"{ODD}.bin4", "--samples", 16384, *files, *signals)
        job = ["-i", f"{ODD}.bin4", "-t", f"{ODD}.bank", "-l", f"{ODD}.zap", "-W", "-B", 100]
        job += ["-f", 400]
        part, whole = f"{ODD}.part", f"{ODD}.cand"
        search = ["--backend", "cpu", *job, "--no-of-templates", 2, "-o", part, "-z"]
        self.assertIn("candidates to odd?]0", self.shown("orbitcomb", *search))
        self.shown(TOOL, "merge", part, "-o", whole)
        for result in (part, whole):
            self.assertIn("% Zap list: odd?]0", self.assert_is_text(result, end_markers=1))
        self.shown("orbitcomb-validator", "audit", whole, *job, "--full")
        self.assertIn(
            "odd?]0", self.shown("orbitcomb-validator", "compare", part, whole, exit_code=1)
        )

        self.shown(TOOL, "report", whole, *job, "-r", "1-1", "-o", "page.html")
        self.assertIn("Pulsar search of odd?]0", Path("page.html").read_text())
        formats = ["--csv", "--par", "--pulsarx", "--dat"]
        self.shown(TOOL, "export", whole, *job, "-r", "1-2", "-o", ODD, *formats)
        for ending in (".candfile", "_1.par", "_1.inf"):
            self.assert_is_text(ODD + ending)
        with Path(f"{ODD}.csv").open(newline="") as table:
            self.assertEqual([row["input"] for row in csv.DictReader(table)], [f"{ODD}.bin4"] * 2)


if __name__ == "__main__":
    main()
