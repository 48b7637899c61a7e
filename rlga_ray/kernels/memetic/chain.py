"""Changes to a solution, each logged so that it can be undone, and the totals that follow."""

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.layout import (
    COST,
    EMPTY_ROUTES,
    FEWEST_ROUTES,
    LOAD_CHARGES,
    LOGGED,
    NO_COST,
    NODE_ENTRY,
    OVERLOAD,
    OVERTIME,
    REMOVED,
    ROUTE_ENTRY,
    ROUTES_LOGGED,
    SPARE_ROUTE,
    TIME_PRICE,
    TOTALS,
    UNSAVED,
    UNSERVED,
    Chain,
)
from rlga_ray.kernels.memetic.links import departure, join, route_of, set_route, successor
from rlga_ray.kernels.memetic.tariff import added_charge
from rlga_ray.kernels.network import DEPOT, Array, Network, distance


@portable
def is_depot(network: Network, node: int) -> bool:
    return node >= len(network.demands)


@portable
def place(network: Network, node: int) -> int:
    return DEPOT if is_depot(network, node) else int64(node)


@portable
def between(network: Network, origin: int, destination: int) -> int:
    return distance(network, place(network, origin), place(network, destination))


@portable
def priced(excess: int, price: float, most: int) -> int:
    # A lone product is the same on every device; one with a sum might be fused.
    return int64(min(excess * price, float(most)))


@portable
def objective(network: Network, chain: Chain) -> int:
    total = chain.tally[COST] + chain.tally[LOAD_CHARGES]
    if len(network.is_constrained):
        total += priced(chain.tally[OVERTIME], chain.prices[TIME_PRICE], NO_COST >> 2)
    return int64(total)


@portable
def has_too_few_routes(network: Network, chain: Chain) -> bool:
    routes = len(chain.links) - len(network.demands) - chain.tally[EMPTY_ROUTES]
    return bool(routes < chain.tally[FEWEST_ROUTES])


@portable
def note(chain: Chain, node: int) -> None:
    """Log a node before it changes."""
    top = chain.tally[LOGGED]
    chain.log[unsigned(top)] = node
    chain.log[unsigned(top + 1)] = chain.links[unsigned(node)]
    chain.log[unsigned(top + 2)] = chain.legs[unsigned(node)]
    chain.tally[LOGGED] = top + NODE_ENTRY


@portable
def _note_route(network: Network, chain: Chain, route: int) -> None:
    top = chain.tally[ROUTES_LOGGED]
    chain.route_log[unsigned(top)] = route
    chain.route_log[unsigned(top + 1)] = chain.loads[route]
    chain.route_log[unsigned(top + 2)] = chain.sizes[route]
    if len(network.is_constrained):
        chain.route_log[unsigned(top + 3)] = chain.lengths[route]
    chain.tally[ROUTES_LOGGED] = top + ROUTE_ENTRY


@portable
def commit(chain: Chain) -> None:
    chain.tally[LOGGED] = chain.tally[ROUTES_LOGGED] = 0
    for total in range(TOTALS):
        chain.tally[TOTALS + total] = chain.tally[total]


@portable
def undo(network: Network, chain: Chain) -> None:
    """Go back to the last commit."""
    top = chain.tally[LOGGED]
    while top > 0:
        top -= NODE_ENTRY
        node = unsigned(chain.log[unsigned(top)])
        chain.links[node] = chain.log[unsigned(top + 1)]
        chain.legs[node] = chain.log[unsigned(top + 2)]
    top = chain.tally[ROUTES_LOGGED]
    while top > 0:
        top -= ROUTE_ENTRY
        route = unsigned(chain.route_log[unsigned(top)])
        chain.loads[route] = chain.route_log[unsigned(top + 1)]
        chain.sizes[route] = chain.route_log[unsigned(top + 2)]
        if len(network.is_constrained):
            chain.lengths[route] = chain.route_log[unsigned(top + 3)]
    chain.tally[LOGGED] = chain.tally[ROUTES_LOGGED] = 0
    for total in range(TOTALS):
        chain.tally[total] = chain.tally[TOTALS + total]


