"""Route exchange: some routes of a mate replace those that they overlap most."""

import numpy as np

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.draws import draw, draw_below
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.memetic.chain import (
    find_spare_route,
    insert,
    is_depot,
    place,
    remove_string,
)
from rlga_ray.kernels.memetic.layout import (
    REMOVED,
    RUINED,
    UNSERVED,
    Chain,
)
from rlga_ray.kernels.memetic.links import predecessor, route_of, successor
from rlga_ray.kernels.network import Array, Network

_SEARCHED = 64  # customers tried as the start before the parents count as alike


@subroutine
def exchange_routes(
    network: Network, chain: Chain, mate: Array, wanted: int, key: np.uint64
) -> None:
    """Leaves the customers that lost their place in `removed`, and the change uncommitted.

    Each further route is the mate's route of such a customer, so the exchange follows the
    parents' differences and stops where they cover the same customers.
    """
    chain.tally[REMOVED] = chain.tally[RUINED] = donated = 0
    customer = _differing_customer(network, chain, mate, draw(key, 0))
    for route in range(len(network.demands), len(chain.links)):
        chain.keys[route] = 0
    while customer != 0 and donated < wanted:
        chain.focus[donated] = _mark_route(network, chain, mate, customer)
        chain.ruined[donated] = _clear_most_overlapped(network, chain)
        donated += 1
        left = _drop_marked(chain)
        customer = int64(chain.removed[draw_below(key, donated, left)]) if left else 0

    left = chain.tally[REMOVED]
    for index in range(donated):
        # The place cleared for a route has the tariff that suits it.
        if chain.sizes[chain.ruined[index]] > 0:
            chain.ruined[index] = find_spare_route(network, chain)
        last = int64(chain.ruined[index])
        customer = int64(mate[chain.focus[index]])
        while not is_depot(network, customer):
            if route_of(chain, customer) != UNSERVED:
                remove_string(network, chain, predecessor(chain, customer), 1)
            chain.marks[customer] = 0
            insert(network, chain, customer, last)
            last, customer = customer, int64(mate[customer])
    chain.tally[REMOVED], chain.tally[RUINED] = left, min(donated, 2)


@portable
def _has_leg(network: Network, chain: Chain, customer: int, other: int) -> bool:
    """Whether the chain joins a customer to another node, in either direction."""
    wanted = place(network, other)
    if place(network, successor(chain, customer)) == wanted:
        return True
    return place(network, predecessor(chain, customer)) == wanted


@portable
def _differing_customer(network: Network, chain: Chain, mate: Array, key: np.uint64) -> int:
    for attempt in range(_SEARCHED):
        customer = 1 + draw_below(key, attempt, len(network.demands) - 1)
        if not _has_leg(network, chain, customer, mate[customer]):
            return customer
    return 0


@portable
def _mark_route(network: Network, chain: Chain, mate: Array, customer: int) -> int:
    """Mark the mate's route through `customer`, add its overlaps to `keys`, and return it."""
    node, route = customer, 0
    while True:
        if is_depot(network, node):
            route = node
        else:
            chain.marks[node] = 1
            chain.keys[route_of(chain, node)] += 1
        node = int64(mate[node])
        if node == customer:
            return route


@portable
def _clear_most_overlapped(network: Network, chain: Chain) -> int:
    most = len(network.demands)
    for route in range(len(network.demands), len(chain.links)):
        most = route if chain.keys[route] > chain.keys[most] else most
    if chain.keys[most] > 0:
        remove_string(network, chain, most, chain.sizes[most])
        chain.keys[most] = 0
    return most


@portable
def _drop_marked(chain: Chain) -> int:
    left = 0
    for index in range(chain.tally[REMOVED]):
        customer = chain.removed[left] = chain.removed[index]
        left += 1 - int64(chain.marks[customer])
    chain.tally[REMOVED] = left
    return left
