"""The cheapest place for one customer. The loops have no branch, so that they are vectorised."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import pick_below
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.chain import find_spare_route, has_too_few_routes, place, priced
from rlga_ray.kernels.memetic.layout import (
    LOAD_SHIFT,
    TIME_PRICE,
    UNSERVED,
    Chain,
    Neighbourhood,
    Tactics,
)
from rlga_ray.kernels.memetic.links import (
    NODE_BITS,
    NODE_MASK,
    arrival,
    departure,
    predecessor,
    route_of,
    successor,
)
from rlga_ray.kernels.memetic.tariff import added_charge, room_credit
from rlga_ray.kernels.network import DEPOT, Network, distance

# A candidate is its cost with its node in the low bits, so that min() picks both without a branch.
HIGHEST_PENALTY = 1 << 39
BARRED = 1 << 41
BLINK_ODDS = 48  # the neighbour of a rank drawn below this is overlooked


@portable
def best_insertion(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    chain: Chain,
    customer: int,
    sure_routes: int,
    key: np.uint64,
) -> int:
    """Looks beside the nearest neighbours and, unless that is cheap, further afield."""
    blink = pick_below(key, 0, BLINK_ODDS)
    if has_too_few_routes(network, chain) and blink & 1:  # not always, or the first would get it
        return _at_an_end(network, chain, customer, find_spare_route(network, chain))
    nearest = tactics.first_neighbours
    best = _beside_neighbours(network, near, chain, customer, 0, nearest, blink)
    good_enough = pick_below(key, 1, int64(near.distances[unsigned(customer), nearest - 1]) >> 1)
    if _cost_beyond_credit(network, chain, customer, best) < good_enough:
        return best

    others = tactics.insertion_neighbours
    best = min(best, _beside_neighbours(network, near, chain, customer, nearest, others, blink))
    for index in range(sure_routes):
        best = min(best, _at_an_end(network, chain, customer, chain.ruined[index]))
    # A far route may pass by on its way from the depot, though none of its customers is near.
    slots, scanned = len(chain.links) - len(network.demands), tactics.scanned_routes
    skipped = min(max(pick_below(key, 2, slots + scanned) - scanned, 0), slots - scanned)
    first = unsigned(len(network.demands) + skipped)
    for slot in range(scanned):
        best = min(best, _at_an_end(network, chain, customer, first + unsigned(slot)))
    return best


@portable
def _beside_neighbours(
    network: Network,
    near: Neighbourhood,
    chain: Chain,
    customer: int,
    start: int,
    stop: int,
    blink: int,
) -> int:
    best = BARRED << NODE_BITS
    for rank in range(start, stop):
        neighbour = near.nearest[unsigned(customer), unsigned(rank)]
        route = route_of(chain, neighbour)
        penalty = _load_penalty(network, chain, route, customer)
        penalty = BARRED if route == UNSERVED or rank == blink else penalty
        leg = int64(near.distances[unsigned(customer), unsigned(rank)])
        best = min(best, _beside(network, chain, customer, neighbour, leg, penalty))
    return best


@portable
def _at_an_end(network: Network, chain: Chain, customer: int, route: int) -> int:
    leg, penalty = (
        distance(network, customer, DEPOT),
        _load_penalty(network, chain, route, customer),
    )
    return _beside(network, chain, customer, route, leg, penalty)


@portable
def _beside(
    network: Network, chain: Chain, customer: int, node: int, leg: int, penalty: int
) -> int:
    """The better side of a node. `leg` is the distance from the customer to it."""
    before, after = predecessor(chain, node), successor(chain, node)
    if len(network.is_constrained):
        from_before = distance(network, place(network, before), customer)
        from_node = distance(network, place(network, node), customer)
    else:  # the same numbers, from what is in the cache
        from_before, from_node = distance(network, customer, place(network, before)), leg
    onward = distance(network, customer, place(network, after))
    detour_before = from_before + leg - arrival(chain, node)
    detour_after = from_node + onward - departure(chain, node)
    return min(
        _candidate(network, chain, customer, before, detour_before, penalty),
        _candidate(network, chain, customer, node, detour_after, penalty),
    )


@portable
def _load_penalty(network: Network, chain: Chain, route: int, customer: int) -> int:
    excess = chain.loads[unsigned(route)] - network.capacity
    loaded = excess + network.demands[unsigned(customer)]
    return min(added_charge(chain, route, excess, loaded), HIGHEST_PENALTY)


@portable
def _cost_beyond_credit(network: Network, chain: Chain, customer: int, candidate: int) -> int:
    """The credit for the room that the customer takes up is lost in any route."""
    route = route_of(chain, candidate & NODE_MASK)
    demand = network.demands[unsigned(customer)] >> chain.tally[LOAD_SHIFT]
    return int64((candidate >> NODE_BITS) - room_credit(chain, route) * demand)


@portable
def _candidate(
    network: Network, chain: Chain, customer: int, before: int, cost: int, penalty: int
) -> int:
    if len(network.is_constrained):
        over = chain.lengths[route_of(chain, before)] - network.max_length
        added = max(over + cost + network.service_times[customer], 0) - max(over, 0)
        cost += priced(max(added, 0), chain.prices[TIME_PRICE], HIGHEST_PENALTY)
    return int64(((cost + penalty) << NODE_BITS) | int64(before))
