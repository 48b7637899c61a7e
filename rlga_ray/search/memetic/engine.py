"""Populations of the memetic engine: first annealed member by member, then bred."""

import numpy as np

from rlga_ray.control.actions import Intensity, Rates
from rlga_ray.kernels.network import INFEASIBLE, Array
from rlga_ray.search.engine import Order, Reading
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.start import first_routes
from rlga_ray.search.memetic.tasks import breeding_task, founding_task
from rlga_ray.search.memetic.workshop import MEASURE, Assignment, Extent, Workshop
from rlga_ray.search.trial import Arrays, Routes, Trial

_SAVED = ("current", "best", "costs", "prices", "surcharges", "spreads")
_CROSSING_STEPS = 6  # one exchange of routes takes about as long as these


class MemeticEngine:
    def __init__(self, problem: FixedPoint, trials: list[Trial]) -> None:
        self._problem, self._trials, self._backend = problem, trials, problem.backend
        self._customers, first = problem.instance.customers, trials[0]
        self._geography = problem.derived(Geography)
        self._start = first_routes(problem, first.start)
        self._extent, self._settings = Extent.of([self._start]), first.settings
        self.children = first.settings.members(self._customers, first.stop)
        self._shop = Workshop(problem, first.settings, len(trials), self.children, self._extent)
        self._pool = self._shop.pool
        self._founding_generations = [0] * len(trials)
        self._is_breeding = [False] * len(trials)

    def populate(self, keys: list[int | None]) -> None:
        for slot in (slot for slot, key in enumerate(keys) if key is not None):
            self._shop.place(self._rows(slot), self._start)
            self._founding_generations[slot], self._is_breeding[slot] = 0, False
        self._shop.develop([None if key is None else MEASURE for key in keys])

    def evolve(self, orders: list[Order | None]) -> None:
        self._shop.develop(
            [order and self._assign(slot, order) for slot, order in enumerate(orders)]
        )

    def welcome(self, routes: Routes) -> None:
        """Let a solution from elsewhere replace the first trial's worst, if it beats them all."""
        routes, pool = self._geography.from_instance(routes), self._pool
        if not self._is_breeding[0] or not self._shop.has_room_for(routes):
            return
        guest = Workshop(self._problem, self._settings, 1, 1, self._extent)
        guest.place(slice(1), routes)
        guest.develop([MEASURE])
        if guest.pool.costs[0] < self.best_costs()[0]:
            worst = int(pool.costs[self._rows(0)].argmax())
            pool.current[worst] = pool.best[worst] = guest.pool.best[0]
            pool.costs[worst] = guest.pool.costs[0]

    def best_costs(self) -> Array:
        return self._backend.xp.minimum(self._by_trial(self._pool.costs).min(axis=1), INFEASIBLE)

    def survey(self, is_new: bool) -> list[Reading]:
        """Diversity is the share of different costs among the last children, or among founders."""
        xp, pool = self._backend.xp, self._pool
        costs = self._by_trial(pool.costs)
        is_breeding = xp.asarray(self._is_breeding)[:, None]
        counted = xp.sort(xp.where(is_breeding, self._by_trial(pool.child_costs), costs))
        columns = (
            xp.where(costs < INFEASIBLE, costs, 0),
            costs < INFEASIBLE,
            counted[:, 1:] != counted[:, :-1],
            self._by_trial(self._shop.differences()),
        )
        sums = self._backend.read([column.sum(axis=1) for column in columns])
        return [
            Reading(
                total / feasible if feasible else INFEASIBLE,
                (changes + 1) / self.children,
                differences / (self.children * self._customers),
            )
            for total, feasible, changes, differences in zip(*sums, strict=True)
        ]

    def work(self, rates: Rates, intensity: Intensity) -> float:
        steps = self._settings.steps(self._customers)
        crossing = _CROSSING_STEPS * self._settings.brood
        annealing = steps * intensity.effort * intensity.ruin
        return (annealing + crossing * rates.crossover) / (steps + crossing)

    def founding_generations(self, slot: int) -> int:
        return self._founding_generations[slot]

    def best_routes(self, slot: int) -> Routes:
        costs = self._backend.to_host(self._pool.costs[self._rows(slot)])
        best = self._pool.best[slot * self.children + int(costs.argmin())]
        return self._geography.to_instance(self._shop.routes_of(best))

    def snapshot(self, slot: int) -> Arrays:
        rows, to_host = self._rows(slot), self._backend.to_host
        phase = np.array([self._founding_generations[slot], self._is_breeding[slot]])
        return {name: to_host(getattr(self._pool, name)[rows]) for name in _SAVED} | {
            "phase": phase
        }

    def restore(self, slot: int, snapshot: Arrays) -> None:
        for name in _SAVED:
            getattr(self._pool, name)[self._rows(slot)] = self._backend.xp.asarray(snapshot[name])
        founding, is_breeding = snapshot["phase"].tolist()
        self._founding_generations[slot], self._is_breeding[slot] = founding, bool(is_breeding)

    def _assign(self, slot: int, order: Order) -> Assignment:
        trial, customers = self._trials[slot], self._customers
        share = self._settings.founding(customers, trial.stop)
        founded = max(
            order.budget_used / share,
            order.generation / self._settings.founding_generations(customers, trial.stop),
        )
        if founded <= 1:
            self._founding_generations[slot] = order.generation
            task = founding_task(self._geography, trial, self._extent, self.children, founded)
            return order.key, task
        if not self._is_breeding[slot]:
            self._end_founding(self._rows(slot))
            self._is_breeding[slot] = True
        bred = float(np.interp(order.budget_used, (share, 1), (0, 1)))
        return order.key, breeding_task(self._geography, self._settings, self._extent, order, bred)

    def _end_founding(self, rows: slice) -> None:
        pool = self._pool
        is_feasible = pool.costs[rows, None] < INFEASIBLE
        self._backend.xp.copyto(pool.current[rows], pool.best[rows], where=is_feasible)
        pool.surcharges[rows] = 0
        pool.spreads[rows] = self._shop.differences()[rows].sum() // self.children

    def _rows(self, slot: int) -> slice:
        return slice(slot * self.children, (slot + 1) * self.children)

    def _by_trial(self, array: Array) -> Array:
        return array.reshape(len(self._trials), -1)
