"""Removal of strings of customers from nearby routes (Christiaens and Vanden Berghe, 2020)."""

import numpy as np

from rlga_ray.kernels.compiler import portable, subroutine
from rlga_ray.kernels.draws import draw, pick_below
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.memetic.chain import is_depot, remove_string
from rlga_ray.kernels.memetic.layout import (
    REMOVED,
    RUINED,
    UNSERVED,
    Chain,
    Neighbourhood,
    Tactics,
)
from rlga_ray.kernels.memetic.links import predecessor, route_of, successor
from rlga_ray.kernels.network import Network

MOST_SPARED = 12  # customers left standing in the middle of a string


@subroutine
def ruin(
    network: Network,
    near: Neighbourhood,
    tactics: Tactics,
    chain: Chain,
    mean_removed: int,
    centre: int,
    key: np.uint64,
) -> None:
    """Take one string from each of a few routes that pass near `centre`."""
    chain.tally[REMOVED] = 0
    # Uniform in [1, 4 * mean_removed / (1 + longest_string)), which gives that mean.
    span = 4 * mean_removed - tactics.longest_string - 1
    strings = 1 + pick_below(key, 0, max(span, 1)) // (tactics.longest_string + 1)
    ruined = 0
    for rank in range(near.nearest.shape[1] + 1):
        customer = int64(near.nearest[unsigned(centre), rank - 1]) if rank > 0 else centre
        route = route_of(chain, customer)
        if route == UNSERVED or chain.marks[route]:
            continue
        chain.marks[route], chain.ruined[ruined] = 1, route
        _remove_around(network, tactics, chain, customer, draw(key, rank + 1))
        ruined += 1
        if ruined == strings:
            break
    chain.tally[RUINED] = ruined
    for index in range(ruined):
        chain.marks[chain.ruined[index]] = 0


@portable
def _remove_around(
    network: Network, tactics: Tactics, chain: Chain, customer: int, key: np.uint64
) -> None:
    """Remove a string that holds `customer`, or its two ends."""
    size = int64(chain.sizes[route_of(chain, customer)])
    length = 1 + pick_below(key, 0, min(size, tactics.longest_string))
    spared = 0
    if length > 1 and length < size and pick_below(key, 1, 2) == 0:
        spared = 1 + min(pick_below(key, 2, size - length), pick_below(key, 5, MOST_SPARED))
    before = predecessor(chain, customer)
    for _ in range(pick_below(key, 3, length + spared)):
        before = before if is_depot(network, before) else predecessor(chain, before)
    piece = 1 + pick_below(key, 4, length - 1) if spared else length
    start = int64(before)
    while True:
        start = remove_string(network, chain, start, piece)
        length -= piece
        for _ in range(spared - 1):
            start = start if is_depot(network, start) else successor(chain, start)
        if length == 0 or is_depot(network, start):
            return
        piece = length
