"""Counter-based random numbers: each is a function of a key and a counter, with no state."""

import numpy as np

from rlga_ray.kernels.compiler import portable
from rlga_ray.kernels.integers import int64, uint64

CERTAIN = 1 << 32  # a probability p travels as the integer p * CERTAIN


@portable
def draw(key: np.uint64, counter: int) -> np.uint64:
    """64 random bits (SplitMix64), which also serve as the key of a further stream."""
    bits = key + uint64(counter + 1) * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@portable
def draw_below(key: np.uint64, counter: int, bound: int) -> int:
    return _scaled_below(draw(key, counter), bound)


@portable
def pick_below(key: np.uint64, choice: int, bound: int) -> int:
    """A quicker `draw_below`, for a few choices with constant numbers and a key from `draw`."""
    return _scaled_below(key * (draw(uint64(0), choice) | uint64(1)), bound)


@portable
def _scaled_below(bits: np.uint64, bound: int) -> int:
    return int64(((bits >> uint64(32)) * uint64(bound)) >> uint64(32))


@portable
def happens(key: np.uint64, counter: int, chance: int) -> bool:
    return draw_below(key, counter, CERTAIN) < chance


@portable
def draw_segment(key: np.uint64, counter: int, length: int) -> tuple[int, int]:
    """A non-empty range [start, stop) of positions, between two distinct cut points."""
    stream = draw(key, counter)
    first = draw_below(stream, 0, length + 1)
    second = draw_below(stream, 1, length)
    if second >= first:
        second += 1
    return min(first, second), max(first, second)
