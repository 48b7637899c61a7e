"""A child competes with its own parent only, and must keep its distance from better members."""

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.layout import Pool, Tactics, Task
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


@subroutine
def is_crowded(
    network: Network, tactics: Tactics, task: Task, pool: Pool, row: int, cost: int
) -> bool:
    """Whether the row's child, at this cost, is too close to a member as good, parent aside."""
    first, least = row - row % tactics.population, int64(task.least_difference * pool.spreads[row])
    for rival in range(first, first + tactics.population):
        if rival == pool.parents[row] or pool.costs[rival] > cost:
            continue
        if count_differences(network, pool.children[row], pool.best[rival], least + 1) <= least:
            return True
    return False


@portable
def replace_parent(row: int, _lane: int, _network: Network, population: int, pool: Pool) -> None:
    """By the best of its admitted children."""
    first = row - row % population
    for child in range(first, first + population):
        is_heir = pool.is_admitted[child] and pool.parents[child] == row
        if is_heir and pool.child_costs[child] < pool.costs[row]:
            pool.costs[row] = pool.child_costs[child]
            for node in range(pool.children.shape[1]):
                pool.current[row, node] = pool.best[row, node] = pool.children[child, node]


@portable
def measure_difference(
    row: int, _lane: int, network: Network, population: int, members: Array, differences: Array
) -> None:
    """Between a member and the next one of its trial."""
    following = row - row % population + (row + 1) % population
    everything = len(network.demands)
    differences[row] = count_differences(network, members[row], members[following], everything)
