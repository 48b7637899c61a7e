"""Who survives a generation, in array operations that NumPy and CuPy share.

Arrays have a row for each trial. Every sort is over keys that hold the individual's place in
their low bits. No two keys are equal, so all devices agree without a stable sort.
"""

from types import ModuleType

from rlga_ray.kernels.network import Array
from rlga_ray.search.paper.settings import ROW_BITS

_ROW_MASK = (1 << ROW_BITS) - 1


def rank(xp: ModuleType, costs: Array) -> Array:
    """Keys in the order of the costs; of equal ones, the lowest place comes first."""
    return (costs << ROW_BITS) | xp.arange(costs.shape[1])


def best_places(ranks: Array) -> Array:
    return ranks.min(axis=1) & _ROW_MASK


def choose_survivors(
    xp: ModuleType, ranks: Array, fingerprints: Array, parents: Array, child_share: float
) -> Array:
    """The N places, out of 3N, of each next population.

    The best chosen parents and the best of each child set come first. Duplicates give way to
    other children in row order, which is a random order because couples are independent.
    """
    trials, size = len(ranks), ranks.shape[1] // 3
    rows = xp.arange(3 * size)
    firsts = 3 * size * xp.arange(trials)[:, None]
    per_set = min(max(1, round(child_share * size)), (size - 1) // 2)
    # The best individual may have entered no tournament, and must not be lost.
    chosen = ranks.take(parents + firsts), ranks[:, :size].min(axis=1, keepdims=True)
    favoured = (
        xp.sort(xp.concatenate(chosen, axis=1))[:, : size - 2 * per_set],
        xp.sort(ranks[:, size : 2 * size])[:, :per_set],
        xp.sort(ranks[:, 2 * size :])[:, :per_set],
    )
    queue = xp.concatenate((*favoured, ranks[:, size:]), axis=1) & _ROW_MASK

    alike = xp.sort((fingerprints.take(queue + firsts) & ~_ROW_MASK) | rows)
    places = alike & _ROW_MASK
    places[:, 1:] |= _repeats(alike).astype(places.dtype) << ROW_BITS
    return queue.take((xp.sort(places)[:, :size] & _ROW_MASK) + firsts)


def count_unique(xp: ModuleType, fingerprints: Array) -> Array:
    return fingerprints.shape[1] - _repeats(xp.sort(fingerprints)).sum(axis=1)


def _repeats(sorted_fingerprints: Array) -> Array:
    hashes = sorted_fingerprints >> ROW_BITS
    return hashes[:, 1:] == hashes[:, :-1]
