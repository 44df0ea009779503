"""Gives the fuzz targets all that fuzzing has found, and seeded mutations of valid files."""

import math
import os
import random
import re
import struct
import subprocess
from pathlib import Path

import seeds
from harness import PATIENCE_SECONDS, Case, main

FOUND = Path(__file__).resolve().parent / "found"
FUZZER = Path(os.environ["ORBITCOMB_FUZZER"]).resolve()
MUTATIONS_PER_TARGET = 300
EDGES = (0, -1, 0.5, 1, 16, 2**24, 2**31, 2**32, 1e-45, 1e-320, 3e38, 1e308, math.inf, math.nan)
NUMBER = re.compile(rb"-?[0-9][0-9.e]*")


def mutated(data, generator):
    start = generator.randrange(len(data) + 1)
    end = start + generator.choice((1, 2, 8, 40))
    edge = generator.choice(EDGES)
    numbers = list(NUMBER.finditer(data))
    kind = generator.randrange(8)
    if kind < 3 and numbers:
        start, end = generator.choice(numbers).span()
        return data[:start] + str(edge).encode() + data[end:]
    if kind < 5:
        start = 4 * generator.randrange(min(40, len(data) // 4) + 1)
        word = struct.pack("<d", edge)
        return data[:start] + word + data[start + len(word) :]
    part = data[start:end]
    return data[:start] + (generator.randbytes(len(part)), b"", 2 * part)[kind % 3] + data[end:]


class Replay(Case):
    def replay(self, target, paths):
        self.assertTrue(paths)
        done = subprocess.run(
            [FUZZER, *(path.resolve() for path in paths)],
            env=os.environ | {"ORBITCOMB_FUZZ": target, "TMPDIR": "/dev/shm"},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr.rpartition("Running ")[2])
        self.assertEqual(done.stderr.count("Running "), len(paths))

    def test_what_fuzzing_found(self):
        for folder in sorted(FOUND.iterdir()):
            with self.subTest(folder.name):
                self.replay(folder.name, sorted(folder.iterdir()))

    def test_mutated_files(self):
        for target in seeds.make_all():
            generator = random.Random(target)
            originals = [path.read_bytes() for path in sorted(Path(target).iterdir())]
            for number in range(MUTATIONS_PER_TARGET):
                data = generator.choice(originals)
                for _ in range(1 + number % 3):
                    data = mutated(data, generator)
                Path(target, f"mutation-{number}").write_bytes(data)
            with self.subTest(target):
                self.replay(target, sorted(Path(target).iterdir()))


if __name__ == "__main__":
    main()
