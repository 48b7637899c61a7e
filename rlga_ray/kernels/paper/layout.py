"""The arrays of a batch, grouped by role. N is the population's size, n the customer count."""

from typing import NamedTuple

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import CERTAIN
from rlga_ray.kernels.integers import unsigned
from rlga_ray.kernels.network import Array

# Places in a trial's row of orders.
KEY, CROSSOVER_CHANCE, MUTATION_CHANCE, ORDER_SIZE = range(4)
IDLE = (0, CERTAIN + 1, 0)  # an impossible chance marks a trial that is left alone


class Pool(NamedTuple):
    """Each trial has 3N rows: its population, then two sets of N children."""

    tours: Array  # uint16 (3N, n)
    costs: Array  # int64 (3N,)
    fingerprints: Array  # int64 (3N,)
    cuts: Array  # uint16 (3N, n): route starts, last first, down to 0; set by `educate` alone
    parents: Array  # int64 (3N,): the row that each child started as a copy of


class Operators(NamedTuple):
    population: int
    tournament_size: int
    optimal_split: int  # 1 or 0
    longest_reversal: int  # in local search: n is 2-opt, 2 swaps neighbours, 0 does nothing


class Workspace(NamedTuple):
    """Nothing here outlasts a child, except `polished`, which only ever saves time."""

    donated: Array  # uint8 (lanes, n + 2)
    path: Array  # uint16 (lanes, n + 2)
    starts: Array  # uint16 (lanes, n + 2)
    sums: Array  # int64 (lanes, n + 2)
    prices: Array  # int64 (lanes, n + 2)
    layers: Array  # uint16 (lanes, vehicles * n + 2), under a fleet limit
    salts: Array  # int64 (n + 1,): random odd numbers for hashing
    polished: Array  # int64 (a power of two,): hashes of routes that local search cannot improve


@portable
def pool_of(batch: Pool, trial: int, size: int) -> Pool:
    start, stop = unsigned(3 * size * trial), unsigned(3 * size * (trial + 1))
    return Pool(
        batch.tours[start:stop],
        batch.costs[start:stop],
        batch.fingerprints[start:stop],
        batch.cuts[start:stop],
        batch.parents[start:stop],
    )
