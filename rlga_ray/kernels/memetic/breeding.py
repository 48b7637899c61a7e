"""The kernel of the memetic engine. Each call advances one founder or makes one child."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw, draw_below, happens
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.memetic.annealing import anneal
from rlga_ray.kernels.memetic.brood import cross
from rlga_ray.kernels.memetic.chain import (
    commit,
    load,
    objective,
    undo,
)
from rlga_ray.kernels.memetic.focus import focus_on_all, focus_on_changes
from rlga_ray.kernels.memetic.layout import (
    BEST_COST,
    BREEDING,
    FOCUSED,
    IDLE,
    NO_COST,
    OVERLOAD,
    SEVERITY,
    Chain,
    Neighbourhood,
    Pool,
    Tactics,
    Task,
    chain_of,
    task_of,
)
from rlga_ray.kernels.memetic.links import store
from rlga_ray.kernels.memetic.recreate import recreate
from rlga_ray.kernels.memetic.ruin import ruin
from rlga_ray.kernels.memetic.selection import choose_parent
from rlga_ray.kernels.memetic.survival import is_crowded
from rlga_ray.kernels.memetic.tariff import set_tariff
from rlga_ray.kernels.network import Array, Network

# Counters in a child's random stream.
PARENT, CROSSES, EXCHANGES, MUTATES, MUTATION, FOCUS, EDUCATION = range(7)
MUTATION_RUINS = 3
# With these factors on a row's severity, two in five of its children end overloaded.
STRICTER, MILDER, LEAST_SEVERITY, MOST_SEVERITY = 1.09, 0.944, 0.1, 1e7


@portable
def develop(
    row: int,
    lane: int,
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    pool: Pool,
    lanes: Chain,
    keys: Array,
    tasks: Array,
) -> None:
    trial, member = row // tactics.population, row % tactics.population
    task, chain, stream = task_of(tasks, trial), chain_of(lanes, lane), draw(keys[trial], member)
    pool.is_admitted[row] = False
    if task.phase == IDLE:
        return
    parent = choose_parent(pool, tactics.population, row, task.entrants, draw(stream, PARENT))
    pool.parents[row] = parent
    load(network, chain, pool.current[parent])
    for kind in range(2):
        chain.prices[kind] = pool.prices[row, kind]
    is_breeding = task.phase == BREEDING
    chain.tally[BEST_COST] = NO_COST if is_breeding else pool.costs[row]
    best = pool.children[row] if is_breeding else pool.best[row]

    for stage in range(task.stages):
        set_tariff(network, tactics, task, chain, pool.surcharges[row])
        commit(chain)
        if is_breeding:
            _vary(network, near, tactics, task, chain, pool, row, stream)
        elif stage == 0:
            focus_on_all(network, chain)
        anneal(network, near, tactics, chain, task, best, draw(stream, EDUCATION + stage))

    if is_breeding:
        severity = chain.prices[SEVERITY] * (STRICTER if chain.tally[OVERLOAD] else MILDER)
        chain.prices[SEVERITY] = min(max(severity, LEAST_SEVERITY), MOST_SEVERITY)
        cost = pool.child_costs[row] = chain.tally[BEST_COST]
        if cost < pool.costs[parent]:
            pool.is_admitted[row] = not is_crowded(network, tactics, task, pool, row, cost)
    else:
        pool.costs[row], pool.objectives[row] = chain.tally[BEST_COST], objective(network, chain)
        store(chain, pool.current[row])
    for kind in range(2):
        pool.prices[row, kind] = chain.prices[kind]


@portable
def _vary(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    task: Task,
    chain: Chain,
    pool: Pool,
    row: int,
    key: np.uint64,
) -> None:
    """Crossover and mutation, each by its chance. What they change is put in focus."""
    if tactics.population > 1 and happens(key, CROSSES, task.crossover_chance):
        cross(network, near, tactics, task, chain, pool, row, draw(key, EXCHANGES))
    focus_on_changes(network, near, chain, tactics.least_focus, draw(key, FOCUS))
    commit(chain)
    if happens(key, MUTATES, task.mutation_chance):
        _mutate(network, near, tactics, task, chain, draw(key, MUTATION))


@portable
def _mutate(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    task: Task,
    chain: Chain,
    key: np.uint64,
) -> None:
    """Ruin and recreate around customers in focus, whatever it costs."""
    for turn in range(MUTATION_RUINS):
        stream = draw(key, turn)
        centre = chain.focus[draw_below(stream, 0, chain.tally[FOCUSED])]
        ruin(network, near, tactics, chain, task.mean_removed, int64(centre), draw(stream, 1))
        if recreate(network, near, tactics, chain, NO_COST, draw(stream, 2)):
            commit(chain)
        else:
            undo(network, chain)
