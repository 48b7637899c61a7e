"""Marks the shared source and compiles it for the CPU. `cuda_compiler` does the same for GPUs."""

import functools
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Called as kernel(item, lane, *arguments). Items that run at the same time have different lanes,
# and a lane owns one row of every scratch array.
Kernel = Callable[..., None]


def portable(function: Function) -> Function:
    """Make a plain function callable from CPU and CUDA kernels."""
    return cast(
        Function, register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)
    )


def subroutine(function: Function) -> Function:
    """The same for a long function, which is compiled once and called instead of inlined."""
    return cast(Function, register_jitable(_nrt=False, error_model="numpy")(function))


@functools.cache
def source_digest() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


def cache_name(kernel: Kernel, variant: str) -> str:
    """Numba names its cache files after the function and does not notice edits to callees.

    A name for each variant also keeps processes that compile them out of each other's way.
    """
    return f"{kernel.__name__}_{variant}_{source_digest()}"


@functools.cache
def for_cpu(kernel: Kernel, variant: str) -> Callable[..., None]:
    """A compiled loop over items 0 to count - 1, called as loop(count, *arguments)."""

    def loop(count: int, *arguments: Any) -> None:
        for item in range(count):
            kernel(item, 0, *arguments)

    loop.__qualname__ = cache_name(kernel, variant)
    compiled = numba.njit(cache=True, nogil=True, _nrt=False, error_model="numpy")(loop)
    return cast(Callable[..., None], compiled)


@contextmanager
def noticing_compilation(
    announce: Callable[[], None], events: Any = event, kind: str = "numba:compile"
) -> Iterator[list[object]]:
    """Calls `announce` and fills the list if anything is compiled, not just read from disk."""
    compiled: list[object] = []

    class Listener(events.Listener):  # type: ignore[misc]
        def on_start(self, compilation: object) -> None:
            compiled.append(compilation)
            announce()

        def on_end(self, compilation: object) -> None:
            pass

    with events.install_listener(kind, Listener()):
        yield compiled
