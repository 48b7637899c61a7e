"""Checks a request, chooses how to search, and searches where one population will do."""

import math
import time
from dataclasses import replace

import psutil

from rlga_ray.cluster.connection import is_ray_running
from rlga_ray.errors import InputError, NoSolutionError
from rlga_ray.problem.checker import check
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.solution import Solution
from rlga_ray.search.devices import find_gpus, open_backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.parts import can_be_parted
from rlga_ray.search.memetic.settings import MATRIX_NODES
from rlga_ray.search.runner import Batch
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Routes, Trial
from rlga_ray.solving.options import WRAP_UP_SECONDS, SolveOptions, Watcher
from rlga_ray.solving.parallel import ParallelSearch, gpu_chains

_REPORT_SECONDS = 0.25
_LEAST_SEARCH_SECONDS = 0.25  # even if set-up has used the whole budget
_LEAST_SECONDS_FOR_RAY = 10  # starting it takes about half of this


def solve(
    instance: Instance,
    options: SolveOptions,
    settings: Settings,
    start: Routes | None,
    watcher: Watcher,
    started: float,
) -> Solution:
    """`started` is the time.monotonic() from which the budget in seconds counts."""
    seconds = options.seconds or (None if options.generations else default_seconds(instance))
    stop = Stop(seconds=seconds, generations=options.generations)
    settings.bytes_needed(instance.name, instance, stop, psutil.virtual_memory().total)
    trial = Trial(settings, stop, options.seed, start=start)
    is_team = _wants_team(options, trial, watcher)
    if start is not None:
        _check_start(instance, trial, start)
    if options.device == "cuda" and not (gpus := find_gpus()).found:
        raise InputError(f"device cuda needs a GPU, but {gpus.why_none}")

    notice = "compiling the kernels: this happens once, and does not count as search time"
    problem = FixedPoint(instance, open_backend(options.device, lambda: watcher.notify(notice)))
    deadline = started + (seconds or math.inf) - 2e-6 * instance.customers  # to check and write
    if is_team:
        return ParallelSearch(problem, trial, watcher, deadline).on_actors(options)
    if options.device == "cuda" and settings.engine == "memetic" and not options.generations:
        if can_be_parted(instance) and instance.customers > MATRIX_NODES:
            return ParallelSearch(problem, trial, watcher, deadline).on_gpu()
        size = settings.population_size or gpu_chains(problem, trial)
        trial = replace(trial, settings=settings.model_copy(update={"population_size": size}))
    return _solve_alone(problem, trial, watcher, deadline)


def default_seconds(instance: Instance) -> float:
    return min(max(instance.customers / 20, 2), 60)


def _solve_alone(problem: FixedPoint, trial: Trial, watcher: Watcher, deadline: float) -> Solution:
    batch = Batch(problem, [trial])
    [run] = batch.runs
    if seconds := trial.stop.seconds:
        left = deadline + problem.backend.compiling_seconds - time.monotonic()
        run.allow(max(left, min(seconds, _LEAST_SEARCH_SECONDS)), is_fresh=True)
    while not batch.work(_REPORT_SECONDS):
        watcher.show_cost(run.progress.best_distance)
        if watcher.interrupted.is_set():
            run.allow(WRAP_UP_SECONDS if run.is_founding else 1e-6, is_fresh=False)
            batch.work(math.inf)
    if isinstance(ending := batch.endings[run], NoSolutionError):
        raise ending
    return Solution(problem.instance, ending.routes, ending.cost)


def _wants_team(options: SolveOptions, trial: Trial, watcher: Watcher) -> bool:
    if options.workers == 1 and not options.address:
        return False
    if trial.settings.engine != "memetic" or options.generations or options.device != "cpu":
        raise InputError(
            "several workers need the memetic engine, the CPU and a budget in seconds alone"
        )
    has_ray = options.address or is_ray_running()
    if not has_ray and (trial.stop.seconds or 0) < _LEAST_SECONDS_FOR_RAY:
        watcher.notify(
            f"under {_LEAST_SECONDS_FOR_RAY} s, starting workers does not pay; using one"
        )
        return False
    return True


def _check_start(instance: Instance, trial: Trial, start: Routes) -> None:
    """It may break limits, but must visit every customer once."""
    if trial.settings.engine != "memetic":
        raise InputError("a warm start needs the memetic engine")
    if sorted(c for route in start for c in route) != list(range(1, instance.customers + 1)):
        faults = "; ".join(check(instance, start).faults[:2])
        raise InputError(f"the warm start is no solution of {instance.name}: {faults}")
