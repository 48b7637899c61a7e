"""What all figures share. Margins are fixed, since an automatic layout doubles the time."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from rlga_ray.report.curves import Band
from rlga_ray.report.formats import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH = 7.0  # inches: a page of two columns
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_DASHES = ["-", "--", "-.", ":"]
_LEGEND_COLUMNS, _LEGEND_ROW = 4, 0.17


def label(name: str, most: int = 26) -> str:
    name = printable(name)
    return name if len(name) <= most else f"{name[: most - 9]}…{name[-8:]}"


def pen(number: int) -> dict[str, Any]:
    """The same for a method in every figure, and told apart in grey print too."""
    return {"color": COLOURS[number % len(COLOURS)], "linestyle": _DASHES[number % len(_DASHES)]}


def panels(
    figure: "Figure", rows: int, columns: int, height: float = 1.6, legend: Sequence[str] = ()
) -> "list[Axes]":
    """Axes `height` inches high, row by row, below a legend of methods."""
    legend_height = _LEGEND_ROW * math.ceil(len(legend) / _LEGEND_COLUMNS)
    left, below, above = 0.62, 0.42, 0.24
    cell_width, cell_height = (WIDTH - 0.1) / columns, height + below + above
    total = rows * cell_height + legend_height
    figure.set_size_inches(WIDTH, total)
    if legend:
        _add_legend(figure, legend)
    return [
        figure.add_axes(
            (
                (column * cell_width + left) / WIDTH,
                ((rows - 1 - row) * cell_height + below) / total,
                (cell_width - left - 0.04) / WIDTH,
                height / total,
            )
        )
        for row in range(rows)
        for column in range(columns)
    ]


def name_axes(axes: "Axes", x: str, y: str) -> None:
    """Labels at fixed distances, and few ticks with short numbers."""
    width, height = np.divide(axes.bbox.size, axes.figure.dpi)
    axes.set_xlabel(x)
    axes.set_ylabel(y)
    axes.xaxis.set_label_coords(0.5, -0.25 / height)
    axes.yaxis.set_label_coords(-0.41 / width, 0.5)
    axes.xaxis.set_major_formatter(lambda value, _: short_number(value, plain_below=1e4))
    axes.yaxis.set_major_formatter(lambda value, _: short_number(value, plain_below=1e5))
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "linear":
            axis.get_major_locator().set_params(nbins=4)  # type: ignore[call-arg]


def log_x(axes: "Axes", low: float, high: float) -> None:
    high = max(high, 2 * low)
    axes.set_xscale("log")
    axes.minorticks_off()
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for factors in ([1], [1, 3], [1, 2, 5], range(1, 10)):
        ticks = [f * 10.0**p for p in powers for f in factors if low <= f * 10.0**p <= high]
        if len(ticks) >= 3:
            break
    axes.set_xticks(ticks[:: math.ceil(len(ticks) / 5)])
    axes.set_xlim(low, high)


def short_number(value: float, plain_below: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= max(size, plain_below):
            return f"{value / size:.5g}{suffix}"
    return f"{round(value, 12) + 0.0:.5g}".replace("-", "−")


def draw_band(axes: "Axes", band: Band, number: int) -> None:
    style = pen(number)
    axes.fill_between(band.x, band.low, band.high, color=style["color"], alpha=0.15, linewidth=0)
    axes.plot(band.x, band.middle, **style)


def _add_legend(figure: "Figure", methods: Sequence[str]) -> None:
    from matplotlib.lines import Line2D

    figure.legend(
        [Line2D([], [], **pen(number)) for number in range(len(methods))],
        list(map(label, methods)),
        loc="upper right",
        ncols=_LEGEND_COLUMNS,
        borderaxespad=0.1,
    )
