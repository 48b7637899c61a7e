"""An instance's best routes."""

from typing import TYPE_CHECKING

import numpy as np

from rlga_ray.experiment.coordinates import Coordinates
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.plot import draw_routes
from rlga_ray.problem.solution import Solution
from rlga_ray.report.figures.layout import WIDTH, label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_VECTOR_CUSTOMERS = 2000  # beyond, a PDF of lines is large and slow to open


def draw_best_routes(
    figure: "Figure", title: str, coordinates: Coordinates, routes: list[list[int]]
) -> None:
    points, is_degrees, ids = coordinates
    # Drawing needs only the places and names of the stops.
    outline = Instance(
        name="",
        demands=np.zeros(len(points), np.int64),
        capacity=1,
        metric="GREAT_CIRCLE" if is_degrees else "EUC_2D",
        points=points[:, ::-1] if is_degrees else points,
        distances="exact",
        ids=tuple(map(label, ids)),
    )
    figure.set_size_inches(WIDTH / 2, 3)
    axes = figure.add_axes((0.17, 0.13, 0.8, 0.78) if is_degrees else (0.02, 0.02, 0.96, 0.89))
    draw_routes(axes, Solution(outline, routes, cost=0))
    axes.set_title(title)
    if is_degrees:
        axes.locator_params(nbins=4)
    else:
        axes.set_axis_off()
    for collection in axes.collections:
        collection.set_rasterized(outline.customers > _MOST_VECTOR_CUSTOMERS)
