#!/usr/bin/env python3
"""Kills searches at random moments, and runs the same command again until it ends.

No kill may lose saved progress or leave a partial result, and the end must be an unbroken run's
results and witness files with nothing else beside them. ORBITCOMB_BIN names the programs' folder.
"""

import argparse
import functools
import random
import re
import signal
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from folders import PATIENCE_SECONDS, command, contents, progress_in, require, succeed

MEMBERS, KILLS_IN_A_ROUND = 3, 10
INPUT_ENDINGS = {"brp4": "bin4", "precise": "dat"}
COLUMNS = ("kills", "in bundles", "with witnesses", "before new progress", "within a write")


@dataclass(frozen=True)
class Search:
    inputs: Path
    backend: str
    method: str
    templates: int
    members: int = MEMBERS
    has_witnesses: bool = True

    def line(self):
        line = f"orbitcomb --backend {self.backend} --nthreads 2 -t {self.inputs}/bank"
        line += " -A 1 -P 2 -f 2000 -W"
        for member in range(self.members):
            line += f" -i {self.inputs}/{member}.{INPUT_ENDINGS[self.method]} -o {member}.cand"
            line += f" --witness-file {member}.witness" * self.has_witnesses
        return line

    def outputs(self):
        endings = ["cand"] + ["witness"] * self.has_witnesses
        return [f"{member}.{ending}" for member in range(self.members) for ending in endings]


@functools.cache
def unbroken_run(search):
    """Its files, and about how long it takes to reach the first template."""
    with tempfile.TemporaryDirectory() as folder:
        succeed(folder, search.line())
        files = contents(folder)
        require(len(re.findall(rb"(?m)^ *\d", files["0.cand"])) >= 10, "too few rows to tell much")
        start = time.monotonic()
        succeed(folder, search.line() + " --no-of-templates 1")
        return files, (time.monotonic() - start) / 2


class Round:
    """One search from its start to its end."""

    def __init__(self, whole, folder, chance):
        members, has_witnesses = chance.choice((1, 2, MEMBERS)), chance.random() < 0.6
        self.search = Search(**vars(whole) | {"members": members, "has_witnesses": has_witnesses})
        files, self.startup_seconds = unbroken_run(whole)
        self.expected = {name: files[name] for name in self.search.outputs()}
        self.folder, self.chance = folder, chance
        option, name = chance.choice((("-c state", "state"), ("", "0.cand.checkpoint")))
        self.line, self.checkpoint = f"{self.search.line()} {option}", folder / name
        self.saved = 0  # templates, over the whole bundle

    def is_complete(self):
        return all((self.folder / name).exists() for name in self.expected)

    def note_progress(self):
        progress = progress_in(self.checkpoint)
        if progress is None:
            require(self.saved == 0 or self.is_complete(), "the checkpoint is lost")
            return
        saved = progress[0] * self.search.templates + progress[1]
        require(saved >= self.saved, f"progress went back from {self.saved} to {saved}")
        self.saved = saved

    def wait_for_moment(self, process):
        """In the start-up, among the templates, or as a workunit's files are written."""
        templates, kind = self.search.templates, self.chance.random()
        if kind < 0.25:
            time.sleep(self.chance.uniform(0, self.startup_seconds))
            return
        goal = self.saved + self.chance.randint(1, templates * self.search.members // 8)
        if kind > 0.92:
            goal += -goal % templates
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.saved < goal and process.poll() is None:
            require(time.monotonic() < deadline, "the search hangs")
            time.sleep(0.002)
            self.note_progress()
        time.sleep(self.chance.uniform(0, 0.004))

    def kill_once(self):
        """What to count, or None if the search was quicker and has ended."""
        before, old_files = self.saved, set(self.folder.iterdir())
        batch = self.chance.randint(1, max(1, self.search.templates // 30))
        words = f"{self.line} --checkpoint-interval 0 --batch-size {batch}".split()
        with subprocess.Popen(command(*words), cwd=self.folder, stderr=subprocess.PIPE) as process:
            try:
                self.wait_for_moment(process)
            finally:
                process.kill()
            messages = process.stderr.read()
        code = process.returncode
        require(code in (0, -signal.SIGKILL) and not messages, f"exit {code}: {messages}")
        self.note_progress()
        for name, content in contents(self.folder).items():
            require(content == self.expected.get(name, content), f"{name} has changed")
        if code == 0:
            return None
        left_draft = bool(set(self.folder.glob("*.????????.tmp")) - old_files)
        facts = (1, self.search.members > 1, self.search.has_witnesses, self.saved == before)
        return dict(zip(COLUMNS, (*facts, left_draft), strict=True))

    def play(self, most_kills):
        counts = Counter()
        while counts["kills"] < most_kills and (counts["kills"] == 0 or not self.is_complete()):
            facts = self.kill_once()
            if facts is None:
                break
            counts.update({column: int(fact) for column, fact in facts.items()})
        else:
            messages = succeed(self.folder, self.line).stderr
            require(not messages, messages)
        found = contents(self.folder)
        require(found == self.expected, f"wrong or stray files among {sorted(found)}")
        return counts


def play_rounds(whole, kills, seed):
    chance, counts = random.Random(seed), Counter()
    while counts["kills"] < kills:
        with tempfile.TemporaryDirectory() as folder:
            counts += Round(whole, Path(folder), chance).play(kills - counts["kills"])
            counts["searches"] += 1
    return counts


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", action="append", help="may repeat (cpu)")
    parser.add_argument("--kills", type=int, default=100, help="in all, shared evenly (100)")
    parser.add_argument("--jobs", type=int, default=1, help="searches at a time (1)")
    parser.add_argument("--samples", type=int, default=2**15)
    parser.add_argument("--templates", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def campaign(options, inputs, pool):
    recipe = f"--samples {options.samples} --templates {options.templates} --bank bank"
    lines = [
        f"orbitcomb-tool synth {recipe} --seed {member + 1} -o {member}.{ending}"
        for member in range(MEMBERS)
        for ending in INPUT_ENDINGS.values()
    ]
    list(pool.map(functools.partial(succeed, inputs), lines[1:]))
    succeed(inputs, lines[0])  # the last, so that it is always the same bank
    wholes = [
        Search(inputs, backend, method, options.templates)
        for backend in options.backend or ["cpu"]
        for method in INPUT_ENDINGS
    ]
    list(pool.map(unbroken_run, wholes))
    shares = {whole: [] for whole in wholes}
    for place, whole in enumerate(wholes):
        kills = len(range(place, options.kills, len(wholes)))
        for done in range(0, kills, KILLS_IN_A_ROUND):
            share, seed = min(KILLS_IN_A_ROUND, kills - done), f"{options.seed} {place} {done}"
            shares[whole].append(pool.submit(play_rounds, whole, share, seed))
    print("| back end | method | searches |", " | ".join(COLUMNS), "|")
    for whole, futures in shares.items():
        counts = sum((future.result() for future in futures), Counter())
        cells = [whole.backend, whole.method, *(counts[key] for key in ("searches", *COLUMNS))]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print("No checkpoint was lost, no row or witness changed, and no stray file stayed.")


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory() as inputs, ThreadPoolExecutor(options.jobs) as pool:
        campaign(options, Path(inputs), pool)


if __name__ == "__main__":
    main()
