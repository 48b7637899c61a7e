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
    OVERLOAD,
    OVERTIME,
    REMOVED,
    SPARE_ROUTE,
    TIME_PRICE,
    TOTALS,
    UNSAVED,
    UNSERVED,
    Chain,
)
from rlga_ray.kernels.memetic.tariff import load_charge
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
    routes = len(chain.routes) - len(network.demands) - chain.tally[EMPTY_ROUTES]
    return bool(routes < chain.tally[FEWEST_ROUTES])


@portable
def note(chain: Chain, node: int) -> None:
    """Log a node's fields before they change."""
    node, top = unsigned(node), chain.tally[LOGGED]
    chain.log[unsigned(top)] = node
    chain.log[unsigned(top + 1)] = chain.successors[node]
    chain.log[unsigned(top + 2)] = chain.predecessors[node]
    chain.log[unsigned(top + 3)] = chain.routes[node]
    chain.log[unsigned(top + 4)] = chain.legs[node]
    chain.tally[LOGGED] = top + 5


@portable
def commit(chain: Chain) -> None:
    chain.tally[LOGGED] = 0
    for total in range(TOTALS):
        chain.tally[TOTALS + total] = chain.tally[total]


@portable
def undo(network: Network, chain: Chain) -> None:
    """Go back to the last commit."""
    top = chain.tally[LOGGED]
    while top > 0:
        top -= 5
        node = chain.log[unsigned(top)]
        route, old_route = chain.routes[node], chain.log[unsigned(top + 3)]
        old_leg = int64(chain.log[unsigned(top + 4)])
        demand = network.demands[unsigned(place(network, node))]
        chain.loads[route] -= demand
        chain.loads[old_route] += demand
        chain.sizes[route] -= 1
        chain.sizes[old_route] += 1
        if len(network.is_constrained):
            service = network.service_times[place(network, node)]
            chain.lengths[route] -= service + chain.legs[node]
            chain.lengths[old_route] += service + old_leg
        chain.successors[node] = chain.log[unsigned(top + 1)]
        chain.predecessors[node] = chain.log[unsigned(top + 2)]
        chain.routes[node] = old_route
        chain.legs[node] = old_leg
    chain.tally[LOGGED] = 0
    for total in range(TOTALS):
        chain.tally[total] = chain.tally[TOTALS + total]


@portable
def account(network: Network, chain: Chain, route: int, size: int, load: int, length: int) -> None:
    """Add customers, load and length to a route's totals."""
    route, tally = unsigned(route), chain.tally
    before = chain.loads[route] - network.capacity
    tally[OVERLOAD] += max(before + load, 0) - max(before, 0)
    tally[LOAD_CHARGES] += load_charge(chain, route, before + load)
    tally[LOAD_CHARGES] -= load_charge(chain, route, before)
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
    before, first = unsigned(before), chain.tally[REMOVED]
    node, count = chain.successors[before], first
    load = service = 0
    length = int64(chain.legs[before])
    while count < first + most and not is_depot(network, node):
        note(chain, node)
        chain.routes[node] = UNSERVED
        chain.removed[unsigned(count)] = node
        load += network.demands[node]
        length += chain.legs[node]
        service += service_time(network, node)
        node, count = chain.successors[node], count + 1
    note(chain, before)
    note(chain, node)
    chain.successors[before], chain.predecessors[node] = node, before
    chain.legs[before] = leg = between(network, before, node)
    chain.tally[COST] += leg - length
    chain.tally[REMOVED] = count
    account(network, chain, chain.routes[before], first - count, -load, leg - length - service)
    return int64(node)


@portable
def insert(network: Network, chain: Chain, customer: int, before: int) -> None:
    customer, before = unsigned(customer), unsigned(before)
    after, route = chain.successors[before], chain.routes[before]
    note(chain, before)
    note(chain, customer)
    note(chain, after)
    arrival = distance(network, place(network, before), customer)
    departure = distance(network, customer, place(network, after))
    detour = arrival + departure - chain.legs[before]
    chain.successors[before] = chain.predecessors[after] = customer
    chain.predecessors[customer], chain.successors[customer] = before, after
    chain.legs[before], chain.legs[customer] = arrival, departure
    chain.routes[customer] = route
    chain.tally[COST] += detour
    demand = network.demands[customer]
    account(network, chain, route, 1, demand, detour + service_time(network, customer))


@portable
def find_spare_route(network: Network, chain: Chain) -> int:
    """An empty route if there is one, else any."""
    route = chain.tally[SPARE_ROUTE]
    if chain.tally[EMPTY_ROUTES] > 0:
        for _ in range(len(chain.routes) - len(network.demands)):
            if chain.sizes[unsigned(route)] == 0:
                break
            route = route + 1 if route + 1 < len(chain.routes) else len(network.demands)
        chain.tally[SPARE_ROUTE] = route
    return int64(route)


@subroutine
def load(network: Network, chain: Chain, successors: Array) -> None:
    """Start from a stored individual, which may leave some customers unserved.

    The charges are right only once the tariff has been set.
    """
    for node in range(len(chain.routes)):
        chain.routes[node] = UNSERVED
        chain.successors[node] = chain.predecessors[node] = node
        chain.loads[node] = chain.lengths[node] = chain.sizes[node] = chain.legs[node] = 0
        chain.unsaved[node] = node
        chain.is_unsaved[node] = 1
    for index in range(len(chain.tally)):
        chain.tally[index] = 0
    chain.tally[UNSAVED] = len(chain.routes)
    chain.tally[SPARE_ROUTE] = len(network.demands)
    chain.tally[EMPTY_ROUTES] = len(chain.routes) - len(network.demands)
    for route in range(len(network.demands), len(chain.routes)):
        last = chain.routes[route] = route
        customer = int64(successors[route])
        while customer != route:
            insert(network, chain, customer, last)
            chain.tally[LOGGED] = 0
            last, customer = customer, int64(successors[customer])
