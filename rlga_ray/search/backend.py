"""Where arrays live and kernels run: one CPU core here, a GPU in `cuda_backend`."""

import time
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rlga_ray.kernels.compiler import Kernel, for_cpu, noticing_compilation
from rlga_ray.kernels.network import Array, Network

Bundle = TypeVar("Bundle", bound=tuple[Any, ...])


class Backend:
    name = "cpu"
    xp: ModuleType = np
    longest_stretch = 1  # generations between two reads of the best costs
    _noticing = staticmethod(noticing_compilation)

    def __init__(self, on_compile: Callable[[], None] | None = None) -> None:
        self._on_compile = on_compile
        self.compiling_seconds = 0.0
        self._loading_seconds = 0.0  # spent on compiling kernels or reading them from disk
        self._loaded: set[tuple[Kernel, str]] = set()

    def describe(self) -> str:
        return "one core"

    def now(self) -> float:
        """Seconds on a clock that stands still while kernels load."""
        return time.perf_counter() - self._loading_seconds

    def capacity(self, state_bytes: int) -> int:
        """How many trials with states of this size to advance together."""
        return 1

    def release(self) -> None:
        """Give back the memory of arrays that are no longer in use."""

    def interleaved(self, shape: tuple[int, int], dtype: DTypeLike) -> Array:
        """Zeros, for rows that neighbouring lanes walk through in step."""
        return np.zeros(shape, dtype)

    def to_device(self, bundle: Bundle) -> Bundle:
        """A named tuple with its arrays on the device."""
        moved = (self.xp.asarray(item) if isinstance(item, np.ndarray) else item for item in bundle)
        return type(bundle)(*moved)

    def to_host(self, array: Array) -> NDArray[Any]:
        """A copy, which later kernels leave alone."""
        return np.array(array)

    def read(self, rows: list[Array]) -> list[list[int]]:
        """Equally long arrays of integers, in one transfer."""
        return [row.tolist() for row in rows]

    def lanes(self, count: int) -> int:
        """How many of `count` items run at the same time."""
        return 1

    def launch(self, kernel: Kernel, count: int, network: Network, *arguments: object) -> None:
        self._load_and_run(self._run, self._noticing, kernel, count, network, *arguments)

    def run_on_host(self, kernel: Kernel, network: Network, *arguments: object) -> None:
        """A kernel of one item, on NumPy arrays: a core does that faster than any GPU."""
        self._load_and_run(_run_on_cpu, noticing_compilation, kernel, 1, network, *arguments)

    def _load_and_run(
        self,
        run: Kernel,
        noticing: Callable[..., Any],
        kernel: Kernel,
        count: int,
        network: Network,
        *arguments: object,
    ) -> None:
        if (kernel, network.variant()) not in self._loaded:
            started = time.perf_counter()
            with noticing(self._announce) as compiled:
                run(kernel, 0, network, *arguments)
            self._loaded.add((kernel, network.variant()))
            self._loading_seconds += (seconds := time.perf_counter() - started)
            self.compiling_seconds += seconds if compiled else 0
        run(kernel, count, network, *arguments)

    def _announce(self) -> None:
        if self._on_compile:
            self._on_compile()
            self._on_compile = None

    def _run(self, kernel: Kernel, count: int, network: Network, *arguments: object) -> None:
        _run_on_cpu(kernel, count, network, *arguments)


def _run_on_cpu(kernel: Kernel, count: int, network: Network, *arguments: object) -> None:
    for_cpu(kernel, network.variant())(count, network, *arguments)
