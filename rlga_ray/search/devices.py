"""Which devices this process can use."""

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
        return Gpus(0, "CuPy and numba-cuda are not installed (the cuda12 or cuda13 extra)")
    try:
        import cupy

        return Gpus(cupy.cuda.runtime.getDeviceCount(), "CUDA sees no GPU")
    except (ImportError, RuntimeError) as error:
        return Gpus(0, f"CUDA does not start: {error}")


def open_backend(device: Device) -> "Backend":
    from rlga_ray.search.backend import Backend, CudaBackend

    if device == "cpu":
        return Backend()
    import cupy

    return CudaBackend(cupy)
