"""Floating-point arithmetic that gives the same bits on every device."""

import math

from numba.extending import overload

from rlga_ray.kernels.compiler import portable

_SERIES_LIMIT = 1 / 16  # below this, six terms of the arcsine's series are exact to a double


def product(first: float, second: float) -> float:
    """Rounded before anything is added. A GPU would fuse the two; `cuda_compiler` prevents it."""
    return first * second


overload(product, target="cpu", jit_options={"forceinline": True}, strict=False)(
    lambda first, second: product
)


@portable
def arcsine(sine: float) -> float:
    """Libraries differ in the last bit of theirs."""
    factor = 1.0
    while sine > _SERIES_LIMIT:  # halve the angle
        sine /= math.sqrt(2 + 2 * math.sqrt((1 - sine) * (1 + sine)))
        factor *= 2
    squared, series = product(sine, sine), 63 / 2816
    for coefficient in (35 / 1152, 5 / 112, 3 / 40, 1 / 6, 1.0):
        series = coefficient + product(series, squared)
    return factor * product(sine, series)
