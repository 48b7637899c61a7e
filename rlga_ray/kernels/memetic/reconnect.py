"""2-opt and 2-opt*: long stretches change places, which no ruin of short strings brings about."""

import numpy as np

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.draws import draw, pick_below
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.chain import (
    between,
    insert,
    is_depot,
    remove_string,
)
from rlga_ray.kernels.memetic.layout import (
    REMOVED,
    UNSERVED,
    Chain,
    Neighbourhood,
    Tactics,
)
from rlga_ray.kernels.memetic.links import departure, predecessor, route_of, successor
from rlga_ray.kernels.network import Network

_TRIES = 3  # most end at the first, cheap test


@portable
def reconnect(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    chain: Chain,
    customer: int,
    key: np.uint64,
) -> bool:
    """Cut a leg at the customer and one at a neighbour, and rejoin the ends if it looks good."""
    for attempt in range(_TRIES):
        if _try_one(network, near, tactics, chain, customer, draw(key, attempt)):
            return True
    return False


@portable
def _try_one(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    chain: Chain,
    customer: int,
    key: np.uint64,
) -> bool:
    neighbour = near.nearest[unsigned(customer), pick_below(key, 0, tactics.insertion_neighbours)]
    sides = pick_below(key, 1, 4)
    first = predecessor(chain, customer) if sides & 1 else int64(customer)
    second = predecessor(chain, neighbour) if sides & 2 else int64(neighbour)
    first_next, second_next = successor(chain, first), successor(chain, second)
    is_one_route = route_of(chain, neighbour) == route_of(chain, customer)
    reverses = is_one_route or sides == 0 or sides == 3
    if route_of(chain, neighbour) == UNSERVED or first == second:
        return False
    if first_next == second or second_next == first:
        return False

    if reverses:
        added = between(network, first, second) + between(network, first_next, second_next)
    else:
        added = between(network, first, second_next) + between(network, second, first_next)
    if added - departure(chain, first) - departure(chain, second) > tactics.reconnection_slack:
        return False
    if is_one_route:
        _reverse_between(network, chain, first, second)
        return True
    return _swap_ends(network, chain, first, second, reverses, tactics.repairable_load)


@subroutine
def _reverse_between(network: Network, chain: Chain, first: int, second: int) -> None:
    count, node = 0, first
    while node != second:
        node, count = successor(chain, node), count + 1
        if is_depot(network, node):  # then `second` comes before `first`
            first, second, node, count = second, first, second, 0
    chain.tally[REMOVED] = 0
    remove_string(network, chain, first, count)
    for index in range(count):
        insert(network, chain, chain.removed[index], first)


@subroutine
def _swap_ends(
    network: Network, chain: Chain, first: int, second: int, reverses: bool, repairable: int
) -> bool:
    """Swap what follows `first` with what follows `second`, or with the way up to it, reversed."""
    route, other = route_of(chain, first), route_of(chain, second)
    given, gives = _tail(network, chain, first)
    taken, takes = _tail(network, chain, second)
    if reverses:
        taken, takes = chain.loads[other] - taken, chain.sizes[other] - takes
    heavier = max(chain.loads[route] - given + taken, chain.loads[other] - taken + given)
    if heavier - network.capacity > repairable:
        return False

    chain.tally[REMOVED] = 0
    remove_string(network, chain, first, gives)
    start = other if reverses else second
    remove_string(network, chain, start, takes)
    for index in range(gives + takes):
        # Inserting at one place reverses the order; inserting at the route's end keeps it.
        before, end = (start, other) if index < gives else (first, route)
        insert(
            network,
            chain,
            chain.removed[index],
            before if reverses else predecessor(chain, end),
        )
    return True


@portable
def _tail(network: Network, chain: Chain, node: int) -> tuple[int, int]:
    """The load and the number of the customers after `node`."""
    load = count = 0
    customer = successor(chain, node)
    while not is_depot(network, customer):
        load += network.demands[customer]
        customer, count = successor(chain, customer), count + 1
    return load, count
