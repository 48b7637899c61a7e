"""A child competes with its own parent only, and must keep its distance from better members."""

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.layout import Pool, Tactics
from rlga_ray.kernels.network import Array, Network


@portable
def count_differences(network: Network, individual: Array, other: Array, enough: int) -> int:
    """The legs between customers that `other` has in neither direction, up to `enough`."""
    count = 0
    for customer in range(1, len(network.demands)):
        following = int64(individual[customer])
        if following < len(network.demands):
            is_shared = other[customer] == following or other[unsigned(following)] == customer
            count += 0 if is_shared else 1
            if count >= enough:
                break
    return count


@portable
def is_admissible(network: Network, tactics: Tactics, pool: Pool, row: int, least: int) -> bool:
    cost = pool.child_costs[row]
    if cost >= pool.costs[row]:
        return False
    first = row - row % tactics.population
    for rival in range(first, first + tactics.population):
        if pool.costs[rival] > cost:
            continue
        if count_differences(network, pool.children[row], pool.best[rival], least + 1) <= least:
            return False
    return True


@portable
def measure_difference(
    row: int, _lane: int, network: Network, population: int, members: Array, differences: Array
) -> None:
    """Between a member and the next one of its trial."""
    following = row - row % population + (row + 1) % population
    everything = len(network.demands)
    differences[row] = count_differences(network, members[row], members[following], everything)
