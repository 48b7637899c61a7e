"""The two kernels of the paper's GA. Each call makes one individual."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import CERTAIN, draw, draw_below, draw_segment, happens
from rlga_ray.kernels.integers import int64
from rlga_ray.kernels.network import Array, Network
from rlga_ray.kernels.paper.education import educate
from rlga_ray.kernels.paper.layout import (
    CROSSOVER_CHANCE,
    KEY,
    MUTATION_CHANCE,
    Operators,
    Pool,
    Workspace,
    pool_of,
)
from rlga_ray.kernels.paper.tours import copy, reverse
from rlga_ray.kernels.paper.variation import shuffle_customers, transplant
from rlga_ray.kernels.tournament import tournament

# Counters in a couple's random stream. Those drawn once for each sibling take two.
PARENT, CROSSES, CROSSED_SEGMENT, MUTATES, MUTATED_SEGMENT = 0, 2, 3, 4, 6


@portable
def create_founder(
    item: int,
    lane: int,
    network: Network,
    operators: Operators,
    batch: Pool,
    work: Workspace,
    orders: Array,
) -> None:
    trial = item // operators.population
    if int64(orders[trial, CROSSOVER_CHANCE]) > CERTAIN:
        return
    pool, row = pool_of(batch, trial, operators.population), item - trial * operators.population
    shuffle_customers(pool.tours[row], draw(orders[trial, KEY], row))
    educate(row, lane, network, operators, pool, work)


@portable
def breed_child(
    item: int,
    lane: int,
    network: Network,
    operators: Operators,
    batch: Pool,
    work: Workspace,
    orders: Array,
) -> None:
    """Children i and N + i are siblings: same parents and cut points, roles swapped."""
    size = operators.population
    trial = item // (2 * size)
    crossover_chance = int64(orders[trial, CROSSOVER_CHANCE])
    if crossover_chance > CERTAIN:
        return
    pool, child = pool_of(batch, trial, size), item - trial * 2 * size
    sibling = 1 if child >= size else 0
    couple = draw(orders[trial, KEY], child - sibling * size)
    parent = _tournament(pool.costs, size, operators, draw(couple, PARENT + sibling))
    row = size + child
    pool.parents[row] = parent
    tour = pool.tours[row]
    copy(pool.tours[parent], tour)

    changed = False
    if happens(couple, CROSSES, crossover_chance):
        donor = _tournament(pool.costs, size, operators, draw(couple, PARENT + 1 - sibling))
        start, stop = draw_segment(couple, CROSSED_SEGMENT, len(tour))
        changed = transplant(
            tour, pool.tours[donor], start, stop, work.donated[lane], work.path[lane]
        )
    if happens(couple, MUTATES + sibling, int64(orders[trial, MUTATION_CHANCE])):
        start, stop = draw_segment(couple, MUTATED_SEGMENT + sibling, len(tour))
        reverse(tour, start, stop)
        changed = changed or stop - start > 1

    if changed:
        educate(row, lane, network, operators, pool, work)
    else:
        pool.costs[row] = pool.costs[parent]
        pool.fingerprints[row] = pool.fingerprints[parent]


@portable
def _tournament(costs: Array, size: int, operators: Operators, key: np.uint64) -> int:
    return tournament(costs, 0, size, draw_below(key, 0, size), operators.tournament_size, key)
