"""Who survives a generation, in array operations that NumPy and CuPy share.

Every sort is over keys that hold the row in their low bits. No two keys are equal, so all
devices agree without a stable sort.
"""

from types import ModuleType

from rlga_ray.kernels.network import Array
from rlga_ray.kernels.paper.layout import Pool
from rlga_ray.search.paper.settings import ROW_BITS

_ROW_MASK = (1 << ROW_BITS) - 1


def choose_survivors(xp: ModuleType, pool: Pool, child_share: float) -> Array:
    """The N rows of the next population.

    The best chosen parents and the best of each child set come first. Duplicates give way to
    other children in row order, which is a random order because couples are independent.
    """
    size = len(pool.parents) // 2
    rows = xp.arange(3 * size)
    ranks = (pool.costs << ROW_BITS) | rows
    per_set = min(max(1, round(child_share * size)), (size - 1) // 2)
    # The best individual may have entered no tournament, and must not be lost.
    parents = xp.concatenate((ranks[pool.parents], ranks[:size].min(keepdims=True)))
    favoured = (
        xp.sort(parents)[: size - 2 * per_set],
        xp.sort(ranks[size : 2 * size])[:per_set],
        xp.sort(ranks[2 * size :])[:per_set],
    )
    queue = xp.concatenate((*favoured, rows[size:])) & _ROW_MASK

    alike = xp.sort((pool.fingerprints[queue] & ~_ROW_MASK) | rows)
    places = alike & _ROW_MASK
    places[1:] |= _repeats(alike).astype(places.dtype) << ROW_BITS
    return queue[xp.sort(places)[:size] & _ROW_MASK]


def share_unique(xp: ModuleType, fingerprints: Array) -> float:
    return (len(fingerprints) - int(_repeats(xp.sort(fingerprints)).sum())) / len(fingerprints)


def _repeats(sorted_fingerprints: Array) -> Array:
    hashes = sorted_fingerprints >> ROW_BITS
    return hashes[1:] == hashes[:-1]
