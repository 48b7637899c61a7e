"""One GPU. CuPy owns its memory and does the sorts; numba-cuda runs the kernels."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rlga_ray.kernels import cuda_compiler
from rlga_ray.kernels.compiler import Kernel
from rlga_ray.kernels.network import Array, Network
from rlga_ray.search.backend import Backend

_BYTES_A_STATE_BYTE = 64  # children, scratch and the temporaries of sorts, for either engine


class CudaBackend(Backend):
    """`xp` is CuPy, or a stand-in made of NumPy in the CUDA simulator."""

    name = "cuda"
    longest_stretch = 64
    _noticing = staticmethod(cuda_compiler.noticing_compilation)

    def __init__(
        self, xp: ModuleType, on_compile: Callable[[], None] | None = None, max_lanes: int = 1 << 17
    ) -> None:
        super().__init__(on_compile)
        self.xp, self._max_lanes = xp, max_lanes
        self._last_views: dict[Kernel, list[tuple[object, object]]] = {}

    def describe(self) -> str:
        runtime = self.xp.cuda.runtime
        return str(runtime.getDeviceProperties(runtime.getDevice())["name"].decode())

    def capacity(self, state_bytes: int) -> int:
        free, _total = self.xp.cuda.runtime.memGetInfo()
        free += self.xp.get_default_memory_pool().free_bytes()
        return max(1, int(free) // (_BYTES_A_STATE_BYTE * state_bytes))

    def release(self) -> None:
        self._last_views.clear()
        self.xp.get_default_memory_pool().free_all_blocks()

    def interleaved(self, shape: tuple[int, int], dtype: DTypeLike) -> Array:
        # In column-major order, neighbouring threads touch neighbouring memory.
        return self.xp.zeros(shape, dtype, order="F")

    def to_host(self, array: Array) -> NDArray[Any]:
        return np.asarray(self.xp.asnumpy(array))

    def read(self, rows: list[Array]) -> list[list[int]]:
        return list(self.to_host(self.xp.stack(rows)).tolist())

    def lanes(self, count: int) -> int:
        # Two at least: a single row would count as row-major, and compile another kernel.
        return min(max(count, 2), self._max_lanes)

    def _run(self, kernel: Kernel, count: int, network: Network, *arguments: object) -> None:
        # An engine passes the same arrays every generation, so each is wrapped only once.
        known = {id(given): view for given, view in self._last_views.get(kernel, [])}
        pairs = [
            (given, known[id(given)] if id(given) in known else cuda_compiler.view(given))
            for given in (network, *arguments)
        ]
        self._last_views[kernel] = pairs
        cuda_compiler.launch(kernel, count, self.lanes(count), tuple(view for _, view in pairs))
