"""`rlga doctor`."""

import typer


def doctor() -> None:
    """Show versions and devices, and compare a GPU with the CPU on small trials."""
    from typing import get_args

    from rlga_ray.errors import notify
    from rlga_ray.experiment.environment import gpu_hardware, hardware, versions
    from rlga_ray.search.devices import find_gpus, open_backend
    from rlga_ray.search.self_check import difference_from_cpu, small_trials
    from rlga_ray.search.settings import EngineName

    gpus = find_gpus()
    devices = gpu_hardware() if gpus.found else {"GPUs": f"none usable: {gpus.why_none}"}
    for name, value in (versions() | hardware() | devices).items():
        print(f"{name}: {value}", flush=True)

    backend = open_backend("cuda" if gpus.found else "cpu", lambda: notify("compiling kernels"))
    differences = []
    for engine in get_args(EngineName):
        if gpus.found:
            differences.append(difference_from_cpu(backend, engine))
            print(differences[-1] or f"the {engine} engine: {backend.describe()} equals the CPU")
        else:
            small_trials(backend, engine)
            print(f"the {engine} engine: the checker accepts the CPU's solutions")
    raise typer.Exit(1 if any(differences) else 0)
