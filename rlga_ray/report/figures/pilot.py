"""The usual plots of a two-level factorial design."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import ndtri

from rlga_ray.report.figures.layout import COLOURS, WIDTH, label, pen
from rlga_ray.report.inference import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_EFFECTS, _MOST_NAMED = 15, 5


class Interaction(NamedTuple):
    across: str
    across_levels: list[str]
    lines: list[str]  # the other factor at each of its levels
    means: Floats  # a row for each line


def draw_effects(
    figure: "Figure", response: str, terms: list[str], effects: Floats, error: float, margin: float
) -> None:
    """`margin` is half an interval's width. It and `error` are NaN without replicates."""
    largest = np.argsort(-np.abs(effects), kind="stable")[:_MOST_EFFECTS]
    figure.set_size_inches(WIDTH, max(2.1, 0.6 + 0.16 * len(largest)))
    figure.set_layout_engine("constrained")
    axes = figure.add_subplot(1, 2, 1, title="Effects", xlabel=f"effect on {response}")
    rows = range(len(largest))
    axes.axvline(0, color="0.5", linewidth=0.6)
    axes.errorbar(effects[largest], rows, xerr=margin if margin > 0 else None, fmt="o", capsize=2)
    axes.set_yticks(rows, [terms[term] for term in largest])
    axes.set_ylim(len(largest) - 0.5, -0.5)
    axes.locator_params("x", nbins=5)
    _half_normal(figure.add_subplot(1, 2, 2, title="Half-normal plot"), terms, effects, error)


def draw_interactions(figure: "Figure", response: str, interactions: list[Interaction]) -> None:
    figure.set_size_inches(min(WIDTH, WIDTH / 2 * len(interactions)), 2.2)
    figure.set_layout_engine("constrained")
    for place, interaction in enumerate(interactions, start=1):
        axes = figure.add_subplot(1, len(interactions), place)
        for number, means in enumerate(interaction.means):
            axes.plot(means, marker="o", label=label(interaction.lines[number], 32), **pen(number))
        axes.set_xticks([0, 1], [label(level, 16) for level in interaction.across_levels])
        axes.set(xlim=(-0.25, 1.25), xlabel=interaction.across, ylabel=f"mean {response}")
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)


def _half_normal(axes: "Axes", terms: list[str], effects: Floats, error: float) -> None:
    order = np.argsort(np.abs(effects), kind="stable")
    sizes = np.abs(effects)[order]
    quantiles = ndtri(0.5 + 0.5 * (np.arange(len(order)) + 0.5) / len(order))
    axes.plot(quantiles, sizes, "o", color=COLOURS[0])
    end = 1.15 * quantiles[-1]
    if error > 0:
        axes.plot([0, end], [0, end * error], color="0.5", linewidth=0.6, linestyle="--")
    for x, y, term in list(zip(quantiles, sizes, order, strict=True))[-_MOST_NAMED:]:
        axes.annotate(terms[term], (x, y), (4, 2), textcoords="offset points")
    axes.set(xlim=(0, end), xlabel="half-normal quantile", ylabel="absolute effect")
    axes.set_ylim(bottom=0)
