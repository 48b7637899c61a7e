"""A large solution cut into groups of neighbouring routes, which are annealed independently."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rlga_ray.kernels.memetic.layout import TIME_PRICE
from rlga_ray.kernels.network import INFEASIBLE
from rlga_ray.problem.instance import Instance
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.settings import POINT_METRICS
from rlga_ray.search.memetic.start import first_routes
from rlga_ray.search.memetic.tasks import founding_task
from rlga_ray.search.memetic.workshop import Extent, Workshop
from rlga_ray.search.trial import Routes, Trial

LEAST_ROUTES_A_PART = 4
Found = tuple[int, Routes]  # a cost in kernel units, and its routes


class Part(NamedTuple):
    routes: Routes  # may exceed a limit
    surcharges: list[int]  # of each
    time_price: float
    best: Found | None = None  # the cheapest feasible state of the last round


class Round(NamedTuple):
    trial: Trial
    seconds: float
    progress: tuple[float, float]  # of the whole search, at the round's start and end


# Anneals each of the parts. It returns fewer if it has lost some.
Crew = Callable[[list[Part], Round], list[Part]]


def can_be_parted(instance: Instance) -> bool:
    return instance.metric in POINT_METRICS and instance.fleet == "free"


class PartedSearch:
    def __init__(self, problem: FixedPoint, trial: Trial, deadline: float) -> None:
        self._instance, self._trial, self.deadline = problem.instance, trial, deadline
        routes = problem.derived(Geography).to_instance(first_routes(problem, trial.start))
        self._whole = Part(routes, [0] * len(routes), 1.0)
        self._turn, self._progress = 0, 0.0

    @property
    def most_parts(self) -> int:
        return max(1, len(self._whole.routes) // LEAST_ROUTES_A_PART)

    @property
    def is_over(self) -> bool:
        return self._progress >= 1

    def advance(self, crew: Crew, parts: int, seconds: float) -> Found | None:
        """One round; its solution, if every part has found a feasible one."""
        left = max(self.deadline - time.monotonic(), 1e-3)
        seconds = left if left < 1.25 * seconds else seconds
        reached, self._turn = 1 - (1 - self._progress) * (1 - seconds / left), self._turn + 1
        routes, surcharges, time_price, _ = self._whole
        given = [
            Part([routes[r] for r in group], [surcharges[r] for r in group], time_price)
            for group in split_routes(self._instance, routes, parts, self._turn)
        ]
        # Only whether there is a start matters here, so it need not travel whole.
        start = self._trial.start and self._trial.start[:1]
        trial = replace(self._trial, seed=self._trial.seed + (self._turn << 32), start=start)
        done = crew(given, Round(trial, seconds, (self._progress, reached)))
        if len(done) < len(given):
            return None
        self._progress = reached
        self._whole = Part(
            [route for part in done for route in part.routes],
            [surcharge for part in done for surcharge in part.surcharges],
            float(np.exp(np.log([part.time_price for part in done]).mean())),
        )
        if len(bests := [part.best for part in done if part.best]) < len(done):
            return None
        return sum(cost for cost, _ in bests), [route for _, routes in bests for route in routes]


def split_routes(instance: Instance, routes: Routes, count: int, turn: int) -> list[list[int]]:
    """The routes' numbers, in groups of about equally many customers. Each turn has new borders."""
    sizes = np.array([len(route) for route in routes])
    starts = np.cumsum(sizes) - sizes
    centres = np.add.reduceat(instance.points[np.concatenate(routes)], starts) / sizes[:, None]

    def halve(members: np.ndarray, count: int, angle: float) -> list[np.ndarray]:
        if count == 1 or len(members) < 2:
            return [members]
        members = members[np.argsort(centres[members] @ [math.cos(angle), math.sin(angle)])]
        served = np.cumsum(sizes[members])
        cut = int(np.searchsorted(served, served[-1] * (count // 2) / count))
        cut, angle = min(max(cut, 1), len(members) - 1), angle + math.pi / 2
        return halve(members[:cut], count // 2, angle) + halve(
            members[cut:], count - count // 2, angle
        )

    golden_angle = math.pi * (3 - math.sqrt(5))
    return [group.tolist() for group in halve(np.arange(len(routes)), count, turn * golden_angle)]


def anneal_parts(
    problem: FixedPoint, parts: list[Part], turn: Round, copies: int = 1
) -> list[Part]:
    """All in the same launches. Of each part's `copies`, the one that ends lowest goes on."""
    backend, geography = problem.backend, problem.derived(Geography)
    started, extent = backend.now(), Extent.of([part.routes for part in parts])
    shop = Workshop(problem, turn.trial.settings, len(parts), copies, extent)
    pool, groups = shop.pool, [slice(n * copies, (n + 1) * copies) for n in range(len(parts))]
    for rows, part in zip(groups, parts, strict=True):
        shop.place(rows, geography.from_instance(part.routes))
        pool.surcharges[rows, : len(part.routes)] = backend.xp.asarray(part.surcharges)
        pool.prices[rows, TIME_PRICE] = part.time_price

    keys, share = np.random.PCG64(turn.trial.seed), 0.0
    while share < 1:
        share = min((backend.now() - started) / turn.seconds, 1)
        reached = turn.progress[0] + share * (turn.progress[1] - turn.progress[0])
        task = founding_task(geography, turn.trial, extent, 1, reached)
        shop.develop([(key, task) for key in keys.random_raw(len(parts)).tolist()])
        # Reading waits for the device, so that the clock is right.
        objectives, costs = map(np.array, backend.read([pool.objectives, pool.costs]))

    def outcome(rows: slice) -> Part:
        lowest, cheapest = (rows.start + int(array[rows].argmin()) for array in (objectives, costs))
        routes, surcharges = shop.routes_of(pool.current[lowest]), pool.surcharges[lowest].tolist()
        kept = [surcharge for surcharge, route in zip(surcharges, routes, strict=True) if route]
        part = Part(geography.to_instance(routes), kept, float(pool.prices[lowest, TIME_PRICE]))
        if costs[cheapest] >= INFEASIBLE:
            return part
        best = geography.to_instance(shop.routes_of(pool.best[cheapest]))
        return part._replace(best=(int(costs[cheapest]), best))

    return [outcome(rows) for rows in groups]
