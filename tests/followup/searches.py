"""Small searches to follow up."""

import csv
from pathlib import Path

from harness import Case

TOOL = "orbitcomb-tool"
BINARY = "173.61,0.12,300,0.05,2"
OPTIONS = ["-t", "orbits", "-l", "bands", "-W", "-P", 2, "-f", 300]


class FollowUpCase(Case):
    def search_for(self, *recipe, workunit="beam.bin4", options=()):
        """Writes result.cand, of 33.6 s of data."""
        files = ["--bank", "orbits", "--templates", 20, "--zaplist", "bands"]
        self.succeed(TOOL, "synth", "-o", workunit, "--tone", "60,0.2", *files, *recipe)
        self.search("-i", workunit, *OPTIONS, *options)

    def table(self, *arguments, result="result.cand"):
        self.succeed(TOOL, "export", result, "-o", "out", "--csv", *arguments)
        with Path("out.csv").open(newline="") as table:
            return list(csv.DictReader(table))

    def write_rows(self, rows):
        """Replaces the result's rows."""
        header = Path("result.cand").read_text().split("\n\n")[0]
        Path("result.cand").write_text("\n".join([header, "", *rows, "%DONE%\n"]))
