"""Synthetic jobs, and the rows that an unbroken standalone run gives for them."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from programs import APP, TOOL, WORK, run

INTERRUPTIBLE_CPU_SECONDS = 8  # so that the orders arrive within the first workunit
BANK, ZAPLIST = "orbits.bank", "bands.zap"


def rows_of(path):
    return [line for line in path.read_text().splitlines() if line and line[0] != "%"]


@dataclass
class Job:
    folder: Path
    workunits: list
    padding: float = 3

    @property
    def options(self):
        return f"-W -f 400 -A 0.999 -P {self.padding}"

    def search_standalone(self, *arguments):
        """Returns the rows of each workunit."""
        files = [word for name in self.workunits for word in ("-i", name, "-o", name + ".cand")]
        command = [APP, *files, "-t", BANK, "-l", ZAPLIST, *self.options.split(), *arguments]
        run(*command, folder=self.folder)
        return self.expected_rows()

    def expected_rows(self):
        return [rows_of(self.folder / (name + ".cand")) for name in self.workunits]


def make_job(folder, templates, samples=1 << 18, members=1, padding=3):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    workunits = [f"beam{member}.bin4" for member in range(members)]
    for seed, name in enumerate(workunits, 1):
        recipe = f"--seed {seed} --samples {samples} --templates {templates} --tone 60,0.1"
        files = ["-o", name, "--bank", BANK, "--zaplist", ZAPLIST]
        run(TOOL, "synth", *recipe.split(), *files, folder=folder)
    return Job(folder, workunits, padding)


def interruptible_bundle():
    """Two workunits that take some seconds on any machine; prepare() makes them."""
    return Job(WORK / "bundle", ["beam0.bin4", "beam1.bin4"])


def cpu_seconds_for(templates):
    job = make_job(WORK / "trial", templates)
    before = os.times()
    job.search_standalone("--backend", "cpu", "--nthreads", "1")
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def prepare():
    """A template of a long bank takes far less than one of a short bank, so the last trial has
    about the full length."""
    bundle = interruptible_bundle()
    members = len(bundle.workunits)
    templates, shortfall = 100, 2
    while shortfall > 1.5:
        shortfall = INTERRUPTIBLE_CPU_SECONDS / members / cpu_seconds_for(templates)
        templates = round(templates * shortfall)
    make_job(bundle.folder, templates, members=members).search_standalone("--backend", "cpu")
