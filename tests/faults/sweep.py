#!/usr/bin/env python3
"""Strikes each place where a program allocates or uses a file, one run for each fault.

The run must succeed with the usual files, or end with a clear error and its exit code. Every file
must be whole, no saved progress may be lost, and the same command must then end as usual.
ORBITCOMB_BIN names the programs' folder; the library to preload is built with the tests.
"""

import argparse
import re
import shutil
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from folders import Broken, contents, progress_in, require, run, succeed
from scenarios import CHECKPOINT, SCENARIOS, make_inputs, striking

MEMORY_CALLS = "malloc calloc realloc memalign posix_memalign mmap pthread_create"
FILE_CALLS = "open fopen mkstemps read pread write fsync close rename fcntl"
FILE_WORDS = "No space|Read-only|Input/output|Too many open|plot could not be written"
# Each kind's calls, actions, exit code, and the words that its error must have.
KINDS = {
    "memory": (MEMORY_CALLS, ("once", "onward"), 1, "memory"),
    "files": (FILE_CALLS, ("once", "onward"), 3, FILE_WORDS),
    "kill": ("write fsync rename close", (int(signal.SIGKILL),), -signal.SIGKILL, ""),
}
CANNOT_TELL = 3


class Sweep:
    def __init__(self, scenario, root):
        self.scenario, self.start, self.folder = scenario, root / "start", root / "work"
        shutil.rmtree(self.start, ignore_errors=True)
        self.start.mkdir()
        self.line = scenario.prepare(self.start)
        self.before, self.saved = contents(self.start), progress_in(self.start / CHECKPOINT)
        self.reset()
        self.printed = succeed(self.folder, self.line).stdout
        self.expected = contents(self.folder)
        self.finished_from = [self.before]

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.start, self.folder)

    def places(self, calls):
        """For each place, the numbers of its calls."""
        self.reset()
        with tempfile.TemporaryFile("w+") as trace:
            tracing = striking(calls) | {"FAULT_TRACE": str(trace.fileno())}
            succeed(self.folder, self.line, environment=tracing, pass_fds=[trace.fileno()])
            trace.seek(0)
            places = defaultdict(list)
            for number, place in enumerate(trace, 1):
                places[place].append(number)
        require(places, "the preloaded library saw no call")
        return places

    def check_error(self, done, kind):
        _, _, exit_code, words = KINDS[kind]
        prefix, text = "error", done.stderr
        if self.line.startswith("orbitcomb-validator"):
            prefix, text, exit_code = "cannot tell", done.stdout, CANNOT_TELL
        require(done.returncode == exit_code, "the exit code is wrong")
        require(kind == "kill" or re.search(rf"(?m)^{prefix}: .*({words}).*\n\Z", text), "unclear")

    def check_remains(self, found, kind):
        for name in found.keys() | self.before.keys():
            is_whole = found.get(name) in (self.before.get(name), self.expected.get(name))
            is_excused = name.endswith(CHECKPOINT) or (kind == "kill" and name.endswith(".tmp"))
            require(is_whole or is_excused, f"{name} is damaged or stray")
        if self.saved and not self.expected.items() <= found.items():
            progress = progress_in(self.folder / CHECKPOINT)
            require(progress and progress >= self.saved, "saved progress is lost")
        if found not in self.finished_from:
            require("afresh" not in succeed(self.folder, self.line).stderr, "a fresh start")
            require(contents(self.folder) == self.expected, "the next run ends with other files")
            self.finished_from.append(found)

    def strike(self, kind, number, action):
        self.reset()
        faults = striking(KINDS[kind][0], number, action)
        done = run(*self.line.split(), cwd=self.folder, environment=faults)
        try:
            require("afresh" not in done.stderr, "a fresh start")
            found = contents(self.folder)
            if done.returncode == 0:
                require((found, done.stdout) == (self.expected, self.printed), "wrong output")
                return "harmless"
            self.check_error(done, kind)
            self.check_remains(found, kind)
        except Broken as broken:
            print(f"{self.scenario.name}, {kind} call {number}, {action}: {broken}")
            print(f"    exit {done.returncode}: {done.stdout[-200:]!r} {done.stderr[-300:]!r}")
            return "broken"
        return "ended"


def spread(numbers, most):
    """The first, then others at even steps up to the last."""
    return {numbers[step * (len(numbers) - 1) // max(1, most - 1)] for step in range(most)}


def sweep_kind(sweep, kind, options):
    calls, actions, _, _ = KINDS[kind]
    places = sweep.places(calls)
    numbers = sorted(n for place in places.values() for n in spread(place, options.per_place))
    counts = Counter(
        sweep.strike(kind, number, action)
        for number in numbers
        for action in actions[: 1 if options.once else None]
    )
    cells = [sweep.scenario.name, kind, sum(map(len, places.values())), len(places), counts.total()]
    cells += [counts[outcome] for outcome in ("ended", "harmless", "broken")]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return counts["broken"] == 0 and counts["ended"] > 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the scenarios' names")
    parser.add_argument("--kind", action="append", choices=KINDS, help="may repeat (all)")
    parser.add_argument("--per-place", type=int, default=8, help="most calls to strike (8)")
    parser.add_argument("--once", action="store_true", help="let no fault last")
    options = parser.parse_args()
    print("| scenario | faults | calls | places | runs | ended cleanly | harmless | broken |")
    verdicts = []
    with tempfile.TemporaryDirectory() as root:
        make_inputs(Path(root))
        for scenario in SCENARIOS:
            if re.search(options.only, scenario.name):
                sweep = Sweep(scenario, Path(root))
                kinds = [kind for kind in options.kind or KINDS if kind in scenario.kinds]
                verdicts += [sweep_kind(sweep, kind, options) for kind in kinds]
    sys.exit(not (verdicts and all(verdicts)))


if __name__ == "__main__":
    main()
