"""Where arrays live and kernels run."""

import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rlga_ray.kernels.compiler import Kernel, for_cpu, noticing_compilation
from rlga_ray.kernels.network import Array, Network


class Backend:
    """One CPU core."""

    name = "cpu"
    xp: ModuleType = np

    def __init__(self, on_compile: Callable[[], None] | None = None) -> None:
        self._on_compile = on_compile
        self.compiling_seconds = 0.0
        self.loading_seconds = 0.0  # spent on compiling kernels or reading them from disk
        self._loaded: set[tuple[Kernel, str]] = set()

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

    def launch(self, kernel: Kernel, count: int, network: Network, *arguments: object) -> None:
        if (kernel, network.variant()) not in self._loaded:
            self._load(kernel, network, *arguments)
        self._run(kernel, count, network, *arguments)

    def _load(self, kernel: Kernel, network: Network, *arguments: object) -> None:
        started = time.perf_counter()
        with noticing_compilation(self._announce) as compiled:
            self._run(kernel, 0, network, *arguments)
        self._loaded.add((kernel, network.variant()))
        self.loading_seconds += (seconds := time.perf_counter() - started)
        self.compiling_seconds += seconds if compiled else 0

    def _announce(self) -> None:
        if self._on_compile:
            self._on_compile()
            self._on_compile = None

    def _run(self, kernel: Kernel, count: int, network: Network, *arguments: object) -> None:
        for_cpu(kernel, network.variant())(count, network, *arguments)


class CudaBackend(Backend):
    """One GPU. `xp` is CuPy, or NumPy in the CUDA simulator."""

    name = "cuda"

    def __init__(self, xp: ModuleType, max_lanes: int = 1 << 16) -> None:
        super().__init__()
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
        # Two at least: a single row would count as row-major, and compile another kernel.
        return min(max(count, 2), self._max_lanes)

    def _run(self, kernel: Kernel, count: int, network: Network, *arguments: object) -> None:
        from rlga_ray.kernels.cuda_compiler import launch

        launch(kernel, count, self.lanes(count), (network, *arguments))
