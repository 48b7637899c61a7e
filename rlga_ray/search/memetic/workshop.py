"""The arrays that the memetic kernels work on, and the calls that run them."""

from typing import Any, NamedTuple, Self

import numpy as np

from rlga_ray.kernels.memetic.breeding import develop
from rlga_ray.kernels.memetic.layout import (
    FOUNDING,
    IDLE,
    NO_COST,
    NODE_ENTRY,
    ROUTE_ENTRY,
    TALLY_SIZE,
    VECTOR,
    Chain,
    Neighbourhood,
    Pool,
    Tactics,
    Task,
)
from rlga_ray.kernels.memetic.survival import measure_difference, replace_parent
from rlga_ray.kernels.network import Array, Network
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.settings import MemeticSettings
from rlga_ray.search.trial import Routes

# In one step a customer is removed and inserted at most twice, and a route is cleared once.
_LOGGED_A_NODE, _ROUTES_LOGGED_A_NODE = 10, 4
_LEAST_FOCUS = 30
_LEG_REWARD = 0.16  # of the distance to the tenth neighbour
_CREDITED_CUSTOMERS = 5
_TIME_PRICE_RANGE = 1e4
# The price of overtime must move slowly against the time it takes to come back to a route, or it
# swings between ignoring the limit and keeping it at any cost.
_PRICE_PASSES = 16  # over all customers

Assignment = tuple[int, Task]  # a random key and a task
MEASURE: Assignment = 0, Task(FOUNDING)  # changes nothing, and saves a member that is feasible


class Extent(NamedTuple):
    """Of the largest member."""

    customers: int
    routes: int

    @classmethod
    def of(cls, members: list[Routes]) -> Self:
        return cls(max(sum(map(len, routes)) for routes in members), max(map(len, members)))

    @property
    def route_size(self) -> float:
        return self.customers / self.routes


