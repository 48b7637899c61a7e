"""Local search inside one route."""

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, uint16, unsigned
from rlga_ray.kernels.network import DEPOT, Array, Network, distance
from rlga_ray.kernels.paper.tours import LAST_POSITION, POSITION_BITS, reverse


@portable
def two_opt(network: Network, route: Array, longest: int, path: Array, legs: Array) -> int:
    """Reverse stretches of up to `longest` customers while that pays; return the distance saved.

    Each leg in turn makes its best exchange with a later leg, until a whole round finds none.
    """
    size = len(route)
    _lay_out(network, route, path, legs)
    saved = leg = 0
    unchecked = size - 1
    while unchecked > 0:
        gain, other = _best_exchange(network, path, legs, leg, min(size, leg + longest))
        if gain > 0:
            saved += gain
            legs[leg] = distance(network, path[leg], path[other])
            legs[other] = distance(network, path[leg + 1], path[other + 1])
            reverse(path, leg + 1, other + 1)
            reverse(legs, leg + 1, other)
            if len(network.is_constrained):
                for turned in range(leg + 1, other):
                    legs[turned] = distance(network, path[turned], path[turned + 1])
            unchecked = size - 1
        else:
            unchecked -= 1
            leg = leg + 1 if leg + 2 < size else 0
    if saved > 0:
        for position in range(size):
            route[position] = path[position + 1]
    return saved


@portable
def _lay_out(network: Network, route: Array, path: Array, legs: Array) -> None:
    """Write the route between two depots into `path`, and the length of each leg into `legs`."""
    previous = path[0] = uint16(DEPOT)
    for position in range(len(route)):
        customer = path[position + 1] = route[position]
        legs[position] = distance(network, previous, customer)
        previous = customer
    path[len(route) + 1] = DEPOT
    legs[len(route)] = distance(network, previous, DEPOT)


@portable
def _best_exchange(
    network: Network, path: Array, legs: Array, leg: int, last_leg: int
) -> tuple[int, int]:
    origin, destination = path[unsigned(leg)], path[unsigned(leg + 1)]
    best = 1 << 62
    turning = 0  # what it adds to drive the stretch the other way
    for other in range(unsigned(leg + 2), unsigned(last_leg + 1)):
        added = distance(network, origin, path[other])
        added += distance(network, destination, path[unsigned(other) + unsigned(1)])
        if len(network.is_constrained):
            last = int64(other) - 1
            turning += distance(network, path[other], path[last]) - legs[last]
            added += turning
        best = min(best, ((added - legs[other]) << POSITION_BITS) + int64(other))
    return legs[unsigned(leg)] - (best >> POSITION_BITS), best & LAST_POSITION
