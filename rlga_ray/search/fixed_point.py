"""An instance in the integers that kernels work with."""

import math
from dataclasses import dataclass

import numpy as np

from rlga_ray.kernels.network import Network
from rlga_ray.problem.instance import Instance
from rlga_ray.search.backend import Backend

_LEG_LIMIT = 2**30  # a leg is an int32
_COST_LIMIT = 2**40  # a cost shares its int64 with a row number


@dataclass(frozen=True)
class FixedPoint:
    instance: Instance
    network: Network
    scale: float  # kernel units in one unit of distance; a power of two, so division is exact

    def agrees(self, kernel_cost: int, true_cost: float) -> bool:
        """Whether the two differ by no more than the rounding of each leg to kernel units."""
        is_lossless = self.instance.distances == "rounded" and self.scale == 1
        slack = 0 if is_lossless else self.instance.customers + 1
        return abs(kernel_cost - true_cost * self.scale) <= slack


def to_fixed_point(instance: Instance, backend: Backend) -> FixedPoint:
    points = instance.points
    is_explicit = instance.metric == "EXPLICIT"
    longest = float(points.max()) if is_explicit else math.hypot(*np.ptp(points, axis=0))
    room = min(_LEG_LIMIT, _COST_LIMIT / (2 * len(points))) / max(longest, 1e-100)
    scale = 2.0 ** math.floor(math.log2(room))
    if instance.distances == "rounded":
        scale = min(scale, 1.0)

    matrix = np.empty((len(points), len(points)), dtype=np.int32)
    for node, point in enumerate(points):
        legs = point if is_explicit else np.sqrt(((points - point) ** 2).sum(axis=1))
        if instance.distances == "rounded":
            legs = np.floor(legs + 0.5)
        matrix[node] = np.floor(legs * scale + 0.5)
    to_device = backend.xp.array
    return FixedPoint(
        instance, Network(to_device(matrix), to_device(instance.demands), instance.capacity), scale
    )
