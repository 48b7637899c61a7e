"""The arrays that the memetic kernel works on, and the calls that run it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlga_ray.control.actions import Rates
from rlga_ray.kernels.draws import CERTAIN
from rlga_ray.kernels.memetic.breeding import develop
from rlga_ray.kernels.memetic.layout import (
    NO_COST,
    TALLY_SIZE,
    Breeding,
    Chain,
    Pool,
    Schedule,
    Tactics,
)
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.settings import MemeticSettings

_LOG_WORDS_A_NODE = 80  # an exchange of all routes logs each node less than 16 times, in 5 words
_LEAST_FOCUS = 30
_FIRST_PRICE = 6  # of one customer too many, in the distance to the tenth neighbour
_PRICE_RANGE = 1e4
# Prices must move slowly against the time it takes to come back to an overloaded route, or they
# swing between ignoring overloads and removing them at any cost.
_PRICE_PASSES = 16  # over all customers


class Workshop:
    def __init__(
        self,
        geography: Geography,
        settings: MemeticSettings,
        members: int,
        typical: list[list[int]],
    ) -> None:
        """There is room for somewhat more routes than the `typical` solution has."""
        self._geography, self._settings, self._members = geography, settings, members
        self._backend = backend = geography.problem.backend
        instance = geography.problem.instance
        self._customers = instance.customers
        served, routes = np.concatenate(typical), len(typical)
        nodes = 1 + self._customers + min(geography.network.most_routes, routes + routes // 5 + 5)
        demand = int(instance.demands[geography.order[served]].sum())
        mean_demand = max(demand / len(served), 1.0)
        self._first_prices = [_FIRST_PRICE * geography.unit / mean_demand, 1.0]
        self._tactics = Tactics(
            mean_removed=settings.mean_removed,
            longest_string=min(settings.longest_string, max(2, len(served) // routes)),
            insertion_neighbours=min(settings.insertion_neighbours, geography.nearest.shape[1]),
            reconnection_slack=int(geography.unit / 2),
            repairable_load=int(2 * mean_demand),
            feasible_share=settings.feasible_share,
            price_step=0.5 ** (_PRICE_PASSES * len(served)).bit_length(),
            lowest_price=min(self._first_prices) / _PRICE_RANGE,
            highest_price=max(geography.unit, 1e3) * _PRICE_RANGE,
        )
        self.pool = Pool(
            best=backend.zeros((2 * members, nodes), np.uint32),
            costs=backend.zeros((2 * members,), np.int64),
            current=backend.zeros((members, nodes), np.uint32),
            prices=backend.zeros((members, 2), np.float64),
        )
        self.reset_prices()

        def lanes(dtype: Any, width: int = nodes + 1) -> Any:
            return backend.zeros((backend.lanes(members), width), dtype)

        self._lanes = Chain(
            successors=lanes(np.uint32, nodes),
            predecessors=lanes(np.uint32),
            routes=lanes(np.uint32, nodes),
            legs=lanes(np.int32),
            loads=lanes(np.int64),
            lengths=lanes(np.int64),
            sizes=lanes(np.int32),
            tally=lanes(np.int64, TALLY_SIZE),
            prices=lanes(np.float64, 2),
            log=lanes(np.uint32, _LOG_WORDS_A_NODE * nodes),
            removed=lanes(np.uint32),
            gaps=lanes(np.uint32),
            keys=lanes(np.int64),
            marks=lanes(np.uint8),
            focus=lanes(np.uint32),
            unsaved=lanes(np.uint32),
            is_unsaved=lanes(np.uint8),
        )

    def reset_prices(self) -> None:
        self.pool.prices[:] = self._backend.xp.asarray(self._first_prices)

    def has_room_for(self, routes: list[list[int]]) -> bool:
        return len(routes) < int(self.pool.current.shape[1]) - self._customers

    def start_from(self, routes: list[list[int]]) -> None:
        """Make every member this solution, which may cover only part of the customers."""
        successors = np.arange(self.pool.current.shape[1], dtype=np.uint32)
        for depot, route in enumerate(routes, start=self._customers + 1):
            successors[[depot, *route]] = [*route, depot]
        self.pool.current[:] = self._backend.xp.asarray(successors)
        self.pool.costs[:] = NO_COST
        self.anneal(np.uint64(0), steps=0, temperature=0)

    def anneal(self, key: np.uint64, steps: int, temperature: float) -> None:
        """Advance every member as a whole."""
        schedule = Schedule(steps, _portable(temperature * self._geography.unit), 1.0)
        self._launch(schedule, Breeding(1, 0, 0, 0, 0, 0), key)

    def breed(self, key: np.uint64, steps: int, rates: Rates) -> None:
        """Make a child of every member."""
        settings = self._settings
        cooling = (settings.end_temperature / settings.child_temperature) ** (1 / steps)
        temperature = settings.child_temperature * self._geography.unit
        breeding = Breeding(
            is_founding=0,
            crossover_chance=round(rates.crossover * CERTAIN),
            mutation_chance=round(rates.mutation * CERTAIN),
            brood=settings.brood,
            most_routes=settings.exchanged_routes,
            least_focus=_LEAST_FOCUS,
        )
        self._launch(Schedule(steps, _portable(temperature), _portable(cooling)), breeding, key)

    def routes_of(self, individual: NDArray[np.uint32]) -> list[list[int]]:
        successors, routes = self._backend.to_host(individual).tolist(), []
        for depot in range(self._customers + 1, len(successors)):
            route, node = [], successors[depot]
            while node != depot:
                route.append(node)
                node = successors[node]
            routes.append(route)
        return [route for route in routes if route]

    def _launch(self, schedule: Schedule, breeding: Breeding, key: np.uint64) -> None:
        layout = self._geography.network, self._geography.near, self._tactics
        work = self.pool, self._lanes, schedule, breeding
        self._backend.launch(develop, self._members, *layout, *work, key)


def _portable(value: float) -> float:
    """Drops the last digits, in which platforms' powers differ."""
    return float(f"{value:.10g}")
