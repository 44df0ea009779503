"""The noise that pulsars are added to, and the workunits that hold both."""

import gzip
import math
import struct
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.floating[Any]]

HEADER = struct.Struct("<15d3I1036x")
SAMPLE_US, OBSERVATION_S, SCALE, SAMPLE_COUNT = 0, 1, 14, 17
STEPS_PER_4_BIT_CODE = 8
DEAD_BLOCK_SAMPLES = 1024
MADE_SAMPLE_US, MADE_SIGMA_STEPS, RED_KNEE_HZ, RED_FLAT_HZ = 64.0, 12, 5, 0.1


@dataclass(frozen=True)
class Series:
    steps: Reals  # of an 8-bit workunit
    sample_us: float
    scale: float

    @property
    def sample_s(self) -> float:
        return self.sample_us * 1e-6

    @cached_property
    def is_live(self) -> NDArray[np.bool_]:
        """False in padding and saturation, where a real pulsar would leave no trace either."""
        starts = np.arange(0, len(self.steps), DEAD_BLOCK_SAMPLES)
        varies = np.minimum.reduceat(self.steps, starts) < np.maximum.reduceat(self.steps, starts)
        return np.repeat(varies, DEAD_BLOCK_SAMPLES)[: len(self.steps)]

    @cached_property
    def live_span_s(self) -> tuple[float, float]:
        first, from_end = int(self.is_live.argmax()), int(self.is_live[::-1].argmax())
        return first * self.sample_s, (len(self.steps) - from_end) * self.sample_s

    @cached_property
    def white_sigma_steps(self) -> float:
        return float(np.diff(self.steps)[self.is_live[1:]].std()) / math.sqrt(2)

    def codes_with(self, signal_sigmas: Reals, chance: np.random.Generator) -> NDArray[np.int8]:
        """Rounds at random and without bias: plain rounding would drop a signal that is fainter
        than half a step from samples that are whole numbers already."""
        exact = self.steps + signal_sigmas * self.is_live * np.float32(self.white_sigma_steps)
        whole = np.floor(exact)
        whole += chance.random(len(whole), np.float32) < exact - whole
        codes: NDArray[np.int8] = np.clip(whole, -128, 127).astype(np.int8)
        return codes

    def write(self, path: Path, signal_sigmas: Reals, chance: np.random.Generator) -> None:
        fields: list[float] = [0] * (SAMPLE_COUNT + 1)
        fields[SAMPLE_US], fields[OBSERVATION_S] = self.sample_us, len(self.steps) * self.sample_s
        fields[SCALE], fields[SAMPLE_COUNT] = self.scale, len(self.steps)
        path.write_bytes(HEADER.pack(*fields) + self.codes_with(signal_sigmas, chance).tobytes())


def read_workunit(path: Path) -> Series:
    """Of a file that orbitcomb-tool has checked. The samples keep their values."""
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = gzip.decompress(content)
    fields = HEADER.unpack_from(content)
    scale, codes = fields[SCALE], np.frombuffer(content, np.uint8, offset=HEADER.size)
    if path.suffix == ".bin4":
        codes = np.stack([codes >> 4, codes & 15], axis=1).ravel() * STEPS_PER_4_BIT_CODE
        scale *= STEPS_PER_4_BIT_CODE
    steps = codes[: fields[SAMPLE_COUNT]].view(np.int8).astype(np.float32)
    series = Series(steps, fields[SAMPLE_US], scale)
    if not series.is_live.any():
        sys.exit(f"error: {path}: the samples are constant")
    return series


def make_noise(
    sample_count: int, chance: np.random.Generator, sample_us: float = MADE_SAMPLE_US
) -> Series:
    """White and red noise with no mean, and so with nothing that hinders brp4's whitening."""
    hz = np.fft.rfftfreq(sample_count, sample_us * 1e-6).astype(np.float32)
    gain = MADE_SIGMA_STEPS * np.sqrt(1 + RED_KNEE_HZ**2 / (hz**2 + RED_FLAT_HZ**2))
    spectrum = np.fft.rfft(chance.standard_normal(sample_count, np.float32)) * gain
    steps = np.fft.irfft(spectrum, sample_count).astype(np.float32)
    return Series(np.rint(steps), sample_us, MADE_SIGMA_STEPS)
