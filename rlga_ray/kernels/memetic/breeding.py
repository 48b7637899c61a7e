"""The kernel of the memetic engine. Each call advances one founder or makes one child."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw, draw_below, happens
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.memetic.annealing import anneal
from rlga_ray.kernels.memetic.chain import (
    commit,
    load,
    objective,
    undo,
)
from rlga_ray.kernels.memetic.crossover import exchange_routes
from rlga_ray.kernels.memetic.focus import focus_on_all, focus_on_changes
from rlga_ray.kernels.memetic.layout import (
    BEST_COST,
    FOCUSED,
    NO_COST,
    Breeding,
    Chain,
    Neighbourhood,
    Pool,
    Schedule,
    Tactics,
    chain_of,
)
from rlga_ray.kernels.memetic.recreate import recreate
from rlga_ray.kernels.memetic.ruin import ruin
from rlga_ray.kernels.network import Array, Network

# Counters in a child's random stream.
CROSSES, MATE, EXCHANGES, MUTATES, MUTATION, FOCUS, EDUCATION = range(7)
MUTATION_RUINS = 3


@portable
def develop(
    member: int,
    lane: int,
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    pool: Pool,
    lanes: Chain,
    schedule: Schedule,
    breeding: Breeding,
    key: np.uint64,
) -> None:
    chain, stream, size = chain_of(lanes, lane), draw(key, member), len(pool.current)
    load(network, chain, pool.current[member])
    for kind in range(2):
        chain.prices[kind] = pool.prices[member, kind]
    if breeding.is_founding:
        row = member
        chain.tally[BEST_COST] = pool.costs[member]
        focus_on_all(network, chain)
    else:
        row = size + member
        chain.tally[BEST_COST] = NO_COST
        if size > 1 and happens(stream, CROSSES, breeding.crossover_chance):
            mate = pool.current[_choose_mate(pool, member, draw(stream, MATE))]
            _cross(network, near, tactics, chain, mate, breeding, draw(stream, EXCHANGES))
        focus_on_changes(network, near, chain, breeding.least_focus, draw(stream, FOCUS))
        commit(chain)
        if happens(stream, MUTATES, breeding.mutation_chance):
            _mutate(network, near, tactics, chain, draw(stream, MUTATION))
    anneal(network, near, tactics, chain, schedule, pool.best[row], draw(stream, EDUCATION))

    pool.costs[row] = chain.tally[BEST_COST]
    for kind in range(2):
        pool.prices[member, kind] = chain.prices[kind]
    if breeding.is_founding:
        for node in range(len(chain.successors)):
            pool.current[member, node] = chain.successors[node]


@portable
def _choose_mate(pool: Pool, member: int, key: np.uint64) -> int:
    """A binary tournament among the other members."""
    size = len(pool.current)
    first = (member + 1 + draw_below(key, 0, size - 1)) % size
    second = (member + 1 + draw_below(key, 1, size - 1)) % size
    return second if pool.costs[second] < pool.costs[first] else first


@portable
def _cross(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    chain: Chain,
    mate: Array,
    breeding: Breeding,
    key: np.uint64,
) -> None:
    """Try a brood of exchanges, then repeat the best one that differs from the parent."""
    parent, least, chosen = objective(network, chain), NO_COST, 0
    for attempt in range(breeding.brood + 1):
        is_final = attempt == breeding.brood
        stream = draw(key, chosen if is_final else attempt)
        exchange_routes(network, chain, mate, breeding.most_routes, draw(stream, 0))
        is_complete = recreate(network, near, tactics, chain, least, draw(stream, 1))
        if is_complete and is_final:
            return
        if is_complete and objective(network, chain) != parent:
            least, chosen = objective(network, chain), attempt
        undo(network, chain)


@portable
def _mutate(
    network: Network, near: Neighbourhood, tactics: Tactics, chain: Chain, key: np.uint64
) -> None:
    """Ruin and recreate around customers in focus, whatever it costs."""
    for turn in range(MUTATION_RUINS):
        stream = draw(key, turn)
        centre = chain.focus[draw_below(stream, 0, chain.tally[FOCUSED])]
        ruin(network, near, tactics, chain, int64(centre), draw(stream, 1))
        if recreate(network, near, tactics, chain, NO_COST, draw(stream, 2)):
            commit(chain)
        else:
            undo(network, chain)
