"""Clarke and Wright's savings: routes are joined end to end, the largest saving first."""

from typing import NamedTuple

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.network import DEPOT, Array, Network, distance


class Paths(NamedTuple):
    """Undirected paths of customers. Loads and lengths are valid at their two ends."""

    links: Array  # int64 (n + 1, 2): a customer's neighbours on its path; an end's last is DEPOT
    far_ends: Array  # int64 (n + 1,)
    loads: Array  # int64 (n + 1,)
    lengths: Array  # int64 (n + 1,)


@portable
def join_paths(_item: int, _lane: int, network: Network, paths: Paths, pairs: Array) -> None:
    """Try each pair of customers in turn. It is one item, as each join depends on the last."""
    for index in range(len(pairs)):
        first, second = int64(pairs[index, 0]), int64(pairs[index, 1])
        are_ends = paths.links[first, 1] == DEPOT and paths.links[second, 1] == DEPOT
        if not are_ends or paths.far_ends[first] == second:
            continue
        load = paths.loads[first] + paths.loads[second]
        length = paths.lengths[first] + paths.lengths[second] + distance(network, first, second)
        length -= distance(network, first, DEPOT) + distance(network, DEPOT, second)
        if load > network.capacity or length > network.max_length:
            continue
        paths.links[first, int64(paths.links[first, 0] != DEPOT)] = second
        paths.links[second, int64(paths.links[second, 0] != DEPOT)] = first
        start, end = paths.far_ends[first], paths.far_ends[second]
        paths.far_ends[start], paths.far_ends[end] = end, start
        paths.loads[start] = paths.loads[end] = load
        paths.lengths[start] = paths.lengths[end] = length
