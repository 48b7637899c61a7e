"""From a tour to a costed solution: split, local search, fingerprint."""

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.network import DEPOT, INFEASIBLE, Array, Network
from rlga_ray.kernels.paper.constrained_split import split_under_limits
from rlga_ray.kernels.paper.layout import Operators, Pool, Workspace
from rlga_ray.kernels.paper.split import split_greedily, split_optimally
from rlga_ray.kernels.paper.tours import fingerprint
from rlga_ray.kernels.paper.two_opt import two_opt


@portable
def educate(
    row: int, lane: int, network: Network, operators: Operators, pool: Pool, work: Workspace
) -> None:
    tour, starts, sums = pool.tours[row], work.starts[lane], work.sums[lane]
    if len(network.is_constrained):
        prices, layers = work.prices[lane], work.layers[lane]
        cost = split_under_limits(network, tour, operators.optimal_split, starts, prices, layers)
    elif operators.optimal_split:
        cost = split_optimally(network, tour, starts, sums, work.prices[lane])
    else:
        cost = split_greedily(network, tour, starts)

    # Most routes come unchanged from a parent. Their hashes spare searching them again.
    _sum_leg_hashes(tour, work.salts, sums)
    stop, routes = len(tour), 0
    while stop > 0:
        start = int64(starts[unsigned(stop)])
        if len(network.is_constrained):  # where direction matters, a mirror's hash proves nothing
            saved = _polish(tour[start:stop], lane, network, operators, work)
            cost -= saved if cost < INFEASIBLE else 0
        elif stop - start > 2 and operators.longest_reversal > 0:
            route = tour[start:stop]
            route_hash = _route_hash(route, work.salts, sums[unsigned(stop - 1)] - sums[start])
            if work.polished[_slot(work.polished, route_hash)] != route_hash:
                cost -= _polish(route, lane, network, operators, work)
        pool.cuts[row, routes] = start
        stop, routes = start, routes + 1
    pool.costs[row] = cost
    pool.fingerprints[row] = fingerprint(tour, cost, work.salts)


@portable
def _polish(
    route: Array, lane: int, network: Network, operators: Operators, work: Workspace
) -> int:
    spare = work.prices[lane]
    saved = two_opt(network, route, operators.longest_reversal, work.path[lane], spare)
    _sum_leg_hashes(route, work.salts, spare)
    route_hash = _route_hash(route, work.salts, spare[len(route) - 1])
    # Lanes may race for a slot; whichever word wins is a true entry.
    work.polished[_slot(work.polished, route_hash)] = route_hash
    return saved


@portable
def _sum_leg_hashes(tour: Array, salts: Array, sums: Array) -> None:
    total = previous = 0
    for position in range(len(tour)):
        salt = salts[tour[position]]
        total += previous * salt
        sums[position] = total
        previous = salt


@portable
def _route_hash(route: Array, salts: Array, inner_legs: int) -> int:
    """The same for a route and its mirror image."""
    return int(inner_legs + salts[DEPOT] * (salts[route[0]] + salts[route[len(route) - 1]]))


@portable
def _slot(table: Array, route_hash: int) -> int:
    return unsigned((route_hash >> 32) & (len(table) - 1))
