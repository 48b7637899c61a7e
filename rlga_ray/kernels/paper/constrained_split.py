"""Cutting a tour under a length limit, a fleet limit or one-way distances.

Not every tour has feasible cuts for a limited fleet. One that has none costs INFEASIBLE or more,
by how much it exceeds the limits, so that selection leads towards feasible tours.
"""

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.network import DEPOT, INFEASIBLE, Array, Network, distance

_UNREACHED = 1 << 62
_FAULT = INFEASIBLE << 1  # for each route that breaks a limit


@subroutine
def split_under_limits(
    network: Network, tour: Array, is_optimal: int, starts: Array, prices: Array, layers: Array
) -> int:
    """Like the plain splits. `layers` is scratch for a row of starts for each vehicle."""
    length = len(tour)
    prices[0] = 0
    for stop in range(1, length + 1):
        prices[stop], starts[stop] = _last_route(network, tour, stop, prices, False, is_optimal)
    routes, stop = 0, length
    while stop > 0:
        routes, stop = routes + 1, int64(starts[stop])
    price = int64(prices[length])
    if routes < network.fewest_routes or routes > network.most_routes:
        price = _split_for_fleet(network, tour, starts, prices, layers)
    # Less than 2 * INFEASIBLE, so that it still fits a rank, and in the order of the prices.
    return price if price < _FAULT else INFEASIBLE + min(price >> 12, INFEASIBLE - 1)


@portable
def _split_for_fleet(
    network: Network, tour: Array, starts: Array, prices: Array, layers: Array
) -> int:
    """Bellman's recursion with one more vehicle in each round."""
    length = len(tour)
    for stop in range(length + 1):
        prices[stop] = _UNREACHED if stop else 0
    least, vehicles = _UNREACHED, 0
    for layer in range(network.most_routes):
        for stop in range(length, 0, -1):  # downwards, so that earlier prices are the last round's
            prices[stop], layers[layer * length + stop] = _last_route(
                network, tour, stop, prices, True, 1
            )
        prices[0] = _UNREACHED
        if layer + 1 >= network.fewest_routes and prices[length] < least:
            least, vehicles = int64(prices[length]), layer + 1
    stop = length
    for layer in range(vehicles - 1, -1, -1):
        starts[stop] = layers[layer * length + stop]
        stop = int64(starts[stop])
    return least


@subroutine
def _last_route(
    network: Network, tour: Array, stop: int, prices: Array, may_exceed: bool, is_optimal: int
) -> tuple[int, int]:
    """The price of serving tour[:stop] and the start of its last route.

    Greedily, that route is the longest that fits.
    """
    least, best_start = _UNREACHED, stop - 1
    load = service = 0
    way_home, following = 0, DEPOT
    for start in range(stop - 1, -1, -1):
        customer = int64(tour[start])
        load += network.demands[customer]
        # Twice the capacity always lets a fleet that can carry the total reach the tour's end.
        if load > (2 if may_exceed else 1) * network.capacity:
            break
        service += network.service_times[customer]
        way_home += distance(network, customer, following)
        following = customer
        price = way_home + distance(network, DEPOT, customer)
        overload = max(load - network.capacity, 0)
        overtime = max(price + service - network.max_length, 0)
        if overload + overtime > 0:
            shares = _share(overload, network.capacity) + _share(overtime, network.max_length)
            price += _FAULT * (1 + shares)
        if prices[start] < _UNREACHED:
            price = min(price + prices[start], _UNREACHED - 1)
            if price < least or (not is_optimal and price < _FAULT):
                least, best_start = price, start
    return least, best_start


@portable
def _share(excess: int, limit: int) -> int:
    """In 64ths, up to a whole."""
    return min(excess, limit) * 64 // max(limit, 1) if excess else 0
