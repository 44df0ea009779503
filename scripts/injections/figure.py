"""Plots the share found against amplitude, with a panel for each band."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from .record import METHODS
from .shares import Band

COLUMNS, PANEL_INCHES, DOTS_PER_INCH, COLOUR_COUNT = 4, (2.6, 1.9), 110, 64
STYLES = (("#d55e00", "s--", 0.992), ("#0072b2", "o-", 1.008))  # the nudge parts equal points


def plot_band(axes: Axes, band: Band) -> None:
    for method, shares, (colour, style, nudge) in zip(METHODS, band.shares, STYLES, strict=True):
        values, lows, highs = 100 * np.array([(s.value, s.low, s.high) for s in shares]).T
        errors = abs(np.array([lows, highs]) - values)
        looks = {"color": colour, "markersize": 3.5, "linewidth": 1.2, "elinewidth": 0.6}
        axes.errorbar(band.amplitudes * nudge, values, errors, fmt=style, label=method, **looks)  # type: ignore[arg-type]
    axes.set_title(band.name + (f": ratio {band.ratio.value:.2f}" if band.ratio else ""), size=10)
    axes.set(xscale="log", ylim=(-4, 104), yticks=(0, 50, 100))
    ticks = band.amplitudes[::2]
    axes.set_xticks(ticks, [f"{tick:.2g}" for tick in ticks])
    axes.minorticks_off()
    axes.grid(axis="y", color="0.9")
    axes.spines[["top", "right"]].set_visible(False)


def plot(campaigns: list[tuple[str, list[Band]]], path: Path) -> None:
    row_counts = [math.ceil(len(bands) / COLUMNS) for _, bands in campaigns]
    height = PANEL_INCHES[1] * sum(row_counts) + 0.6 * len(campaigns)
    figure = Figure((PANEL_INCHES[0] * COLUMNS, height), layout="constrained")
    parts = figure.subfigures(len(campaigns), squeeze=False, height_ratios=row_counts)[:, 0]
    for part, row_count, (title, bands) in zip(parts, row_counts, campaigns, strict=True):
        part.suptitle(title, weight="bold", parse_math=False)
        part.supxlabel("Pulse height, in standard deviations of the white noise", size=10)
        part.supylabel("Pulsars found, %", size=10)
        for place, band in enumerate(bands):
            plot_band(part.add_subplot(row_count, COLUMNS, place + 1), band)
        part.axes[-1].legend(loc="lower right", frameon=False, fontsize=9)
    figure.savefig(path, dpi=DOTS_PER_INCH, format="png")
    Image.open(path).convert("RGB").quantize(COLOUR_COUNT).save(path, "png", optimize=True)
