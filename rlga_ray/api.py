"""The Python interface. Its names are also available from the package itself."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rlga_ray.cluster.interrupts import Interrupt
from rlga_ray.control.actions import Rates
from rlga_ray.control.base import Controller
from rlga_ray.control.states import Feedback
from rlga_ray.errors import InputError, NoSolutionError, RunError, notify
from rlga_ray.problem.arrays import from_arrays, from_frame
from rlga_ray.problem.checker import check
from rlga_ray.problem.instance import Distances, Instance
from rlga_ray.problem.library import load_instances
from rlga_ray.problem.rules import Rules
from rlga_ray.problem.solution import Solution, write_solution
from rlga_ray.search.devices import Device, DeviceChoice

if TYPE_CHECKING:
    from rlga_ray.report.frames import Frames

__all__ = [
    "Controller",
    "Feedback",
    "InputError",
    "Instance",
    "NoSolutionError",
    "Rates",
    "RunError",
    "Solution",
    "check",
    "from_arrays",
    "from_frame",
    "load_instance",
    "load_results",
    "run",
    "solve",
    "write_solution",
]


def load_instance(
    reference: str | os.PathLike[str],
    *,
    distances: Distances | None = None,
    fleet: str | None = None,
    capacity: float | None = None,
    matrix: str | os.PathLike[str] | None = None,
) -> Instance:
    """A TSPLIB file, a CSV of stops, or a catalog name."""
    values = {"distances": distances, "fleet": fleet, "capacity": capacity}
    rules = Rules.parse(values | {"matrix": matrix and Path(matrix)}, "load_instance")
    return load_instances([os.fspath(reference)], rules=rules)[0]


def solve(
    instance: Instance | str | os.PathLike[str],
    *,
    seconds: float | None = None,
    generations: int | None = None,
    seed: int = 1,
    workers: int = 1,
    address: str | None = None,
    device: Device = "cpu",
    start: Solution | Sequence[Sequence[int]] | None = None,
    **settings: Any,
) -> Solution:
    """The best checked solution within the budget, or so far if interrupted.

    `settings` are those of a method in an experiment file; the engine defaults to "memetic".
    """
    from rlga_ray.experiment.loading import with_controller
    from rlga_ray.search.settings import Settings
    from rlga_ray.solving import solve as solving
    from rlga_ray.solving.options import SolveOptions, Watcher

    started = time.monotonic()
    values = {"seconds": seconds, "generations": generations, "seed": seed, "workers": workers}
    options = SolveOptions.parse(_plain(values | {"address": address, "device": device}), "solve")
    chosen = Settings.parse({"engine": "memetic"} | _plain(settings), "solve")
    if chosen.controller == "doe":
        raise InputError('solve: controller "doe" needs the pilot of an experiment')
    problem = instance if isinstance(instance, Instance) else load_instance(instance)
    given = start.routes if isinstance(start, Solution) else start
    routes = None if given is None else [[int(customer) for customer in route] for route in given]
    with Interrupt() as interrupt:
        watcher = Watcher(notify, lambda _cost: None, interrupt)
        chosen = with_controller(chosen, Path())
        best = solving.solve(problem, options, chosen, routes, watcher, started)
    interrupt.pass_on_termination()
    return best


def run(
    experiment: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    workers: int | None = None,
    device: DeviceChoice = "auto",
    address: str | None = None,
) -> "Frames":
    """Run or finish an experiment, on the caller's Ray if one is running, and load its results."""
    from rlga_ray.cluster.launch import prepare
    from rlga_ray.cluster.options import RunOptions
    from rlga_ray.experiment.folder import Folder
    from rlga_ray.experiment.loading import load_experiment
    from rlga_ray.progress import ProgressDisplay
    from rlga_ray.workflow.run import run_to_table

    values = {"workers": workers, "device": device, "address": address}
    launch = prepare(
        load_experiment(os.fspath(experiment)), RunOptions.parse(_plain(values), "run")
    )
    with ProgressDisplay() as display:
        ending = run_to_table(launch, Folder(os.fspath(out)), notify, display.show)
    if ending.exit_status > 128:
        raise KeyboardInterrupt(ending.problem)
    if ending.problem:
        raise RunError(ending.problem)
    return load_results(out)


def load_results(folder: str | os.PathLike[str]) -> "Frames":
    """The results stored in a folder or at a URI, also while a run is under way."""
    from rlga_ray.experiment.folder import Folder
    from rlga_ray.experiment.results import Results
    from rlga_ray.report.frames import Frames

    return Frames(Results(Folder(os.fspath(folder)), notify))


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """NumPy's scalars as Python's."""
    return {key: value.item() if hasattr(value, "item") else value for key, value in values.items()}
