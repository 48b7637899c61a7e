"""The one module that knows which compiler builds the CUDA kernels."""

import functools
import warnings
from typing import Any

from numba import config, cuda
from numba.cuda.core import event

from rlga_ray.kernels import compiler
from rlga_ray.kernels.compiler import Kernel, cache_name
from rlga_ray.kernels.floats import product

_BLOCKS = 2048  # about as many warps as a large GPU keeps at work
_MOST_THREADS_A_BLOCK = 64
warnings.filterwarnings("ignore", message=".*Grid size .* GPU under-utilization")

# numba-cuda has events of its own, and announces only the passes of a kernel's compilation.
noticing_compilation = functools.partial(
    compiler.noticing_compilation, events=event, kind="numba-cuda:run_pass"
)

if not config.ENABLE_CUDASIM:
    from numba.cuda import libdevice
    from numba.cuda.extending import overload

    @overload(product, target="cuda")
    def _rounded_product(first, second):  # type: ignore[no-untyped-def]
        return lambda first, second: libdevice.dmul_rn(first, second)


@functools.cache
def for_cuda(kernel: Kernel, variant: str) -> Any:
    """A CUDA kernel in which each thread is one lane and takes every `lanes`-th item."""

    def loop(count: int, lanes: int, arguments: tuple[Any, ...]) -> None:
        lane = cuda.grid(1)
        if lane < lanes:
            for item in range(lane, count, lanes):
                kernel(item, lane, *arguments)

    loop.__qualname__ = cache_name(kernel, variant)
    return cuda.jit(cache=True)(loop)


def view(argument: Any) -> Any:
    """The argument with Numba's views in place of CuPy's arrays."""
    if hasattr(argument, "_fields"):
        return type(argument)(*map(view, argument))
    if hasattr(argument, "__cuda_array_interface__"):
        # Both libraries work on the default stream, which keeps their order.
        return cuda.as_cuda_array(argument, sync=False)
    return argument


def launch(kernel: Kernel, count: int, lanes: int, arguments: tuple[Any, ...]) -> None:
    # Threads of a warp wait for each other wherever they branch apart, so few lanes are spread out.
    threads = min(1 << (lanes // _BLOCKS).bit_length(), _MOST_THREADS_A_BLOCK)
    for_cuda(kernel, arguments[0].variant())[-(-lanes // threads), threads](count, lanes, arguments)
