"""A large solution cut into groups of neighbouring routes, which can be annealed independently."""

import math
import time
from typing import NamedTuple

import numpy as np

from rlga_ray.kernels.network import INFEASIBLE
from rlga_ray.problem.instance import Instance
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.engine import founding_temperature
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.workshop import Workshop
from rlga_ray.search.trial import Routes, Trial

_STEPS_A_CALL = 5_000  # at least; few enough to end a round on time


class Part(NamedTuple):
    current: Routes  # may exceed a limit
    best: Routes | None  # the cheapest feasible routes of the last round
    cost: float  # of `best`
    prices: list[float] | None


def split_routes(instance: Instance, routes: Routes, count: int, turn: int) -> list[Routes]:
    """Groups of about equally many customers. The borders move from turn to turn."""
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
    groups = halve(np.arange(len(routes)), count, turn * golden_angle)
    return [[routes[member] for member in group] for group in groups]


def anneal_part(
    problem: FixedPoint, trial: Trial, part: Part, seconds: float, progress: tuple[float, float]
) -> Part:
    """Work for `seconds`, over which the whole search goes from one `progress` to the other."""
    started, geography = time.perf_counter(), problem.derived(Geography)
    routes = geography.from_instance(part.current)
    shop = Workshop(geography, trial.settings, 1, routes)
    shop.start_from(routes)
    if part.prices:
        shop.pool.prices[:] = problem.backend.xp.asarray(part.prices)
    keys = np.random.PCG64(trial.seed)
    steps = max(_STEPS_A_CALL, sum(map(len, routes)))
    while (share := (time.perf_counter() - started) / seconds) < 1:
        reached = progress[0] + share * (progress[1] - progress[0])
        shop.anneal(
            np.uint64(keys.random_raw()), steps, founding_temperature(trial, reached, is_alone=True)
        )

    def routes_of(individual: np.ndarray) -> Routes:
        return geography.to_instance(shop.routes_of(individual))

    cost = int(shop.pool.costs[0])
    best = routes_of(shop.pool.best[0]) if cost < INFEASIBLE else None
    prices = shop.pool.prices[0].tolist()
    return Part(routes_of(shop.pool.current[0]), best, cost / problem.scale, prices)
