"""Cutting a tour into routes that fit the capacity.

A cut at position p lies before tour[p]. Both splits return the total distance and leave, in
starts[stop], where the route that ends at cut `stop` begins, to be read back from len(tour).
"""

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.network import DEPOT, Array, Network, distance
from rlga_ray.kernels.paper.tours import LAST_POSITION, POSITION_BITS


@portable
def split_greedily(network: Network, tour: Array, starts: Array) -> int:
    """Fill each vehicle until the next customer does not fit."""
    cost = load = start = 0
    previous = DEPOT
    for position in range(len(tour)):
        customer = int64(tour[position])
        load += network.demands[customer]
        if load > network.capacity:
            cost += distance(network, previous, DEPOT)
            previous, start, load = DEPOT, position, network.demands[customer]
        cost += distance(network, previous, customer)
        starts[position + 1] = start
        previous = customer
    return cost + distance(network, previous, DEPOT)


@portable
def split_optimally(
    network: Network, tour: Array, starts: Array, loads: Array, prices: Array
) -> int:
    """The cheapest cuts (Prins, 2004); of equally cheap ones, the latest.

    A cut costs the detour through the depot, so its price is that detour plus the cheapest price
    within one vehicle load before it. A price carries its position in its low bits, which lets
    min() find both. The window is rescanned only when its cheapest cut drops out of reach.
    """
    length = len(tour)
    customer = tour[0]
    uncut = distance(network, DEPOT, customer)
    load = 0
    loads[0] = 0
    prices[0] = cheapest = LAST_POSITION
    reach = network.capacity
    for cut in range(1, length + 1):
        load += network.demands[customer]
        if load > reach:
            earlier = cut - 1
            cheapest = prices[unsigned(earlier)]
            while loads[unsigned(earlier)] >= load - network.capacity:
                cheapest = min(cheapest, prices[unsigned(earlier)])
                earlier -= 1
            reach = loads[LAST_POSITION - (cheapest & LAST_POSITION)] + network.capacity
        starts[cut] = LAST_POSITION - (cheapest & LAST_POSITION)
        if cut == length:
            break
        following = tour[cut]
        direct = distance(network, customer, following)
        detour = distance(network, DEPOT, customer) + distance(network, DEPOT, following) - direct
        uncut += direct
        loads[cut] = load
        price = (cheapest | LAST_POSITION) + (detour << POSITION_BITS) - cut
        prices[cut] = price
        if detour <= 0:
            cheapest, reach = price, load + network.capacity
        customer = following
    return uncut + distance(network, customer, DEPOT) + (cheapest >> POSITION_BITS)
