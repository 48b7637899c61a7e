"""The one module that knows which compiler builds the CUDA kernels."""

import functools
import warnings
from typing import Any

from numba import cuda

from rlga_ray.kernels.compiler import Kernel

THREADS_PER_BLOCK = 64
warnings.filterwarnings("ignore", message=".*Grid size .* GPU under-utilization")


@functools.cache
def for_cuda(kernel: Kernel) -> Any:
    """A CUDA kernel in which each thread is one lane and takes every `lanes`-th item."""

    def loop(count: int, lanes: int, arguments: tuple[Any, ...]) -> None:
        lane = cuda.grid(1)
        if lane < lanes:
            for item in range(lane, count, lanes):
                kernel(item, lane, *arguments)

    loop.__qualname__ = kernel.__name__
    return cuda.jit(loop)


def launch(kernel: Kernel, count: int, lanes: int, arguments: tuple[Any, ...]) -> None:
    blocks = -(-lanes // THREADS_PER_BLOCK)
    for_cuda(kernel)[blocks, THREADS_PER_BLOCK](count, lanes, arguments)
