"""Random tours and crossover."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw_below
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.network import Array


@portable
def shuffle_customers(tour: Array, key: np.uint64) -> None:
    for position in range(len(tour)):
        other = draw_below(key, position, position + 1)
        tour[position] = tour[other]
        tour[other] = position + 1


@portable
def transplant(
    child: Array, donor: Array, start: int, stop: int, donated: Array, missing: Array
) -> bool:
    """Overwrite child[start:stop] with the donor's customers; return whether anything changed.

    Customers that now occur twice leave holes outside the segment, which the missing ones fill
    in their old order. `donated` is all zero before and after.
    """
    segment = range(unsigned(start), unsigned(stop))
    differences = 0
    for position in segment:
        differences += child[position] != donor[position]
    if differences == 0:
        return False

    for position in segment:
        donated[donor[position]] = 1
    holes = 0
    for position in segment:
        # Always writing and counting only the keepers spares an unpredictable branch.
        missing[unsigned(holes)] = child[position]
        holes += 1 - int64(donated[child[position]])
    if holes > 0:
        filled = 0
        for position in range(len(child)):
            if position >= start and position < stop:
                continue
            customer = child[position]
            is_hole = int64(donated[customer])
            replacement = missing[unsigned(filled)]
            child[position] = replacement if is_hole else customer
            filled += is_hole
    for position in segment:
        child[position] = donor[position]
        donated[donor[position]] = 0
    return True
