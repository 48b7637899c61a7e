"""Several actors on one instance: islands if it is small for its budget, parts if it is large."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from threading import Event
from typing import Any

import ray
from ray.exceptions import RayActorError

from rlga_ray.errors import Notify, RunError
from rlga_ray.problem.instance import Instance
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.parts import Found, Part, Round, anneal_parts
from rlga_ray.search.runner import Batch
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Routes, Trial

_ROUND_SECONDS = 1.0
_MIGRATION_FROM = 0.6  # of the budget; earlier, islands would all grow alike
_PATIENCE_SECONDS = 60.0  # for actors to be placed, and for a round that is overdue


class Teammate:
    def __init__(self, instance: Instance) -> None:
        self._problem = FixedPoint(instance, Backend())
        self._island: Batch | None = None

    def prepare(self, trial: Trial) -> float:
        """Lay the instance out and load the kernels; return the seconds spent on compiling."""
        Batch(self._problem, [trial])
        return self._problem.backend.compiling_seconds

    def is_placed(self) -> bool:
        return True

    def anneal(self, part: Part, turn: Round) -> Part:
        return anneal_parts(self._problem, [part], turn)[0]

    def evolve(
        self, trial: Trial, seconds: float, migrant: Routes | None, is_last: bool
    ) -> Found | None:
        island = self._island = self._island or Batch(self._problem, [trial])
        [run] = island.runs
        if migrant:
            island.engine.welcome(migrant)  # type: ignore[attr-defined]
        if is_last:
            run.allow(seconds, is_fresh=False)
        island.work(seconds)
        cost = run.progress.best
        return None if cost is None else (cost, island.engine.best_routes(0))


class Team:
    def __init__(self, instance: Instance, workers: int, notify: Notify) -> None:
        self._notify = notify
        remote: Any = ray.remote(num_cpus=1)(Teammate)
        self._mates = [remote.remote(instance) for _ in range(workers)]

    def __len__(self) -> int:
        return len(self._mates)

    def prepare(self, trial: Trial) -> float:
        """Returns the seconds that compiling took. Actors without a core by then are dropped."""
        placed = [mate.is_placed.remote() for mate in self._mates]
        self._gather(placed, min(_PATIENCE_SECONDS, max(15.0, (trial.stop.seconds or 0) / 4)))
        prepared = [mate.prepare.remote(trial) for mate in self._mates]
        return float(max(self._gather(prepared, None)))

    def islands(self, trial: Trial, deadline: float, interrupted: Event) -> Iterator[Found]:
        budget = max(deadline - time.monotonic(), 1e-3)
        trial = replace(trial, stop=Stop(seconds=budget))
        best: Found | None = None
        while (left := deadline - time.monotonic()) > 0:
            migrant = best[1] if best and 1 - left / budget > _MIGRATION_FROM else None
            seconds, is_last = min(_ROUND_SECONDS, left), interrupted.is_set()
            calls = [
                mate.evolve.remote(
                    replace(trial, seed=trial.seed + (number << 32)), seconds, migrant, is_last
                )
                for number, mate in enumerate(self._mates)
            ]
            if found := list(filter(None, self._gather(calls, seconds + _PATIENCE_SECONDS))):
                yield (best := min(found))
            if is_last:
                return

    def anneal(self, parts: list[Part], turn: Round) -> list[Part]:
        pairs = zip(self._mates, parts, strict=False)
        calls = [mate.anneal.remote(part, turn) for mate, part in pairs]
        return self._gather(calls, turn.seconds + _PATIENCE_SECONDS)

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
