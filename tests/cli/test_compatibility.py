"""The promises of docs/reference/compatibility.md. Never make the stored files again."""

import csv
import re
import shutil
from pathlib import Path

from harness import ROOT, TESTDATA, Case, main, run

STORED = TESTDATA / "format-1"
SEARCH = [
    *("-i", TESTDATA / "bright.binary", "-t", TESTDATA / "bright.bank"),
    *("-l", TESTDATA / "bright.zap", "-A", 0.9, "-P", 3, "-f", 500, "-W", "-B", 200),
]
CASES = [(STORED / name, [*SEARCH, "--method", name]) for name in ("brp4", "precise")]
# These options also pin the lattice, since a checkpoint counts the templates that they make.
ACCELERATIONS = [
    *("-i", TESTDATA / "binary.bin4", "-l", TESTDATA / "binary.zap", "-A", 0.5, "-f", 200),
    *("--acc-max", 40000, "--jerk-max", 5000, "--mismatch", 0.1),
]
CASES += [
    (TESTDATA / "result-3/acceleration", ACCELERATIONS),
    (TESTDATA / "revision-2/orbits", [*SEARCH, "--method", "precise", "--revision", 2]),
    (TESTDATA / "revision-2/acceleration", [*ACCELERATIONS, "--revision", 2]),
]


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", text))


class Options(Case):
    def test_the_page_lists_just_the_options_that_the_programs_have(self):
        page = (ROOT / "docs/reference/compatibility.md").read_text().split("## Exit codes")[0]
        table = dict(re.findall(r"^\| `(orbitcomb[\w -]*)` \| (.*) \|$", page, re.MULTILINE))
        groups = dict(re.findall(r"^\| \*(\w+)\* \| (.*) \|$", page, re.MULTILINE))
        subcommands = re.findall(
            r"^  ([\w-]+)  ", run("orbitcomb-tool", "--help").stdout, re.MULTILINE
        )
        self.assertLessEqual({f"orbitcomb-tool {name}" for name in subcommands}, table.keys())
        for command, cell in table.items():
            with self.subTest(command):
                text = self.succeed(*command.split(), "--help").stdout
                columns = re.findall(r"^ +(-\S.*?)(?:  |$)", text, re.MULTILINE)
                found = options_in(" ".join(columns)) - {"-h", "--help", "-v", "--version"}
                listed = re.sub(r"\*(\w+)\*", lambda match: groups[match[1]], cell)
                self.assertEqual(found, options_in(listed))


class StoredFiles(Case):
    def test_a_checkpoint_resumes(self):
        for stem, search in CASES:
            shutil.copy(f"{stem}.checkpoint", "state")
            done = self.search(*search, "-c", "state", "--witness-file", "witness", "-z")
            self.assertRegex(
                done.stderr, r"Resuming workunit 1 of 1 after [5-9] of 1[29] templates"
            )
            self.assert_same_candidates(self.rows(), self.rows(f"{stem}.cand"))
            audit = "audit", "--full", "result.cand", "--witness-file", "witness", *search
            self.succeed("orbitcomb-validator", *audit)

    def test_a_result_and_its_witness_pass_an_audit(self):
        for stem, search in CASES:
            files = f"{stem}.cand", "--witness-file", f"{stem}.witness"
            self.succeed("orbitcomb-validator", "audit", "--full", *files, *search)

    def test_a_search_in_stages_passes_its_audit(self):
        stored, limits = TESTDATA / "staged-1", "--pb-min 50 --pb-max 100 --mc-max 1000"
        search = ["-i", TESTDATA / "binary.bin4", "-l", TESTDATA / "binary.zap"]
        search += f"-f 200 {limits} --sin-i-max 0.1 --staged --staged-loss 0.05".split()
        files = stored / "orbits.cand", "--witness-file", stored / "orbits.witness"
        audit = "audit", "--full", "--recompute-on", "cpu", *files, "-t", stored / "half.bank"
        self.succeed("orbitcomb-validator", *audit, *search)

    def test_so_does_one_whose_survivors_share_their_children(self):
        stored = TESTDATA / "staged-1"
        search = ["-i", TESTDATA / "binary.bin4", "-l", TESTDATA / "binary.zap"]
        search += ["-f", 200, "--acc-max", 6e5, "--jerk-max", 2e5, "--staged"]
        files = stored / "jerks.cand", "--witness-file", stored / "jerks.witness"
        audit = "audit", "--full", "--recompute-on", "cpu", *files
        self.succeed("orbitcomb-validator", *audit, *search)

    def test_a_result_can_be_followed_up(self):
        for stem, search in CASES:
            export = "orbitcomb-tool", "export", f"{stem}.cand", "--csv", "-o", "a", *search
            self.assertIn("not those of the search", self.succeed(*export, "-B", 201).stderr)
            self.assertNotIn("not those of the search", self.succeed(*export).stderr)
            (row,) = csv.DictReader(Path("a.csv").read_text().splitlines())
            stored_hz = float(self.rows(f"{stem}.cand")[0].split()[0])
            self.assertAlmostEqual(float(row["search_frequency_hz"]), stored_hz, places=6)

    def test_a_part_joins_a_new_one(self):
        for stem, search in CASES:
            self.search(*search, "--start-template-id", 2, output="rest")
            self.succeed("orbitcomb-tool", "merge", "-o", "result.cand", f"{stem}.part.gz", "rest")
            self.assert_same_candidates(self.rows(), self.rows(f"{stem}.cand"))


if __name__ == "__main__":
    main()
