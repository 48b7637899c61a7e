"""Many exchanges of routes are tried for each child, since few of them fit."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw, draw_below
from rlga_ray.kernels.memetic.chain import objective, undo
from rlga_ray.kernels.memetic.crossover import exchange_routes
from rlga_ray.kernels.memetic.layout import NO_COST, Chain, Neighbourhood, Pool, Tactics, Task
from rlga_ray.kernels.memetic.links import store
from rlga_ray.kernels.memetic.recreate import recreate
from rlga_ray.kernels.memetic.selection import choose_mate
from rlga_ray.kernels.memetic.survival import count_differences, is_crowded
from rlga_ray.kernels.network import Network

_REWARDED_LEGS = 30


@portable
def cross(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    task: Task,
    chain: Chain,
    pool: Pool,
    row: int,
    key: np.uint64,
) -> None:
    """Try a brood of exchanges, each with a mate of its own, then repeat the most promising.

    The cheapest exchange would be the least, and annealing would only take it back. So a brood's
    exchanges are of one size, and each earns a reward for the legs that it changes.
    """
    parent, child = pool.parents[row], pool.children[row]
    routes = min(2 + draw_below(key, 0, max(tactics.most_routes - 1, 1)), tactics.most_routes)
    unchanged, least, chosen = objective(network, chain), NO_COST, 0
    for attempt in range(tactics.brood + 1):
        is_final = attempt == tactics.brood
        stream = draw(key, 1 + (chosen if is_final else attempt))
        mate = choose_mate(pool, tactics.population, parent, draw(stream, 0))
        exchange_routes(network, chain, pool.current[mate], routes, draw(stream, 1))
        limit = least + tactics.leg_reward * _REWARDED_LEGS
        is_complete = recreate(network, near, tactics, chain, limit, draw(stream, 2))
        if is_complete and is_final:
            return
        cost = objective(network, chain)
        if is_complete and cost != unchanged:
            store(chain, child)
            legs = count_differences(network, child, pool.current[parent], _REWARDED_LEGS)
            score = cost - tactics.leg_reward * legs
            # One that is worse than its parent has far to go, and may yet leave the crowd.
            if cost < unchanged and score < least:
                score = NO_COST if is_crowded(network, tactics, task, pool, row, cost) else score
            if score < least:
                least, chosen = score, attempt
        undo(network, chain)
