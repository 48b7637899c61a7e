"""Pictures of routes."""

import io
import math
from pathlib import Path
from typing import TYPE_CHECKING

from rlga_ray.errors import InputError
from rlga_ray.problem.files import require_place_for, write_atomically
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.maps import require_map
from rlga_ray.problem.solution import Solution
from rlga_ray.problem.stated import cost_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELLED = 40
_MANY_ROUTES = 25  # from here on, the legs at the depot would hide the rest


def draw_routes(axes: "Axes", solution: Solution) -> None:
    from matplotlib import colormaps
    from matplotlib.collections import LineCollection

    instance = solution.instance
    points, is_degrees = require_map(instance, "a plot")
    routes = [list(route) for route in solution.routes if len(route)]
    palette = colormaps["tab10" if len(routes) <= 10 else "tab20"]
    colours = [palette(number % palette.N) for number in range(len(routes))]
    width = min(1.4, max(0.3, 20 / math.sqrt(instance.customers)))

    at_depot = [points[[route[0], 0, route[-1]]] for route in routes]
    alpha = 0.2 if len(routes) >= _MANY_ROUTES else 1
    axes.add_collection(LineCollection(at_depot, colors=colours, linewidths=width, alpha=alpha))
    between = [points[route] for route in routes]
    axes.add_collection(LineCollection(between, colors=colours, linewidths=width))
    x, y = points[[customer for route in routes for customer in route]].T
    by_customer = [colour for colour, route in zip(colours, routes, strict=True) for _ in route]
    axes.scatter(x, y, s=10 * width**2, c=by_customer, linewidths=0, zorder=3)
    axes.scatter(points[0, 0], points[0, 1], s=50, c="black", marker="s", zorder=4)
    if instance.ids and instance.customers <= _MOST_LABELLED:
        for own_id, place in zip(instance.ids, points.tolist(), strict=True):
            axes.annotate(
                own_id, place, (4, 4), textcoords="offset points", fontsize=7, parse_math=False
            )

    if is_degrees:
        axes.set(xlabel="longitude", ylabel="latitude")
    squeeze = math.cos(math.radians(points[:, 1].mean())) if is_degrees else 1
    axes.set_aspect(1 / max(squeeze, 0.05), adjustable="datalim")
    count = f"{len(routes)} route{'s' * (len(routes) != 1)}"
    title = f"{instance.name}: cost {cost_text(solution.cost)} ({instance.distances}), {count}"
    axes.set_title(title, parse_math=False)


def require_plottable(instance: Instance, path: Path) -> None:
    """Refuse now what `plot_solution` would refuse after the search."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"cannot write {path}: a plot's name must end in .png, .svg or .pdf")
    require_place_for(path)
    require_map(instance, f"cannot write {path}: a plot")


def plot_solution(solution: Solution, path: Path) -> None:
    require_plottable(solution.instance, path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 8), layout="constrained")
    draw_routes(figure.add_subplot(), solution)
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower(), dpi=150)
    write_atomically(path, image.getvalue())
