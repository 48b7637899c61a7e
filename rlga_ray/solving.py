"""One instance solved within a budget, for the command line and the API alike."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from threading import Event

import psutil
from pydantic import Field

from rlga_ray.cluster.connection import connect, is_ray_running
from rlga_ray.errors import InputError, NoSolutionError, RunError
from rlga_ray.problem.checker import check
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.solution import Solution
from rlga_ray.schema import Schema
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.settings import POINT_METRICS
from rlga_ray.search.runner import Run
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Outcome, Routes, Trial

_REPORT_SECONDS = 0.25
_LEAST_SEARCH_SECONDS = 0.25  # even if set-up has used the whole budget
_MOST_MEMBERS_FOR_PARTS = 2  # a budget that feeds a larger population goes to islands
_LEAST_SECONDS_FOR_RAY = 10  # starting it takes about half of this


class SolveOptions(Schema):
    seconds: float | None = Field(None, gt=0)
    generations: int | None = Field(None, ge=1)
    seed: int = Field(1, ge=0)
    workers: int = Field(1, ge=1, le=10_000)
    address: str | None = None


@dataclass
class Watcher:
    """How a search talks to its user."""

    notify: Callable[[str], None]
    show_cost: Callable[[float], None]
    interrupted: Event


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

    notice = "compiling the kernels: this happens once, and does not count as search time"
    problem = FixedPoint(instance, Backend(on_compile=lambda: watcher.notify(notice)))
    # Building a first solution loads the kernels, and the problem keeps what was set up.
    first = Run(problem, replace(trial, stop=Stop(generations=1)))
    deadline = started + (seconds or math.inf) + problem.backend.compiling_seconds
    deadline -= 2e-6 * instance.customers  # to check and write the answer
    if is_team:
        return _solve_as_team(problem, trial, first, options, watcher, deadline)
    del first  # or its population stays in memory beside the real one

    if seconds:
        left = max(deadline - time.monotonic(), min(seconds, _LEAST_SEARCH_SECONDS))
        trial = replace(trial, stop=stop.model_copy(update={"seconds": left}))
    run = Run(problem, trial)
    while not isinstance(reply := run.advance(_REPORT_SECONDS), Outcome):
        watcher.show_cost(reply.progress.best_distance)
        if watcher.interrupted.is_set():
            reply = run.finish("interrupt")
            break
    return Solution(instance, reply.routes, reply.cost)


def default_seconds(instance: Instance) -> float:
    return min(max(instance.customers / 20, 2), 60)


def _wants_team(options: SolveOptions, trial: Trial, watcher: Watcher) -> bool:
    if options.workers == 1 and not options.address:
        return False
    if trial.settings.engine != "memetic" or options.generations:
        raise InputError("several workers need the memetic engine and a budget in seconds alone")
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


def _solve_as_team(
    problem: FixedPoint,
    trial: Trial,
    first: Run,
    options: SolveOptions,
    watcher: Watcher,
    deadline: float,
) -> Solution:
    instance = problem.instance
    best: tuple[float, Routes] = math.inf, []
    with suppress(NoSolutionError):
        outcome = first.finish("start")
        best = outcome.cost, outcome.routes
    try:
        with closing(_team_finds(problem, trial, options, watcher, deadline)) as finds:
            for found in finds:
                best = min(best, found)
                watcher.show_cost(best[0])
                if watcher.interrupted.is_set():
                    break
    except RunError as error:
        watcher.notify(f"{error}; keeping the best so far")
    if not best[1]:
        raise NoSolutionError(f"no feasible solution of {instance.name} was found")
    verdict = check(instance, best[1])
    if verdict.faults:
        raise RuntimeError(f"the checker rejects the solution: {verdict.faults}")
    return Solution(instance, best[1], verdict.cost)


def _team_finds(
    problem: FixedPoint, trial: Trial, options: SolveOptions, watcher: Watcher, deadline: float
) -> Generator[tuple[float, Routes], None, None]:
    from rlga_ray.search.memetic.engine import first_routes
    from rlga_ray.search.memetic.geography import Geography

    instance = problem.instance
    routes = problem.derived(Geography).to_instance(first_routes(problem, trial.start))
    is_large = trial.settings.members(instance.customers, trial.stop) <= _MOST_MEMBERS_FOR_PARTS
    can_split = instance.metric in POINT_METRICS and instance.fleet == "free"
    with connect(options.address, options.workers, gpus=0):
        from rlga_ray.cluster.team import Team

        with closing(Team(instance, options.workers, watcher.notify)) as team:
            deadline += team.prepare(replace(trial, start=routes), trial.stop.seconds or 0)
            if is_large and can_split and len(routes) >= 4 * options.workers:
                yield from team.parts(trial, routes, deadline)
            else:
                yield from team.islands(trial, deadline)
