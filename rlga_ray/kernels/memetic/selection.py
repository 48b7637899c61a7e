"""Tournaments among the members of a trial, which has `size` rows."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw_below
from rlga_ray.kernels.memetic.layout import Pool
from rlga_ray.kernels.tournament import tournament


@portable
def choose_parent(pool: Pool, size: int, row: int, entrants: int, key: np.uint64) -> int:
    """The best of the row's own member and others drawn at random."""
    return tournament(pool.costs, row - row % size, size, row, entrants, key)


@portable
def choose_mate(pool: Pool, size: int, parent: int, key: np.uint64) -> int:
    """The better of two other members."""
    first = parent - parent % size + (parent + 1 + draw_below(key, 0, size - 1)) % size
    second = parent - parent % size + (parent + 1 + draw_below(key, 1, size - 1)) % size
    return second if pool.costs[second] < pool.costs[first] else first
