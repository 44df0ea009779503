"""What the fault campaigns share: running a program in a folder, and seeing what it left."""

import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from harness import BIN, PATIENCE_SECONDS, TESTDATA, command, run
from interruptions import PROGRESS

__all__ = ["BIN", "PATIENCE_SECONDS", "TESTDATA", "command", "run"]


class Broken(AssertionError):
    """A promise that the programs did not keep."""


def require(holds, complaint):
    if not holds:
        raise Broken(complaint)


def succeed(folder, line, **options):
    done = run(*line.split(), cwd=folder, **options)
    require(done.returncode == 0, f"{line}: exit {done.returncode}: {done.stdout}{done.stderr}")
    return done


def contents(folder):
    """Each file's bytes, without the time of day and the processor's name."""
    varying = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00|% Device: .*")
    return {path.name: varying.sub(b"", path.read_bytes()) for path in Path(folder).iterdir()}


def progress_in(checkpoint):
    """The member of the bundle and its templates done, or None if there is no such file."""
    try:
        return PROGRESS.unpack_from(checkpoint.read_bytes())
    except FileNotFoundError:
        return None
