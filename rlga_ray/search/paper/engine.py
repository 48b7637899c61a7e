"""Populations of the paper's GA and their generation step, on any back end."""

from itertools import pairwise

import numpy as np

from rlga_ray.control.actions import Intensity, Rates
from rlga_ray.kernels.compiler import Kernel
from rlga_ray.kernels.draws import CERTAIN
from rlga_ray.kernels.network import Array, Network
from rlga_ray.kernels.paper.breeding import breed_child, create_founder
from rlga_ray.kernels.paper.layout import IDLE, ORDER_SIZE, Operators, Pool, Workspace
from rlga_ray.search.engine import Order, Reading
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.paper.settings import PaperSettings
from rlga_ray.search.paper.survival import best_places, choose_survivors, count_unique, rank
from rlga_ray.search.trial import Arrays, Routes

_CARRIED = ("tours", "costs", "fingerprints")  # what a survivor takes along
_COPYING_WORK = 0.15  # of an unchanged child, selection and survival included
_COMPARED = 8  # members whose legs are compared with the best one's


def full_network(problem: FixedPoint) -> Network:
    network = problem.network(np.arange(problem.instance.customers + 1), with_matrix=True)
    return problem.backend.to_device(network)


class PaperEngine:
    def __init__(self, problem: FixedPoint, settings: PaperSettings, trials: int) -> None:
        customers, backend, xp = problem.instance.customers, problem.backend, problem.backend.xp
        self._settings, self._backend, self._trials = settings, backend, trials
        self._network = problem.derived(full_network)
        vehicles = 0 if problem.instance.fleet == "free" else self._network.most_routes
        self._size = size = settings.population(customers)
        self.children = 2 * size
        reversals = {"2-opt": customers, "adjacent-swaps": 2, "none": 0}
        self._operators = Operators(
            population=size,
            tournament_size=settings.tournament_size,
            optimal_split=int(settings.split == "optimal"),
            longest_reversal=reversals[settings.local_search],
        )
        rows = trials * 3 * size
        self._pool = Pool(
            tours=backend.interleaved((rows, customers), np.uint16),
            costs=xp.zeros(rows, np.int64),
            fingerprints=xp.zeros(rows, np.int64),
            cuts=backend.interleaved((rows, customers), np.uint16),
            parents=xp.zeros(rows, np.int64),
        )
        scratch = (backend.lanes(trials * self.children), customers + 2)
        salts = np.random.PCG64(0).random_raw(customers + 1).view(np.int64) | 1
        self._work = Workspace(
            donated=backend.interleaved(scratch, np.uint8),
            path=backend.interleaved(scratch, np.uint16),
            starts=backend.interleaved(scratch, np.uint16),
            sums=backend.interleaved(scratch, np.int64),
            prices=backend.interleaved(scratch, np.int64),
            layers=backend.interleaved((scratch[0], vehicles * customers + 2), np.uint16),
            salts=xp.asarray(salts),
            polished=xp.zeros(1 << (8 * size * trials).bit_length(), np.int64),
        )
        self._orders = xp.zeros((trials, ORDER_SIZE), np.uint64)
        self._firsts = 3 * size * xp.arange(trials)  # the first row of each trial
        self._members = (self._firsts[:, None] + xp.arange(size)).ravel()
        self._sample = self._by_trial(self._members)[:, :: -(-size // _COMPARED)].copy()
        self._tour_offsets = customers * xp.arange(trials)[:, None, None] - 1
        self._best = {
            "best_cost": xp.zeros(trials, np.int64),
            "best_tour": xp.zeros((trials, customers), np.uint16),
            "best_cuts": xp.zeros((trials, customers), np.uint16),
        }

    def populate(self, keys: list[int | None]) -> None:
        orders = [None if key is None else Order(key, Rates(0, 0)) for key in keys]
        self._launch(create_founder, self._size, orders)
        xp = self._backend.xp
        best = best_places(rank(xp, self._by_trial(self._pool.costs)[:, : self._size]))
        self._remember(best, xp.asarray([key is not None for key in keys]))

    def evolve(self, orders: list[Order | None]) -> None:
        """A slot without an order must have ended: its population still goes through survival."""
        self._launch(breed_child, self.children, orders)
        xp, pool, size = self._backend.xp, self._pool, self._size
        ranks, fingerprints = (
            rank(xp, self._by_trial(pool.costs)),
            self._by_trial(pool.fingerprints),
        )
        # Ties go to the lowest row, so a child comes out here only if it is strictly better.
        best = best_places(ranks)
        self._remember(best, best >= size)
        parents = self._by_trial(pool.parents)[:, size:]
        places = choose_survivors(xp, ranks, fingerprints, parents, self._settings.child_share)
        survivors = (places + self._firsts[:, None]).ravel()
        members = slice(size) if self._trials == 1 else self._members  # a slice is faster
        for name in _CARRIED:
            array = getattr(pool, name)
            array[members] = array.take(survivors, axis=0)

    def best_costs(self) -> Array:
        return self._best["best_cost"]

    def survey(self, is_new: bool) -> list[Reading]:
        xp, size = self._backend.xp, self._size
        counts_children = self._settings.diversity == "children" and not is_new
        counted = self._by_trial(self._pool.fingerprints)[
            :, slice(size, None) if counts_children else slice(size)
        ]
        totals = self._by_trial(self._pool.costs)[:, :size].sum(axis=1)
        broken, compared = self._count_broken_legs()
        rows = self._backend.read([totals, count_unique(xp, counted), broken])
        return [
            Reading(total / size, unique / counted.shape[1], legs / compared)
            for total, unique, legs in zip(*rows, strict=True)
        ]

    def work(self, rates: Rates, intensity: Intensity) -> float:
        unchanged = (1 - rates.crossover) * (1 - rates.mutation)
        return 1 - unchanged * (1 - _COPYING_WORK)

    def founding_generations(self, slot: int) -> int:
        return 0

    def best_routes(self, slot: int) -> Routes:
        tour, cuts = self._best["best_tour"][slot].tolist(), self._best["best_cuts"][slot].tolist()
        starts = cuts[cuts.index(0) :: -1]
        return [tour[start:stop] for start, stop in pairwise([*starts, len(tour)])]

    def snapshot(self, slot: int) -> Arrays:
        return {name: self._backend.to_host(view) for name, view in self._views(slot).items()}

    def restore(self, slot: int, snapshot: Arrays) -> None:
        for name, view in self._views(slot).items():
            view[...] = self._backend.xp.asarray(snapshot[name])

    def _views(self, slot: int) -> dict[str, Array]:
        members = slice(3 * self._size * slot, 3 * self._size * slot + self._size)
        carried = {name: getattr(self._pool, name)[members] for name in _CARRIED}
        return carried | {name: array[slot, ...] for name, array in self._best.items()}

    def _by_trial(self, array: Array) -> Array:
        return array.reshape(self._trials, -1)

    def _launch(self, kernel: Kernel, items_a_trial: int, orders: list[Order | None]) -> None:
        rows = [
            (order.key, *(round(rate * CERTAIN) for rate in order.rates)) if order else IDLE
            for order in orders
        ]
        self._orders[...] = self._backend.xp.asarray(np.array(rows, np.uint64))
        arguments = self._network, self._operators, self._pool, self._work, self._orders
        self._backend.launch(kernel, self._trials * items_a_trial, *arguments)

    def _remember(self, places: Array, is_better: Array) -> None:
        """Survivors do not carry their cuts, so the best is kept apart."""
        rows, where = self._firsts + places, self._backend.xp.where
        sources = self._pool.costs, self._pool.tours, self._pool.cuts
        for (name, kept), source in zip(self._best.items(), sources, strict=True):
            mask = is_better if kept.ndim == 1 else is_better[:, None]
            self._best[name] = where(mask, source.take(rows, axis=0), kept)

    def _count_broken_legs(self) -> tuple[Array, int]:
        """Legs in a sample of tours that the best tour lacks, and how many were compared."""
        positions = self._best["best_tour"].argsort(axis=1)
        in_best = positions.take(self._pool.tours.take(self._sample, axis=0) + self._tour_offsets)
        is_broken = abs(in_best[..., 1:] - in_best[..., :-1]) != 1
        return is_broken.sum(axis=(1, 2)), max(1, is_broken[0].size)
