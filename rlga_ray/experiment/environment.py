"""The software and hardware that a process runs on."""

import functools
import hashlib
import os
import platform
from importlib import metadata
from pathlib import Path

from rlga_ray import __version__, bundled

# A worker must agree with the driver on these, since they take part in computing a trial.
DECISIVE = ("rlga-ray", "rlga-ray source", "numba", "llvmlite", "numpy", "pydantic", "scipy")
_LIBRARIES = ("ray", "numba", "llvmlite", "numpy", "pydantic", "scipy", "pandas", "pyarrow")


@functools.cache
def versions() -> dict[str, str]:
    source = hashlib.sha256()
    for path in sorted(bundled.PACKAGE.rglob("*.py")):
        source.update(path.read_bytes())
    return {
        "rlga-ray": __version__,
        "rlga-ray source": source.hexdigest()[:12],
        "python": platform.python_version(),
        **{library: metadata.version(library) for library in _LIBRARIES},
    }


def hardware() -> dict[str, str | int | None]:
    import psutil

    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": next(models, platform.processor()),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / 2**30),
    }


def gpu_hardware() -> dict[str, str]:
    """Needs a usable GPU."""
    import cupy

    runtime, installed = cupy.cuda.runtime, metadata.packages_distributions()
    found = {
        package: metadata.version(package)
        for module in ("cupy", "numba_cuda")
        for package in installed.get(module, [])
    }
    numbers = {"driver": runtime.driverGetVersion(), "runtime": runtime.runtimeGetVersion()}
    found |= {f"CUDA {part}": f"{n // 1000}.{n % 1000 // 10}" for part, n in numbers.items()}
    for number in range(runtime.getDeviceCount()):
        gpu = runtime.getDeviceProperties(number)
        found[f"GPU {number}"] = (
            f"{gpu['name'].decode()}, sm_{gpu['major']}{gpu['minor']}, "
            f"{gpu['totalGlobalMem'] / 2**30:.0f} GiB"
        )
    return found
