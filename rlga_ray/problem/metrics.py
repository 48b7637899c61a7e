"""Distances between nodes, many at a time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlga_ray.problem.instance import Instance

Floats = NDArray[np.float64]

EARTH_RADIUS = 6371.0088  # the mean, in kilometres
GEO_RADIUS = 6378.388  # TSPLIB defines GEO with this radius and this value of pi
GEO_PI = 3.141592


def legs(instance: Instance, origins: ArrayLike, destinations: ArrayLike) -> Floats:
    """The distances under the instance's rule. The two arrays of nodes are broadcast."""
    origins, destinations = np.asarray(origins), np.asarray(destinations)
    lengths = _unrounded(instance, origins, destinations)
    if instance.distances == "rounded":
        if instance.metric in ("CEIL_2D", "ATT"):
            lengths = np.ceil(lengths)
        else:
            lengths = np.floor(lengths + (1.0 if instance.metric == "GEO" else 0.5))
    return np.where(origins == destinations, 0.0, lengths)


def geo_degrees(points: Floats) -> Floats:
    """Degrees from TSPLIB's DDD.MM, where the decimals are minutes."""
    whole = np.trunc(points)
    return whole + 5 * (points - whole) / 3


def _unrounded(
    instance: Instance, origins: NDArray[np.intp], destinations: NDArray[np.intp]
) -> Floats:
    points, metric = instance.points, instance.metric
    if metric == "EXPLICIT":
        return points[origins, destinations]
    start, end = points[origins], points[destinations]
    if metric == "GREAT_CIRCLE":
        return EARTH_RADIUS * _angle(np.radians(start), np.radians(end))
    if metric == "GEO":
        start, end = (GEO_PI * geo_degrees(place) / 180 for place in (start, end))
        return GEO_RADIUS * _angle(start, end)
    dx, dy = start[..., 0] - end[..., 0], start[..., 1] - end[..., 1]
    if metric == "MAN_2D":
        return np.abs(dx) + np.abs(dy)
    squares = dx * dx + dy * dy
    return np.sqrt(squares / 10 if metric == "ATT" else squares)


def _angle(start: Floats, end: Floats) -> Floats:
    """The haversine formula, which stays accurate for points that are close."""
    halves = np.sin(np.abs(start - end) / 2) ** 2
    haversine = halves[..., 0] + np.cos(start[..., 0]) * np.cos(end[..., 0]) * halves[..., 1]
    angle: Floats = 2 * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))
    return angle
