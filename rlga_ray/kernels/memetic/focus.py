"""Where annealing works: everywhere for a founder, around what has changed for a child."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw_below
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.memetic.chain import is_depot
from rlga_ray.kernels.memetic.layout import (
    FOCUSED,
    LOGGED,
    NODE_ENTRY,
    UNSERVED,
    Chain,
    Neighbourhood,
)
from rlga_ray.kernels.memetic.links import route_of
from rlga_ray.kernels.network import Network


@portable
def focus_on_all(network: Network, chain: Chain) -> None:
    """All customers that are in a route; the others belong to another worker's part."""
    count = 0
    for customer in range(1, len(network.demands)):
        chain.focus[count] = customer
        count += int64(route_of(chain, customer) != UNSERVED)
    chain.tally[FOCUSED] = count


@portable
def focus_on_changes(
    network: Network, near: Neighbourhood, chain: Chain, least: int, key: np.uint64
) -> None:
    """The customers in the log, or a random one, and their neighbours until there are `least`."""
    count = 0
    for top in range(0, chain.tally[LOGGED], NODE_ENTRY):
        if not is_depot(network, chain.log[top]):
            count = _include(chain, count, int64(chain.log[top]))
    if count == 0:
        count = _include(chain, count, 1 + draw_below(key, 0, len(network.demands) - 1))
    index = 0
    while index < count < least:
        for rank in range(near.nearest.shape[1]):
            if count < least:
                count = _include(chain, count, int64(near.nearest[chain.focus[index], rank]))
        index += 1
    for index in range(count):
        chain.marks[chain.focus[index]] = 0
    chain.tally[FOCUSED] = count


@portable
def _include(chain: Chain, count: int, customer: int) -> int:
    if chain.marks[customer]:
        return count
    chain.marks[customer] = 1
    chain.focus[count] = customer
    return count + 1
