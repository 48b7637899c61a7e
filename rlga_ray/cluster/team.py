"""Several actors on one instance: islands if it is small for its budget, parts if it is large."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import ray
from ray.exceptions import RayActorError

from rlga_ray.errors import NoSolutionError, RunError
from rlga_ray.problem.instance import Instance
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.parts import Part, anneal_part, split_routes
from rlga_ray.search.runner import Run
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Routes, Trial

_ROUND_SECONDS = 1.0
_MIGRATION_FROM = 0.6  # of the budget; earlier, islands would all grow alike
_PATIENCE_SECONDS = 60.0  # for actors to be placed, and for a round that is overdue

Found = tuple[float, Routes]


class Teammate:
    def __init__(self, instance: Instance) -> None:
        self._problem = FixedPoint(instance, Backend())
        self._run: Run | None = None

    def prepare(self, trial: Trial) -> float:
        """Lay the instance out and load the kernels; return the seconds spent on compiling."""
        Run(self._problem, trial)
        return self._problem.backend.compiling_seconds

    def is_placed(self) -> bool:
        return True

    def anneal(self, trial: Trial, part: Part, seconds: float, span: tuple[float, float]) -> Part:
        return anneal_part(self._problem, trial, part, seconds, span)

    def evolve(self, trial: Trial, seconds: float, migrant: Routes | None) -> Found | None:
        run = self._run = self._run or Run(self._problem, trial)
        if migrant:
            run.engine.welcome(migrant)  # type: ignore[attr-defined]
        run.advance(seconds)
        with suppress(NoSolutionError):
            outcome = run.finish("seconds")
            return outcome.cost, outcome.routes
        return None


class Team:
    def __init__(self, instance: Instance, workers: int, notify: Callable[[str], None]) -> None:
        self._instance, self._notify = instance, notify
        remote: Any = ray.remote(num_cpus=1)(Teammate)
        self._mates = [remote.remote(instance) for _ in range(workers)]

    def prepare(self, trial: Trial, seconds: float) -> float:
        """Returns the seconds that compiling took. Actors without a core by then are dropped."""
        placed = [mate.is_placed.remote() for mate in self._mates]
        self._gather(placed, min(_PATIENCE_SECONDS, max(15.0, seconds / 4)))
        prepared = [mate.prepare.remote(trial) for mate in self._mates]
        return float(max(self._gather(prepared, None)))

    def islands(self, trial: Trial, deadline: float) -> Iterator[Found]:
        budget = max(deadline - time.monotonic(), 1e-3)
        trial = replace(trial, stop=Stop(seconds=budget))
        best: Found | None = None
        while (left := deadline - time.monotonic()) > 0:
            migrant = best[1] if best and 1 - left / budget > _MIGRATION_FROM else None
            seconds = min(_ROUND_SECONDS, left)
            calls = [
                mate.evolve.remote(
                    replace(trial, seed=trial.seed + (number << 32)), seconds, migrant
                )
                for number, mate in enumerate(self._mates)
            ]
            if found := list(filter(None, self._gather(calls, seconds + _PATIENCE_SECONDS))):
                yield (best := min(found))

    def parts(self, trial: Trial, routes: Routes, deadline: float) -> Iterator[Found]:
        budget, turn = max(deadline - time.monotonic(), 1e-3), 0
        prices: list[float] | None = None
        while (left := deadline - time.monotonic()) > 0.05:
            turn, seconds = turn + 1, min(_ROUND_SECONDS, left)
            span = 1 - left / budget, 1 - (left - seconds) / budget
            groups = split_routes(self._instance, routes, len(self._mates), turn)
            calls = [
                mate.anneal.remote(
                    replace(trial, seed=trial.seed + (turn << 32), start=trial.start and group),
                    Part(group, None, math.inf, prices),
                    seconds,
                    span,
                )
                for mate, group in zip(self._mates, groups, strict=False)
            ]
            done = self._gather(calls, seconds + _PATIENCE_SECONDS)
            if len(done) < len(groups):  # an actor was lost, and this round with it
                continue
            routes = [route for part in done for route in part.current]
            prices = np.exp(np.log([part.prices for part in done]).mean(axis=0)).tolist()
            if all(part.best for part in done):
                yield sum(part.cost for part in done), [r for part in done for r in part.best]

    def close(self) -> None:
        for mate in self._mates:
            ray.kill(mate)

    def _gather(self, calls: list[Any], seconds: float | None) -> list[Any]:
        """The replies of the first actors. One that is dead or late leaves the team."""
        ended, _ = ray.wait(calls, num_returns=len(calls), timeout=seconds)
        replies, staff = [], len(self._mates)
        for mate, call in list(zip(self._mates, calls, strict=False)):
            with suppress(RayActorError):
                if call in ended:
                    replies.append(ray.get(call))
                    continue
            self._mates.remove(mate)
            ray.kill(mate)
        if not self._mates:
            raise RunError("no worker is left: they died, or the cluster has no free core")
        if len(self._mates) < staff:
            self._notify(f"going on with {len(self._mates)} of {staff} workers")
        return replies