class Workshop:
    def __init__(
        self,
        problem: FixedPoint,
        settings: MemeticSettings,
        trials: int,
        population: int,
        extent: Extent,
    ) -> None:
        """There is room for somewhat more routes than `extent` has."""
        self._backend, xp = problem.backend, problem.backend.xp
        self._network, self._near = problem.derived(_on_device)
        self._customers, rows = problem.instance.customers, trials * population
        roomy = extent.routes + extent.routes // 5 + 5
        routes = min(self._network.most_routes, roomy + -roomy % VECTOR)
        nodes, in_use = 1 + self._customers + routes, 2 + extent.customers + routes
        self._tactics = _tactics(problem.derived(Geography), settings, population, extent, routes)
        self._keys = xp.zeros(trials, np.uint64)
        self._tasks = xp.zeros((trials, len(Task._fields)), np.float64)
        self._differences = xp.zeros(rows, np.int64)
        self.pool = Pool(
            current=xp.zeros((rows, nodes), np.uint32),
            objectives=xp.zeros(rows, np.int64),
            best=xp.zeros((rows, nodes), np.uint32),
            costs=xp.zeros(rows, np.int64),
            prices=xp.zeros((rows, 2), np.float64),
            surcharges=xp.zeros((rows, routes), np.int64),
            spreads=xp.zeros(rows, np.int64),
            parents=xp.zeros(rows, np.int64),
            children=xp.zeros((rows, nodes), np.uint32),
            child_costs=xp.zeros(rows, np.int64),
            is_admitted=xp.zeros(rows, np.bool_),
        )

        def lanes(dtype: Any, width: int = nodes + 1) -> Array:
            return xp.zeros((self._backend.lanes(rows), width), dtype)

        self._lanes = Chain(
            links=lanes(np.int64, nodes),
            legs=lanes(np.int64),
            loads=lanes(np.int64),
            lengths=lanes(np.int64),
            sizes=lanes(np.int32),
            tariffs=lanes(np.int64),
            tally=lanes(np.int64, TALLY_SIZE),
            prices=lanes(np.float64, 2),
            log=lanes(np.int64, NODE_ENTRY * _LOGGED_A_NODE * in_use),
            route_log=lanes(np.int64, ROUTE_ENTRY * _ROUTES_LOGGED_A_NODE * in_use),
            removed=lanes(np.uint32, in_use),
            ruined=lanes(np.uint32, in_use + VECTOR),
            keys=lanes(np.int64),
            marks=lanes(np.uint8),
            focus=lanes(np.uint32, in_use),
            unsaved=lanes(np.uint32),
            is_unsaved=lanes(np.uint8),
        )

    def has_room_for(self, routes: Routes) -> bool:
        return len(routes) <= int(self.pool.surcharges.shape[1])

    def place(self, rows: slice, routes: Routes) -> None:
        """Make these members one solution, which may cover only part of the customers."""
        pool, successors = self.pool, np.arange(self.pool.current.shape[1], dtype=np.uint32)
        for depot, route in enumerate(routes, start=self._customers + 1):
            successors[[depot, *route]] = [*route, depot]
        pool.current[rows] = self._backend.xp.asarray(successors)
        pool.costs[rows], pool.prices[rows], pool.surcharges[rows] = NO_COST, 1, 0

    def develop(self, assignments: list[Assignment | None]) -> None:
        """One generation of each trial."""
        xp, pool = self._backend.xp, self.pool
        keys, tasks = zip(*(given or (0, Task(IDLE)) for given in assignments), strict=True)
        self._keys[...] = xp.asarray(np.array(keys, np.uint64))
        self._tasks[...] = xp.asarray(np.array(tasks, np.float64))
        work = self._near, self._tactics, pool, self._lanes, self._keys, self._tasks
        self._backend.launch(develop, len(pool.costs), self._network, *work)
        population = self._tactics.population
        self._backend.launch(replace_parent, len(pool.costs), self._network, population, pool)

    def differences(self) -> Array:
        """For each member, its legs that the next one of its trial lacks."""
        work = self._tactics.population, self.pool.current, self._differences
        self._backend.launch(measure_difference, len(self.pool.costs), self._network, *work)
        return self._differences

    def routes_of(self, individual: Array) -> Routes:
        """One for each place, empty ones too."""
        successors, routes = self._backend.to_host(individual).data, []
        for depot in range(self._customers + 1, len(successors)):
            route, node = [], successors[depot]
            while node != depot:
                route.append(node)
                node = successors[node]
            routes.append(route)
        return routes


def _on_device(problem: FixedPoint) -> tuple[Network, Neighbourhood]:
    geography, to_device = problem.derived(Geography), problem.backend.to_device
    return to_device(geography.network), to_device(geography.near)


def _tactics(
    geography: Geography, settings: MemeticSettings, population: int, extent: Extent, slots: int
) -> Tactics:
    capacity = max(geography.network.capacity >> geography.load_shift, 1)
    mean_load = geography.mean_demand / 2**geography.load_shift
    by_routes = settings.for_routes(extent.route_size)
    neighbours = min(by_routes.insertion_neighbours, geography.nearest.shape[1])
    scanned = VECTOR * (3 if geography.network.has_matrix else 1)  # roots take longer
    return Tactics(
        population=population,
        longest_string=by_routes.longest_string,
        first_neighbours=min(neighbours, VECTOR),
        insertion_neighbours=neighbours,
        scanned_routes=slots if slots <= 2 * scanned else scanned,
        reconnection_slack=int(geography.unit / 2),
        repairable_load=int(2 * geography.mean_demand),
        brood=settings.brood,
        most_routes=settings.exchanged_routes,
        leg_reward=int(_LEG_REWARD * geography.unit),
        least_focus=_LEAST_FOCUS,
        load_shift=geography.load_shift,
        credited_room=int(min(_CREDITED_CUSTOMERS * mean_load, capacity / 2)),
        mild_overload=int(min(mean_load, capacity / 2)),
        steep_price=int(2 * (geography.longest_trip / capacity + geography.unit_price)),
        feasible_share=settings.feasible_share,
        price_step=0.5 ** (_PRICE_PASSES * extent.customers).bit_length(),
        highest_time_price=max(geography.unit, 1e3) * _TIME_PRICE_RANGE,
    )
