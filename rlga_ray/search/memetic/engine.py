"""A population of the memetic engine: first annealed member by member, then bred."""

import numpy as np

from rlga_ray.control.actions import Rates
from rlga_ray.kernels.network import INFEASIBLE
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.start import fit_fleet, savings_routes
from rlga_ray.search.memetic.survival import admit_children, differences
from rlga_ray.search.memetic.workshop import Workshop
from rlga_ray.search.trial import Arrays, Trial

_WARM_START_HEAT = 0.2  # of the start temperature, so that a given solution is not melted
_FOUNDERS_END_HEAT = 2.5  # times the end temperature; their children cool further


def first_routes(problem: FixedPoint, start: list[list[int]] | None) -> list[list[int]]:
    geography = problem.derived(Geography)
    routes = geography.from_instance(start) if start else problem.derived(savings_routes)
    return fit_fleet(geography, routes)


def founding_temperature(trial: Trial, progress: float, is_alone: bool) -> float:
    settings = trial.settings
    start = settings.start_temperature * (_WARM_START_HEAT if trial.start else 1)
    end = settings.end_temperature * (1 if is_alone else _FOUNDERS_END_HEAT)
    return float(start * (end / start) ** progress)


class MemeticEngine:
    def __init__(self, problem: FixedPoint, trial: Trial) -> None:
        self._trial, self._backend = trial, problem.backend
        self._customers = problem.instance.customers
        self._geography = problem.derived(Geography)
        self._first_routes = first_routes(problem, trial.start)
        self._size = trial.settings.members(self._customers, trial.stop)
        self._shop = Workshop(self._geography, trial.settings, self._size, self._first_routes)
        self._pool = self._shop.pool
        self._generation = 0
        self._founders_spread = -1.0  # their mean difference; negative until breeding begins

    def populate(self, key: np.uint64) -> None:
        self._shop.reset_prices()
        self._shop.start_from(self._first_routes)
        self._generation, self._founders_spread = 0, -1.0

    def evolve(self, key: np.uint64, rates: Rates, budget_used: float) -> int:
        settings, is_alone = self._trial.settings, self._size == 1
        steps = settings.steps(self._customers)
        founded = max(
            budget_used / settings.founding(self._customers, self._trial.stop),
            self._generation / settings.founding_generations(self._customers, self._trial.stop),
        )
        self._generation += 1
        if founded < 1:
            self._shop.anneal(key, steps, founding_temperature(self._trial, founded, is_alone))
            return self._size

        if self._founders_spread < 0:
            self._end_founding()
        self._shop.breed(key, steps, rates)
        # Members may grow alike as the budget runs out, and so pool what each has found.
        least = settings.least_difference * self._founders_spread * (1 - budget_used)
        admit_children(self._backend.xp, self._pool, self._customers, least)
        return self._size

    def welcome(self, routes: list[list[int]]) -> None:
        """Let a solution from elsewhere replace the worst member, if it beats them all."""
        if self._founders_spread < 0:
            return
        routes = self._geography.from_instance(routes)
        guest = Workshop(self._geography, self._trial.settings, 1, self._first_routes)
        if guest.has_room_for(routes):
            guest.start_from(routes)
            if guest.pool.costs[0] < self.best_cost:
                worst = int(self._pool.costs[: self._size].argmax())
                self._pool.current[worst] = self._pool.best[worst] = guest.pool.best[0]
                self._pool.costs[worst] = guest.pool.costs[0]

    @property
    def best_cost(self) -> int:
        return min(int(self._pool.costs[: self._size].min()), INFEASIBLE)

    def best_routes(self) -> list[list[int]]:
        best = self._pool.best[int(self._pool.costs[: self._size].argmin())]
        return self._geography.to_instance(self._shop.routes_of(best))

    def mean_cost(self) -> float:
        feasible = [cost for cost in self._pool.costs[: self._size].tolist() if cost < INFEASIBLE]
        return sum(feasible) / len(feasible) if feasible else INFEASIBLE

    def diversity(self, generation: int) -> float:
        """The share of different costs among the last children, or among founders."""
        rows = slice(self._size) if self._founders_spread < 0 else slice(self._size, None)
        return len(set(self._pool.costs[rows].tolist())) / self._size

    def snapshot(self) -> Arrays:
        arrays = {name: array[: self._size] for name, array in self._pool._asdict().items()}
        phase = {"phase": np.array([self._generation, self._founders_spread])}
        return {name: self._backend.to_host(array) for name, array in arrays.items()} | phase

    def restore(self, snapshot: Arrays) -> None:
        for name, array in self._pool._asdict().items():
            array[: self._size] = self._backend.xp.asarray(snapshot[name])
        self._generation, self._founders_spread = int(snapshot["phase"][0]), snapshot["phase"][1]

    def _end_founding(self) -> None:
        pool, xp = self._pool, self._backend.xp
        for member in xp.flatnonzero(pool.costs[: self._size] < INFEASIBLE).tolist():
            pool.current[member] = pool.best[member]
        apart = differences(xp, pool.current[0], pool.current, self._customers)
        self._founders_spread = int(apart.sum()) / max(1, self._size - 1)
