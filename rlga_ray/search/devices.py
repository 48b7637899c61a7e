"""Which devices this process can use."""

import shutil
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from rlga_ray.search.backend import Backend

Device = Literal["cpu", "cuda"]
DeviceChoice = Literal["auto", "cpu", "cuda"]


class Gpus(NamedTuple):
    found: int
    why_none: str = ""


def find_gpus() -> Gpus:
    if not (find_spec("cupy") and find_spec("numba_cuda")):
        if not shutil.which("nvidia-smi"):
            return Gpus(0, "this machine has no NVIDIA driver")
        return Gpus(
            0,
            "this machine has an NVIDIA driver and CuPy or numba-cuda is not installed; "
            "install rlga-ray[cuda12] or rlga-ray[cuda13], as nvidia-smi's CUDA version says",
        )
    try:
        import cupy

        return Gpus(cupy.cuda.runtime.getDeviceCount(), "CUDA sees no GPU")
    except (ImportError, RuntimeError) as error:
        return Gpus(0, f"CUDA does not start: {error}")


def open_backend(device: Device, on_compile: Callable[[], None] | None = None) -> "Backend":
    if device == "cpu":
        from rlga_ray.search.backend import Backend

        return Backend(on_compile)
    import cupy

    from rlga_ray.search.cuda_backend import CudaBackend

    return CudaBackend(cupy, on_compile)
