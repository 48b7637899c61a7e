"""The two kernels of the paper's GA. Each call makes one individual."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw, draw_below, draw_segment, happens
from rlga_ray.kernels.network import Array, Network
from rlga_ray.kernels.paper.education import educate
from rlga_ray.kernels.paper.layout import Operators, Pool, Workspace
from rlga_ray.kernels.paper.tours import copy, reverse
from rlga_ray.kernels.paper.variation import shuffle_customers, transplant

# Counters in a couple's random stream. Those drawn once for each sibling take two.
PARENT, CROSSES, CROSSED_SEGMENT, MUTATES, MUTATED_SEGMENT = 0, 2, 3, 4, 6


@portable
def create_founder(
    row: int,
    lane: int,
    network: Network,
    operators: Operators,
    pool: Pool,
    work: Workspace,
    key: np.uint64,
) -> None:
    shuffle_customers(pool.tours[row], draw(key, row))
    educate(row, lane, network, operators, pool, work)


@portable
def breed_child(
    child: int,
    lane: int,
    network: Network,
    operators: Operators,
    pool: Pool,
    work: Workspace,
    key: np.uint64,
    crossover_chance: int,
    mutation_chance: int,
) -> None:
    """Children i and N + i are siblings: same parents and cut points, roles swapped."""
    size = len(pool.parents) >> 1
    sibling = 1 if child >= size else 0
    couple = draw(key, child - sibling * size)
    parent = _tournament(pool.costs, size, operators, draw(couple, PARENT + sibling))
    pool.parents[child] = parent
    row = size + child
    tour = pool.tours[row]
    copy(pool.tours[parent], tour)

    changed = False
    if happens(couple, CROSSES, crossover_chance):
        donor = _tournament(pool.costs, size, operators, draw(couple, PARENT + 1 - sibling))
        start, stop = draw_segment(couple, CROSSED_SEGMENT, len(tour))
        changed = transplant(
            tour, pool.tours[donor], start, stop, work.donated[lane], work.path[lane]
        )
    if happens(couple, MUTATES + sibling, mutation_chance):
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
    winner = draw_below(key, 0, size)
    for entrant in range(1, operators.tournament_size):
        rival = draw_below(key, entrant, size)
        winner = rival if costs[rival] < costs[winner] else winner
    return winner
