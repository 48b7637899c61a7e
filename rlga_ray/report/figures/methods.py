"""The methods side by side."""

from typing import TYPE_CHECKING

import numpy as np

from rlga_ray.report.figures.layout import WIDTH, label, log_x, name_axes, panels, pen
from rlga_ray.report.inference import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_gaps(figure: "Figure", instances: list[str], gaps: dict[str, Floats]) -> None:
    """`gaps` has the least, mean and greatest gap of each method, a column for each instance."""
    rows = np.arange(len(instances))
    figure.set_size_inches(WIDTH, 0.9 + len(instances) * max(0.16, 0.08 * len(gaps)))
    figure.set_layout_engine("constrained")
    axes, marks = figure.add_subplot(), []
    for number, (least, mean, greatest) in enumerate(gaps.values()):
        y, colour = rows + 0.7 * ((number + 0.5) / len(gaps) - 0.5), pen(number)["color"]
        axes.hlines(y, least, greatest, color=colour, linewidth=0.9)
        marks += axes.plot(mean, y, "osD^v"[number % 5], color=colour)
    for row in rows[1:]:
        axes.axhline(row - 0.5, color="0.85", linewidth=0.4)
    axes.set_yticks(rows, list(map(label, instances)))
    axes.set_ylim(len(instances) - 0.5, -0.5)
    axes.set_xlabel("gap to the least cost known or found (%)")
    figure.legend(marks, list(map(label, gaps)), loc="outside upper right", ncols=4)


def draw_time_to_target(
    figure: "Figure", methods: list[str], work: dict[str, dict[int, Floats]]
) -> None:
    """`work` has, for each unit and each method's number, what every run needed."""
    all_axes = panels(figure, 1, len(work), legend=methods)
    for axes, (unit, by_method) in zip(all_axes, work.items(), strict=True):
        pooled = np.concatenate(list(by_method.values()))
        shown = pooled[np.isfinite(pooled) & (pooled > 0)]
        low, high = (shown.min() / 1.5, shown.max() * 1.5) if len(shown) else (1, 10)
        for number, needed in by_method.items():
            x = np.r_[low, np.sort(needed[np.isfinite(needed)]).clip(min=low), high]
            reached = np.searchsorted(np.sort(needed), x, side="right")
            axes.step(x, 100 * reached / len(needed), where="post", **pen(number))
        log_x(axes, low, high)
        axes.set_ylim(0, 102)
        name_axes(axes, unit, "runs at the target (%)")
