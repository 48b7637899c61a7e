"""A population of the paper's GA and its generation step, on any back end."""

from itertools import pairwise

import numpy as np

from rlga_ray.control.actions import Rates
from rlga_ray.kernels.draws import CERTAIN
from rlga_ray.kernels.network import Network
from rlga_ray.kernels.paper.breeding import breed_child, create_founder
from rlga_ray.kernels.paper.layout import Operators, Pool, Workspace
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.paper.settings import PaperSettings
from rlga_ray.search.paper.survival import choose_survivors, share_unique
from rlga_ray.search.trial import Arrays

_CARRIED = ("tours", "costs", "fingerprints")  # what a survivor takes along


def full_network(problem: FixedPoint) -> Network:
    return problem.network(np.arange(problem.instance.customers + 1), with_matrix=True)


class PaperEngine:
    def __init__(self, problem: FixedPoint, settings: PaperSettings) -> None:
        customers, backend = problem.instance.customers, problem.backend
        self._settings, self._backend = settings, backend
        self._network = problem.derived(full_network)
        vehicles = 0 if problem.instance.fleet == "free" else self._network.most_routes
        self._size = size = settings.population(customers)
        reversals = {"2-opt": customers, "adjacent-swaps": 2, "none": 0}
        self._operators = Operators(
            tournament_size=settings.tournament_size,
            optimal_split=int(settings.split == "optimal"),
            longest_reversal=reversals[settings.local_search],
        )
        self._pool = Pool(
            tours=backend.zeros((3 * size, customers), np.uint16),
            costs=backend.zeros((3 * size,), np.int64),
            fingerprints=backend.zeros((3 * size,), np.int64),
            cuts=backend.zeros((3 * size, customers), np.uint16),
            parents=backend.zeros((2 * size,), np.int64),
        )
        scratch = (backend.lanes(2 * size), customers + 2)
        salts = np.random.PCG64(0).random_raw(customers + 1).view(np.int64) | 1
        self._work = Workspace(
            donated=backend.zeros(scratch, np.uint8),
            path=backend.zeros(scratch, np.uint16),
            starts=backend.zeros(scratch, np.uint16),
            sums=backend.zeros(scratch, np.int64),
            prices=backend.zeros(scratch, np.int64),
            layers=backend.zeros((scratch[0], vehicles * customers + 2), np.uint16),
            salts=backend.xp.asarray(salts),
            polished=backend.zeros((1 << (8 * size).bit_length(),), np.int64),
        )
        self._best: Arrays = {}

    def populate(self, key: np.uint64) -> None:
        self._backend.launch(create_founder, self._size, *self._arguments(key))
        self._remember(int(self._pool.costs[: self._size].argmin()))

    def evolve(self, key: np.uint64, rates: Rates, budget_used: float = 0) -> int:
        pool, size = self._pool, self._size
        chances = round(rates.crossover * CERTAIN), round(rates.mutation * CERTAIN)
        self._backend.launch(breed_child, 2 * size, *self._arguments(key), *chances)
        # Ties go to the lowest row, so a child comes out here only if it is strictly better.
        if (best_row := int(pool.costs.argmin())) >= size:
            self._remember(best_row)
        survivors = choose_survivors(self._backend.xp, pool, self._settings.child_share)
        for name in _CARRIED:
            array = getattr(pool, name)
            array[:size] = array.take(survivors, axis=0)
        return 2 * size

    @property
    def best_cost(self) -> int:
        return int(self._best["best_cost"])

    def best_routes(self) -> list[list[int]]:
        tour, cuts = self._best["best_tour"].tolist(), self._best["best_cuts"].tolist()
        starts = cuts[cuts.index(0) :: -1]
        return [tour[start:stop] for start, stop in pairwise([*starts, len(tour)])]

    def mean_cost(self) -> float:
        return int(self._pool.costs[: self._size].sum()) / self._size

    def diversity(self, generation: int) -> float:
        counts_children = self._settings.diversity == "children" and generation > 0
        rows = slice(self._size, None) if counts_children else slice(self._size)
        return share_unique(self._backend.xp, self._pool.fingerprints[rows])

    def snapshot(self) -> Arrays:
        carried = {name: getattr(self._pool, name)[: self._size] for name in _CARRIED}
        return {name: self._backend.to_host(array) for name, array in carried.items()} | self._best

    def restore(self, snapshot: Arrays) -> None:
        for name in _CARRIED:
            getattr(self._pool, name)[: self._size] = self._backend.xp.asarray(snapshot[name])
        self._best = {name: array for name, array in snapshot.items() if name not in _CARRIED}

    def _arguments(self, key: np.uint64) -> tuple[Network, Operators, Pool, Workspace, np.uint64]:
        return self._network, self._operators, self._pool, self._work, key

    def _remember(self, row: int) -> None:
        self._best = {
            "best_cost": np.array(int(self._pool.costs[row])),
            "best_tour": self._backend.to_host(self._pool.tours[row]),
            "best_cuts": self._backend.to_host(self._pool.cuts[row]),
        }
