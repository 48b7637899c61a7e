"""Greedy reinsertion of removed customers."""

import numpy as np

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.draws import draw, draw_below, pick_below
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.memetic.chain import find_spare_route, has_too_few_routes, insert, objective
from rlga_ray.kernels.memetic.insertion import best_insertion
from rlga_ray.kernels.memetic.layout import REMOVED, RUINED, VECTOR, Chain, Neighbourhood, Tactics
from rlga_ray.kernels.memetic.links import NODE_BITS, NODE_MASK
from rlga_ray.kernels.network import DEPOT, Network, distance


@subroutine
def recreate(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    chain: Chain,
    limit: int,
    key: np.uint64,
) -> bool:
    """Reinsert all removed customers; give up as soon as the objective must exceed `limit`."""
    count = chain.tally[REMOVED]
    _sort_removed(network, chain, count, draw(key, 0))
    sure = _list_sure_routes(network, tactics, chain)
    for index in range(count):
        customer = chain.keys[index] & NODE_MASK
        best = best_insertion(network, near, tactics, chain, customer, sure, draw(key, index + 1))
        if objective(network, chain) + (best >> NODE_BITS) > limit:
            return False
        insert(network, chain, customer, best & NODE_MASK)
    return objective(network, chain) <= limit and not has_too_few_routes(network, chain)


@portable
def _sort_removed(network: Network, chain: Chain, count: int, key: np.uint64) -> None:
    """Into `keys`: at random, by falling demand, far from the depot first, or near it first."""
    order = pick_below(key, 0, 11)
    for index in range(count):
        customer = chain.removed[index]
        rank = draw_below(key, index + 1, 1 << 30)
        if order >= 8:
            rank = distance(network, DEPOT, customer) * (1 if order == 10 else -1)
        elif order >= 4:
            rank = -network.demands[customer]
        entry = (rank << NODE_BITS) | int64(customer)
        for slot in range(index):  # an insertion sort without a branch
            other = chain.keys[slot]
            chain.keys[slot], entry = min(other, entry), max(other, entry)
        chain.keys[index] = entry


@portable
def _list_sure_routes(network: Network, tactics: Tactics, chain: Chain) -> int:
    """Unless all routes are scanned: the ruined ones, then an empty one up to a full vector."""
    if tactics.scanned_routes == len(chain.links) - len(network.demands):
        return 0
    ruined, spare = chain.tally[RUINED], find_spare_route(network, chain)
    for index in range(VECTOR):
        chain.ruined[ruined + index] = spare
    return int64((ruined + VECTOR) & -VECTOR)
