"""A child competes with its own parent only, and must keep its distance from better members."""

from types import ModuleType

from rlga_ray.kernels.memetic.layout import Pool
from rlga_ray.kernels.network import DEPOT, Array


def differences(xp: ModuleType, individual: Array, others: Array, customers: int) -> Array:
    """For each of `others`, how many of the individual's legs from customers it lacks."""
    ours, theirs = individual[: customers + 1], others[:, : customers + 1]
    ours, theirs = (xp.where(nodes > customers, DEPOT, nodes) for nodes in (ours, theirs))
    # A stored route has a direction, but its mirror image is the same route.
    is_mirrored = theirs[:, ours] == xp.arange(customers + 1)
    is_reached = xp.zeros(theirs.shape, dtype=bool)
    is_reached[xp.arange(len(theirs))[:, None], theirs] = True
    is_mirrored = xp.where(ours == DEPOT, ~is_reached, is_mirrored)
    return ((theirs != ours) & ~is_mirrored)[:, 1:].sum(axis=1)


def admit_children(xp: ModuleType, pool: Pool, customers: int, least_difference: float) -> None:
    size = len(pool.current)
    for member in xp.flatnonzero(pool.costs[size:] < pool.costs[:size]).tolist():
        child, cost = pool.best[size + member], pool.costs[size + member]
        is_close = differences(xp, child, pool.current, customers) <= least_difference
        if not (is_close & (pool.costs[:size] <= cost)).any():
            pool.best[member] = pool.current[member] = child
            pool.costs[member] = cost
