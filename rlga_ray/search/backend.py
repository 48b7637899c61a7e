"""Where arrays live and kernels run."""

from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rlga_ray.kernels.compiler import Kernel, for_cpu
from rlga_ray.kernels.network import Array


class Backend:
    """One CPU core."""

    name = "cpu"
    xp: ModuleType = np

    def describe(self) -> str:
        return "one core"

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        return np.zeros(shape, dtype)

    def to_host(self, array: Array) -> NDArray[Any]:
        """A copy, which later kernels leave alone."""
        return np.array(array)

    def lanes(self, count: int) -> int:
        """How many of `count` items run at the same time."""
        return 1

    def launch(self, kernel: Kernel, count: int, *arguments: object) -> None:
        for_cpu(kernel)(count, *arguments)


class CudaBackend(Backend):
    """One GPU. `xp` is CuPy, or NumPy in the CUDA simulator."""

    name = "cuda"

    def __init__(self, xp: ModuleType, max_lanes: int = 1 << 16) -> None:
        self.xp = xp
        self._max_lanes = max_lanes

    def describe(self) -> str:
        runtime = self.xp.cuda.runtime
        return str(runtime.getDeviceProperties(runtime.getDevice())["name"].decode())

    def zeros(self, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
        # A thread owns a row, so in column-major order neighbours touch neighbouring memory.
        return self.xp.zeros(shape, dtype, order="F")

    def to_host(self, array: Array) -> NDArray[Any]:
        return np.array(array if self.xp is np else array.get(), order="C")

    def lanes(self, count: int) -> int:
        return min(count, self._max_lanes)

    def launch(self, kernel: Kernel, count: int, *arguments: object) -> None:
        from rlga_ray.kernels.cuda_compiler import launch

        launch(kernel, count, self.lanes(count), arguments)
