"""Greedy reinsertion of removed customers."""

import numpy as np

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.draws import draw, draw_below
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.chain import (
    find_spare_route,
    has_too_few_routes,
    insert,
    objective,
    place,
    priced,
)
from rlga_ray.kernels.memetic.layout import (
    GAPS,
    REMOVED,
    TIME_PRICE,
    UNSERVED,
    Chain,
    Neighbourhood,
    Tactics,
)
from rlga_ray.kernels.memetic.tariff import load_charge
from rlga_ray.kernels.network import DEPOT, Network, distance

# A candidate is its cost with its node in the low bits, so that min() picks both without a branch.
NODE_BITS = 21
NODE_MASK = (1 << NODE_BITS) - 1
HIGHEST_PENALTY = 1 << 39
BARRED = 1 << 41
BLINK_ODDS = 48  # the neighbour of a rank drawn below this is overlooked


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
    for index in range(count):
        customer = chain.keys[index] & NODE_MASK
        blink = draw_below(key, index + 1, BLINK_ODDS)
        best = _best_insertion(network, near, tactics, chain, customer, blink)
        if objective(network, chain) + (best >> NODE_BITS) > limit:
            return False
        insert(network, chain, customer, best & NODE_MASK)
    return objective(network, chain) <= limit and not has_too_few_routes(network, chain)


@portable
def _sort_removed(network: Network, chain: Chain, count: int, key: np.uint64) -> None:
    """Into `keys`: at random, by falling demand, far from the depot first, or near it first."""
    order = draw_below(key, 0, 11)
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
def _best_insertion(
    network: Network, near: Neighbourhood, tactics: Tactics, chain: Chain, customer: int, blink: int
) -> int:
    """Looks at an empty route, the ruined routes' gaps and ends, and beside the neighbours."""
    row, demand = unsigned(customer), network.demands[unsigned(customer)]
    spare = find_spare_route(network, chain)
    best = _after(network, chain, customer, spare, _load_penalty(network, chain, spare, demand))
    if has_too_few_routes(network, chain) and blink & 1:  # not always, or the first would get it
        return best
    for gap in range(chain.tally[GAPS]):
        before = chain.gaps[gap]
        route = chain.routes[before]
        penalty = _load_penalty(network, chain, route, demand)
        best = min(best, _after(network, chain, customer, before, penalty))
        best = min(best, _after(network, chain, customer, route, penalty))
        best = min(best, _after(network, chain, customer, chain.predecessors[route], penalty))

    for rank in range(tactics.insertion_neighbours):
        neighbour = near.nearest[row, rank]
        route = chain.routes[neighbour]
        penalty = _load_penalty(network, chain, route, demand)
        penalty = BARRED if route == UNSERVED or rank == blink else penalty
        before = chain.predecessors[neighbour]
        if len(network.is_constrained):
            best = min(best, _after(network, chain, customer, neighbour, penalty))
            best = min(best, _after(network, chain, customer, before, penalty))
            continue
        shared = int64(near.distances[row, rank])
        detour = shared + distance(network, customer, place(network, chain.successors[neighbour]))
        best = min(best, _candidate(network, chain, customer, neighbour, detour, penalty))
        detour = shared + distance(network, customer, place(network, before))
        best = min(best, _candidate(network, chain, customer, before, detour, penalty))
    return best


@portable
def _load_penalty(network: Network, chain: Chain, route: int, demand: int) -> int:
    excess = chain.loads[unsigned(route)] - network.capacity
    added = load_charge(chain, route, excess + demand) - load_charge(chain, route, excess)
    return min(added, HIGHEST_PENALTY)


@portable
def _after(network: Network, chain: Chain, customer: int, before: int, penalty: int) -> int:
    after = place(network, chain.successors[unsigned(before)])
    if len(network.is_constrained):
        arrival = distance(network, place(network, before), customer)
    else:  # the same number, from the row that is in the cache
        arrival = distance(network, customer, place(network, before))
    legs = arrival + distance(network, customer, after)
    return _candidate(network, chain, customer, before, legs, penalty)


@portable
def _candidate(
    network: Network, chain: Chain, customer: int, before: int, legs: int, penalty: int
) -> int:
    cost = legs - chain.legs[unsigned(before)]
    if len(network.is_constrained):
        over = chain.lengths[chain.routes[unsigned(before)]] - network.max_length
        added = max(over + cost + network.service_times[customer], 0) - max(over, 0)
        cost += priced(max(added, 0), chain.prices[TIME_PRICE], HIGHEST_PENALTY)
    return int64(((cost + penalty) << NODE_BITS) | int64(before))
