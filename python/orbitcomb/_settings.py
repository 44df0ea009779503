"""The settings, which the library checks and gives their defaults."""

import os
from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np

from ._context import Context
from ._library import FilePath, encode, library


class Settings(TypedDict, total=False):
    """The keywords that change a search, named after the options of the program `orbitcomb`.

    None stands for the default. A duration is a number of seconds, or text such as "90m".
    """

    f_max: float | None
    """The highest fundamental frequency, in Hz."""
    f_min: float | None
    """The lowest fundamental frequency, in Hz."""
    false_alarm: float | None
    """The probability that noise gives a candidate in one spectrum."""
    padding: float | None
    """The FFT's length over the number of samples."""
    box: int | None
    """The width of the running median, in bins."""
    whitening: bool | None
    """Whether a workunit is whitened and zapped under brp4. Everything else always is."""
    method: str | None
    """Either "precise" or "brp4"."""
    revision: int | None
    """Of the method "precise". Workunits get 1, and all other series 2."""
    no_cleaning: bool | None
    """Leaves dropouts, spikes, steps and drifts in the series."""
    pb_min: float | str | None
    """Makes a bank for orbits of this period and longer."""
    pb_max: float | str | None
    """The longest orbital period."""
    mc_max: float | None
    """The heaviest companion, in solar masses."""
    mp_min: float | None
    """The lightest pulsar, in solar masses."""
    sin_i_max: float | None
    """The largest sine of the inclination."""
    acc_max: float | None
    """Makes a bank for accelerations up to this either way, in m/s^2."""
    jerk_max: float | None
    """The largest jerk either way, in m/s^3."""
    mismatch: float | None
    """The share of its power that a covered pulsar may lose."""
    coverage: float | None
    """The share of orbits that must be covered."""
    tobs: float | str | None
    """The duration of the data that a bank is for."""
    staged: bool | None
    """Searches the halves of the series first, and follows only what stands out in them."""
    staged_loss: float | None
    """The share of the faintest pulsars that the halves may miss."""
    ecc_max: float | None
    """The largest eccentricity of the orbits, for a search in stages."""
    backend: str | None
    """One of "auto", "reference", "cpu", "cuda" and "opencl"."""
    device: int | None
    """The GPU's number within the back end."""
    nthreads: int | None
    """The number of CPU threads."""
    simd: str | None
    """Forces the CPU's vector instructions, such as "baseline"."""
    no_16_bit: bool | None
    """Computes every template in single precision, without a screen in 16 bits. No row changes."""
    separate_launches: bool | None
    """Launches each stage on a GPU by itself, as cards other than NVIDIA's need. No row changes."""
    bank_format: str | None
    """The format of a bank's file: "brp4" or "peasoup"."""
    zap_format: str | None
    """The format of a zap list's file: "brp4", "presto", "birds" or "peasoup"."""
    signedness: str | None
    """How to read the integers of a .tim file: "auto", "signed" or "unsigned"."""


class BeamSettings(Settings, total=False):
    """Those keywords, and the ones that are named after the options of `orbitcomb-beam`."""

    dm_max: float | None
    """The highest dispersion measure, in pc/cm^3. A filterbank needs it."""
    dm_min: float | None
    """The lowest, although DM 0 is always searched too."""
    dm_loss: float | None
    """The share of the S/N that the steps in DM and downsampling may cost."""
    dm_step: float | None
    """Takes equal steps in DM instead, with no downsampling."""
    no_mask: bool | None
    """Masks and clips no interference."""
    ignore_channels: str | None
    """Channels to leave out, such as "0:10,57", counted from 0 at the lowest frequency."""
    ignore_channels_file: FilePath | None
    """A file with such a list, or a kill file of zeros and ones."""
    polarisations: str | None
    """One of "auto", "sum" and "first"."""
    beam_radius: float | None
    """The degrees within which a known pulsar can show."""
    memory_gb: float | None
    """The most memory to use."""


def as_number(name: str, value: Any) -> float:
    # float() alone would take True, and would drop the unit of some of numpy's time intervals.
    if np.ndim(value) != 0 or np.asarray(value).dtype.kind not in "iuf":
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def context_with(settings: Mapping[str, object], allowed: type = Settings) -> Context:
    context, types = Context(), allowed.__annotations__
    for name, value in settings.items():
        if name not in types:
            known = ", ".join(types)
            raise TypeError(f"unexpected keyword argument {name!r}; the settings are {known}")
        if isinstance(value, str | os.PathLike):
            context.call(library.orbitcomb_set, name.encode(), encode(value))
        elif types[name] == bool | None and isinstance(value, bool | np.bool_):
            context.call(library.orbitcomb_set_number, name.encode(), float(value))
        elif value is not None:
            context.call(library.orbitcomb_set_number, name.encode(), as_number(name, value))
    return context
