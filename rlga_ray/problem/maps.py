"""Where an instance's nodes lie on a map."""

from typing import NamedTuple

from rlga_ray.errors import InputError
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.metrics import Floats, geo_degrees


class Map(NamedTuple):
    points: Floats  # (nodes, 2): x and y, or longitude and latitude
    is_degrees: bool


def map_of(instance: Instance) -> Map | None:
    """None for a matrix that came without coordinates."""
    points = instance.positions if instance.metric == "EXPLICIT" else instance.points
    if points is None:
        return None
    if instance.metric == "GEO":
        points = geo_degrees(points)
    is_degrees = instance.metric in ("GEO", "GREAT_CIRCLE") or instance.positions_are_degrees
    return Map(points[:, ::-1] if is_degrees else points, is_degrees)


def require_map(instance: Instance, purpose: str) -> Map:
    if (found := map_of(instance)) is None:
        raise InputError(f"{purpose} needs coordinates, and {instance.name} has only a matrix")
    return found
