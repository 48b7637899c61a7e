"""Basic handling of tours, which are uint16 arrays."""

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, unsigned
from rlga_ray.kernels.network import Array

POSITION_BITS = 16
LAST_POSITION = (1 << POSITION_BITS) - 1


@portable
def copy(source: Array, target: Array) -> None:
    for position in range(len(source)):
        target[position] = source[position]


@portable
def reverse(values: Array, start: int, stop: int) -> None:
    for offset in range((stop - start) >> 1):
        left, right = unsigned(start + offset), unsigned(stop - 1 - offset)
        values[left], values[right] = values[right], values[left]


@portable
def fingerprint(tour: Array, cost: int, salts: Array) -> int:
    """A 64-bit hash. The cost is part of it, since one order can be cut in several ways."""
    total = salts[len(tour)] * cost
    for position in range(len(tour)):
        total += salts[position] * int64(tour[position])
    return int(total)
