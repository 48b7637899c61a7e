"""Simulated annealing over ruin and recreate, with limits that may be exceeded at a price."""

import numpy as np

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.draws import draw, draw_below, pick_below
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.chain import (
    commit,
    has_too_few_routes,
    objective,
    undo,
)
from rlga_ray.kernels.memetic.layout import (
    BEST_COST,
    COST,
    FOCUSED,
    LOGGED,
    NODE_ENTRY,
    OVERLOAD,
    OVERTIME,
    TIME_PRICE,
    UNSAVED,
    Chain,
    Neighbourhood,
    Tactics,
    Task,
)
from rlga_ray.kernels.memetic.links import successor
from rlga_ray.kernels.memetic.reconnect import reconnect
from rlga_ray.kernels.memetic.recreate import recreate
from rlga_ray.kernels.memetic.ruin import ruin
from rlga_ray.kernels.network import Array, Network

_LOWEST_TIME_PRICE = 1e-4


@subroutine
def anneal(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    chain: Chain,
    task: Task,
    best: Array,
    key: np.uint64,
) -> None:
    """Work round the customers in focus, and save each solution that beats BEST_COST in `best`."""
    temperature = task.temperature
    turn = draw_below(key, 0, chain.tally[FOCUSED])
    save_if_best(network, chain, best)
    for step in range(task.steps):
        # Customers are numbered by place, so taking them in turn keeps the work in the cache.
        turn = turn + 1 if turn + 1 < chain.tally[FOCUSED] else 0
        centre, stream = int64(chain.focus[unsigned(turn)]), draw(key, step + 1)
        leeway = int64(temperature * near.thresholds[unsigned(pick_below(stream, 0, 1024))])
        limit = objective(network, chain) + leeway
        is_accepted = False
        if reconnect(network, near, tactics, chain, centre, draw(stream, 1)):
            is_accepted = objective(network, chain) <= limit
            is_accepted = is_accepted and not has_too_few_routes(network, chain)
        if not is_accepted:
            ruin(network, near, tactics, chain, task.mean_removed, centre, draw(stream, 2))
            is_accepted = recreate(network, near, tactics, chain, limit, draw(stream, 3))
        if is_accepted:
            _note_unsaved(chain)
            commit(chain)
            save_if_best(network, chain, best)
        else:
            undo(network, chain)
        if len(network.is_constrained):
            _steer_time_price(tactics, chain)
        temperature *= task.cooling


@portable
def save_if_best(network: Network, chain: Chain, best: Array) -> None:
    """Copies only the nodes that have changed, so that a step's work does not grow with n."""
    tally = chain.tally
    if tally[COST] >= tally[BEST_COST] or tally[OVERLOAD] + tally[OVERTIME] > 0:
        return
    if has_too_few_routes(network, chain):
        return
    for index in range(tally[UNSAVED]):
        node = chain.unsaved[index]
        best[node] = successor(chain, node)
        chain.is_unsaved[node] = 0
    tally[UNSAVED], tally[BEST_COST] = 0, tally[COST]


@portable
def _note_unsaved(chain: Chain) -> None:
    count = chain.tally[UNSAVED]
    for top in range(0, chain.tally[LOGGED], NODE_ENTRY):
        node = unsigned(chain.log[unsigned(top)])
        chain.unsaved[unsigned(count)] = node
        count += 1 - int64(chain.is_unsaved[node])
        chain.is_unsaved[node] = 1
    chain.tally[UNSAVED] = count


@portable
def _steer_time_price(tactics: Tactics, chain: Chain) -> None:
    """So that `feasible_share` of the steps end without overtime."""
    pull = tactics.feasible_share if chain.tally[OVERTIME] > 0 else tactics.feasible_share - 1
    price = chain.prices[TIME_PRICE] * (1 + pull * tactics.price_step)
    chain.prices[TIME_PRICE] = min(max(price, _LOWEST_TIME_PRICE), tactics.highest_time_price)
