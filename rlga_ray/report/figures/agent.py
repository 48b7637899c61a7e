"""What a controller chose, met and learned."""

import math
from typing import TYPE_CHECKING

import numpy as np

from rlga_ray.control.states import CHANGES, DIVERSITIES
from rlga_ray.report.curves import Band
from rlga_ray.report.figures.layout import COLOURS, WIDTH, draw_band, name_axes, panels
from rlga_ray.report.inference import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNAL_TITLES = {
    "crossover_rate": "crossover rate",
    "mutation_rate": "mutation rate",
    "reward": "reward",
}


def draw_decisions(figure: "Figure", example: dict[str, Floats], pooled: dict[str, Band]) -> None:
    all_axes = panels(figure, 2, len(SIGNAL_TITLES), height=1.25)
    all_axes[0].set_title("One run", loc="left")
    all_axes[len(SIGNAL_TITLES)].set_title("All runs", loc="left")
    for column, (signal, title) in enumerate(SIGNAL_TITLES.items()):
        upper, lower = all_axes[column :: len(SIGNAL_TITLES)]
        upper.plot(example["generation"], example[signal], ".", color=COLOURS[0], markersize=1.8)
        draw_band(lower, pooled[signal], 0)
        for axes, unit in ((upper, "generations"), (lower, "share of the run (%)")):
            if signal != "reward":
                axes.set_ylim(0, 1.05)
            name_axes(axes, unit, title)


def draw_states(figure: "Figure", counts: Floats) -> None:
    figure.set_size_inches(WIDTH / 2, 2.1)
    figure.set_layout_engine("constrained")
    axes = figure.add_subplot()
    shares = 100 * counts.reshape(len(CHANGES), -1) / max(1, counts.sum())
    shade = np.ma.masked_equal(shares, 0) ** 0.3  # so that rare states show
    axes.imshow(shade, cmap="Blues", vmin=0, vmax=100**0.3, aspect="auto", interpolation="none")
    for row, column in np.argwhere(shares):
        share = shares[row, column]
        text = f"{share:.1f}%" if share >= 0.05 else "<0.1%"
        colour = "white" if share > 30 else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour)
    axes.set_xticks(range(len(DIVERSITIES)), DIVERSITIES)
    axes.set_yticks(range(len(CHANGES)), CHANGES)
    axes.set(xlabel="diversity", ylabel="change of the best cost")


def draw_q_table(figure: "Figure", values: dict[str, Floats]) -> None:
    """`values` has a square for each state: mutation rates by crossover rates, NaN if untried."""
    columns = 4
    rows = math.ceil(len(values) / columns)
    figure.set_size_inches(WIDTH, 0.3 + 1.4 * rows)
    figure.set_layout_engine("constrained")
    for place, (state, square) in enumerate(values.items(), start=1):
        axes = figure.add_subplot(rows, columns, place, title=state)
        half_step = 0.5 / len(square)
        span = half_step, 1 + half_step
        image = axes.imshow(square, origin="lower", extent=(*span, *span), interpolation="none")
        axes.set(xticks=[0.2, 0.6, 1], yticks=[0.2, 0.6, 1])
        figure.colorbar(image, ax=axes, shrink=0.8)
    figure.supxlabel("crossover rate", fontsize="medium")
    figure.supylabel("mutation rate", fontsize="medium")
