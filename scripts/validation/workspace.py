"""Runs the programs in a folder."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 1800


@dataclass(frozen=True)
class Workspace:
    programs: Path
    folder: Path

    def within(self, name: str) -> "Workspace":
        (self.folder / name).mkdir()
        return Workspace(self.programs, self.folder / name)

    def run(self, program: str, *words: object, most_exit_code: int = 0) -> str:
        command = [str(self.programs / program), *map(str, words)]
        done = subprocess.run(
            command,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        if not 0 <= done.returncode <= most_exit_code:
            sys.exit(f"error: {' '.join(command)}: {done.stdout}{done.stderr}")
        return done.stdout.strip()

    def verdict(self, *words: object) -> str:
        return self.run("orbitcomb-validator", *words, most_exit_code=1)

    def synthesise(self, name: str, samples: int, seed: int, *recipe: object) -> None:
        self.run(
            "orbitcomb-tool", "synth", "-o", name, "--seed", seed, "--samples", samples, *recipe
        )

    def lines(self, name: str | Path) -> list[str]:
        return (self.folder / name).read_text().splitlines()

    def write_lines(self, name: str, lines: list[str]) -> None:
        (self.folder / name).write_text("".join(line + "\n" for line in lines))
