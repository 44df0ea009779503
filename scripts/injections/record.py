"""The file that measuring writes and reporting reads."""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

FORMAT = 1
METHODS = ("brp4", "precise")


@dataclass(frozen=True)
class Trial:
    """A pulsar, with the significance of each method's best row for it, or 0."""

    band: int
    hz: float
    amplitude_sigmas: float
    orbit: list[float]
    at_spin: list[float]
    at_any_harmonic: list[float]


@dataclass(frozen=True)
class Record:
    title: str
    command: str
    bands_hz: list[list[float]]
    blank_count: int
    false_alarms: list[list[float]]  # each method's significances in all the blank workunits
    trials: list[Trial]

    def write(self, path: Path) -> None:
        path.write_text(json.dumps({"format": FORMAT, **asdict(self)}) + "\n")

    @staticmethod
    def read(path: Path) -> "Record":
        try:
            fields = json.loads(path.read_text())
            if fields.pop("format") != FORMAT:
                raise ValueError("it has another format")
            return Record(**{**fields, "trials": [Trial(**trial) for trial in fields["trials"]]})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            sys.exit(f"error: {path}: cannot be read as a campaign's measurements: {error}")
