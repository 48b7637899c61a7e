"""An instance as kernels see it: fixed-point integers, with node 0 as the depot."""

from typing import Any, NamedTuple

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, uint64

Array = Any  # a NumPy array on the host, a CuPy array on a GPU
DEPOT = 0


class Network(NamedTuple):
    matrix: Array  # int32 (nodes, nodes), symmetric
    demands: Array  # int64 (nodes,)
    capacity: int


@portable
def distance(network: Network, origin: int, destination: int) -> int:
    return int64(network.matrix[uint64(origin), uint64(destination)])
