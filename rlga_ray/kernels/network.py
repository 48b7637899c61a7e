"""An instance as kernels see it: fixed-point integers, with node 0 as the depot."""

import math
from typing import Any, NamedTuple

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.floats import arcsine, product
from rlga_ray.kernels.integers import int64, unsigned

Array = Any  # a NumPy array on the host, a CuPy array on a GPU
DEPOT = 0
NO_LIMIT = 1 << 60
INFEASIBLE = 1 << 40  # every feasible solution costs less

# A tuple's length is part of its type, so `if len(flag)` is settled when a kernel is compiled
# and instances without the feature pay nothing for it.
Flag = tuple[int, ...]
ON: Flag = (1,)
OFF: Flag = ()


class Network(NamedTuple):
    matrix: Array  # int32 (nodes, nodes), if has_matrix
    points: Array  # float64 (nodes, 3), otherwise; on a sphere, they lie on it
    radius: float  # of that sphere; 0 for a plane
    fine_scale: float  # a distance between points is multiplied by this and rounded,
    coarse_scale: int  # and then by this
    rounds_up: int  # 1 under a length limit, so that a route that seems to fit does fit
    allowance: float  # added before that, for the instance's own rounding
    demands: Array  # int64 (nodes,)
    capacity: int
    service_times: Array  # int64 (nodes,), if is_constrained
    max_length: int  # NO_LIMIT if there is none
    fewest_routes: int
    most_routes: int
    has_matrix: Flag
    is_constrained: Flag  # by a length limit, a fleet limit, one-way distances or a sphere

    def variant(self) -> str:
        """Tells apart the networks that need kernels of their own."""
        return "".join(str(len(field)) for field in self if isinstance(field, tuple))


@portable
def distance(network: Network, origin: int, destination: int) -> int:
    start, end = unsigned(origin), unsigned(destination)
    if len(network.has_matrix):
        return int64(network.matrix[start, end])
    across = network.points[start, 0] - network.points[end, 0]
    along = network.points[start, 1] - network.points[end, 1]
    squared = product(across, across) + product(along, along)
    if len(network.is_constrained) and network.radius > 0:
        up = network.points[start, 2] - network.points[end, 2]
        half_chord = math.sqrt(squared + product(up, up)) / (2 * network.radius)
        length = product(2 * network.radius, arcsine(min(half_chord, 1.0)))
    else:
        length = math.sqrt(squared)
    length *= network.fine_scale  # a power of two, so fusing it with the sum changes nothing
    if len(network.is_constrained) and network.rounds_up:
        return int64(math.ceil(length + network.allowance))
    return int64(length + 0.5) * network.coarse_scale
