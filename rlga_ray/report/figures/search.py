"""The course of the search on one instance: the paper's Figures 2 to 4."""

from typing import TYPE_CHECKING

from rlga_ray.report.curves import Band
from rlga_ray.report.figures.layout import draw_band, label, log_x, name_axes, panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Bands = dict[int, Band]  # by the method's place in the experiment


def draw_search(
    figure: "Figure",
    instance: str,
    methods: list[str],
    costs: dict[str, Bands],
    diversity: Bands,
    best_known: float | None,
) -> None:
    """`costs` has the bands for each unit of work."""
    shape = (1, 3) if len(costs) == 2 else (2, 2)
    *cost_axes, diversity_axes = panels(figure, *shape, legend=methods)
    cost_axes[0].set_title(label(instance, 40), loc="left")
    bottom, top = _cost_range(costs["generations"], best_known)
    for axes, (unit, bands) in zip(cost_axes, costs.items(), strict=True):
        for number, band in bands.items():
            draw_band(axes, band, number)
        if best_known is not None:
            axes.axhline(best_known, color="0.3", linewidth=0.6, linestyle=":")
        in_view = [band.x[max(0, (band.low > top).sum() - 1)] for band in bands.values()]
        log_x(axes, min(in_view), max(band.x[-1] for band in bands.values()))
        axes.set_ylim(bottom, top)
        name_axes(axes, unit, "best cost")
    for number, band in diversity.items():
        draw_band(diversity_axes, band, number)
    diversity_axes.set_xlim(left=0)
    name_axes(diversity_axes, "generations", "diversity")


def _cost_range(bands: Bands, best_known: float | None) -> tuple[float, float]:
    """Leaves out the first steep fall, which would flatten the differences at the end."""
    lowest = min(band.low[-1] for band in bands.values())
    worst_end = max(band.high[-1] for band in bands.values())
    start = max(band.high[0] for band in bands.values())
    top = min(start, lowest + max(3 * (worst_end - lowest), 0.05 * lowest))
    bottom = lowest if best_known is None else min(lowest, best_known)
    margin = 0.05 * (top - bottom) or 0.01 * top or 1
    return bottom - margin, top + margin
