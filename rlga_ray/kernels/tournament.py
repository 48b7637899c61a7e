"""Tournament selection, for both engines."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.draws import draw_below
from rlga_ray.kernels.network import Array


@portable
def tournament(
    costs: Array, first: int, size: int, holder: int, entrants: int, key: np.uint64
) -> int:
    """The cheapest of `holder` and others drawn from the `size` rows that begin at `first`."""
    winner = holder
    for entrant in range(1, entrants):
        rival = first + draw_below(key, entrant, size)
        winner = rival if costs[rival] < costs[winner] else winner
    return winner