@portable
def account(network: Network, chain: Chain, route: int, size: int, load: int, length: int) -> None:
    """Add customers, load and length to a route's totals."""
    route, tally = unsigned(route), chain.tally
    _note_route(network, chain, route)
    before = chain.loads[route] - network.capacity
    tally[OVERLOAD] += max(before + load, 0) - max(before, 0)
    tally[LOAD_CHARGES] += added_charge(chain, route, before, before + load)
    chain.loads[route] += load
    was = chain.sizes[route]
    tally[EMPTY_ROUTES] += int64(was + size == 0) - int64(was == 0)
    if len(network.is_constrained):
        before = chain.lengths[route] - network.max_length
        tally[OVERTIME] += max(before + length, 0) - max(before, 0)
        chain.lengths[route] += length
    chain.sizes[route] += size


@portable
def service_time(network: Network, customer: int) -> int:
    return int64(network.service_times[customer]) if len(network.is_constrained) else 0


@portable
def remove_string(network: Network, chain: Chain, before: int, most: int) -> int:
    """Remove up to `most` customers that follow `before`; return the node after them."""
    first = chain.tally[REMOVED]
    node, count = successor(chain, before), first
    load = service = 0
    length = departure(chain, before)
    while count < first + most and not is_depot(network, node):
        note(chain, node)
        chain.removed[unsigned(count)] = node
        load += network.demands[node]
        length += departure(chain, node)
        service += service_time(network, node)
        set_route(chain, node, UNSERVED)
        node, count = successor(chain, node), count + 1
    note(chain, before)
    note(chain, node)
    leg = between(network, before, node)
    join(chain, before, node, leg)
    chain.tally[COST] += leg - length
    chain.tally[REMOVED] = count
    account(network, chain, route_of(chain, before), first - count, -load, leg - length - service)
    return node


@portable
def insert(network: Network, chain: Chain, customer: int, before: int) -> None:
    """The customer's removal has logged it."""
    after, route = successor(chain, before), route_of(chain, before)
    note(chain, before)
    note(chain, after)
    inward = distance(network, place(network, before), customer)
    onward = distance(network, customer, place(network, after))
    detour = inward + onward - departure(chain, before)
    join(chain, before, customer, inward)
    join(chain, customer, after, onward)
    set_route(chain, customer, route)
    chain.tally[COST] += detour
    demand = network.demands[unsigned(customer)]
    account(network, chain, route, 1, demand, detour + service_time(network, customer))


@portable
def find_spare_route(network: Network, chain: Chain) -> int:
    """An empty route if there is one, else any."""
    route = chain.tally[SPARE_ROUTE]
    if chain.tally[EMPTY_ROUTES] > 0:
        for _ in range(len(chain.links) - len(network.demands)):
            if chain.sizes[unsigned(route)] == 0:
                break
            route = route + 1 if route + 1 < len(chain.links) else len(network.demands)
        chain.tally[SPARE_ROUTE] = route
    return int64(route)


@subroutine
def load(network: Network, chain: Chain, successors: Array) -> None:
    """Start from a stored individual, which may leave some customers unserved.

    The charges are right only once the tariff has been set.
    """
    for node in range(len(chain.links)):
        join(chain, node, node, 0)
        set_route(chain, node, node if is_depot(network, node) else UNSERVED)
        chain.loads[node] = chain.lengths[node] = chain.sizes[node] = 0
        chain.unsaved[node] = node
        chain.is_unsaved[node] = 1
    for index in range(len(chain.tally)):
        chain.tally[index] = 0
    chain.tally[UNSAVED] = len(chain.links)
    chain.tally[SPARE_ROUTE] = len(network.demands)
    chain.tally[EMPTY_ROUTES] = len(chain.links) - len(network.demands)
    for route in range(len(network.demands), len(chain.links)):
        last, customer = route, int64(successors[route])
        while customer != route:
            insert(network, chain, customer, last)
            commit(chain)
            last, customer = customer, int64(successors[customer])
