"""An instance laid out for the memetic kernels: renumbered by place, with neighbour lists."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlga_ray.kernels.memetic.layout import Neighbourhood
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.settings import MATRIX_NODES, POINT_METRICS

NEIGHBOURS = 48
_FITS_CACHE = 300  # customers; fewer need no renumbering
_QUANTILES = 1024
_LOAD_BITS = 10  # of a demand that count in its price, which keeps prices well above one


class Geography:
    """Customers here are in the kernels' numbering; `order` maps them to the instance's."""

    def __init__(self, problem: FixedPoint) -> None:
        self.problem, customers = problem, problem.instance.customers
        has_points = problem.instance.metric in POINT_METRICS
        self.order = np.arange(customers + 1)
        self._points = None
        if has_points and customers > _FITS_CACHE:
            points = problem.space_points()
            self.order[1:] = _tree(points[1:], leafsize=4).indices + 1
            self._points = points[self.order]
        self.network = problem.network(self.order, not has_points or customers <= MATRIX_NODES)

        # A lone customer is its own neighbour, so that no list is empty.
        others = (
            self.nearest_among(np.arange(1, customers + 1), NEIGHBOURS) if customers > 1 else [[1]]
        )
        self.nearest = np.concatenate((others[:1], others), dtype=np.uint32, casting="unsafe")
        distances = problem.table(self.order, self.order[self.nearest])
        # The scale of local changes, in which temperatures are given.
        tenth = distances[1:, min(9, distances.shape[1] - 1)]
        self.unit = max(float(tenth.mean() or distances.mean() or self.legs(0, 1)), 1.0)
        # Rounded, so that the last bit of a platform's logarithm changes no decision.
        thresholds = -np.log((np.arange(_QUANTILES) + 0.5) / _QUANTILES).round(6)
        self.near = Neighbourhood(self.nearest, distances, thresholds)
        self._numbers = np.argsort(self.order)

        demands = problem.instance.demands
        self.mean_demand = max(int(demands.sum()) / customers, 1.0)
        self.coarseness = int(np.gcd.reduce(demands)) / self.mean_demand
        self.load_shift = max(0, int(demands.max()).bit_length() - _LOAD_BITS)
        self.unit_price = self.unit * 2**self.load_shift / self.mean_demand  # a unit a customer
        nodes = np.arange(customers + 1)
        self.longest_trip = max(float((self.legs(0, nodes) + self.legs(nodes, 0)).max()), self.unit)

    def legs(self, origins: Any, destinations: Any) -> NDArray[np.int64]:
        return self.problem.legs(self.order[origins], self.order[destinations])

    def nearest_among(self, customers: NDArray[np.int64], most: int) -> NDArray[np.int64]:
        """For each of `customers`, the nearest others of them, nearest first."""
        count, places = min(most, len(customers) - 1), np.arange(len(customers))
        if self._points is not None:
            points = self._points[customers]
            found = _tree(points).query(points, count + 1)[1].reshape(len(points), -1)
            # Among customers in one place, a customer need not be its own nearest.
            is_other = found != places[:, None]
            is_other[is_other.all(axis=1), -1] = False
            nearest: NDArray[np.int64] = customers[found[is_other].reshape(len(points), count)]
            return nearest
        rows = []
        for chunk in np.array_split(places, 1 + len(places) ** 2 // 2**20):
            here = customers[chunk, None]
            keys = (self.legs(here, customers) + self.legs(customers, here)) * len(places) + places
            keys[np.arange(len(chunk)), chunk] = np.iinfo(np.int64).max
            rows.append(np.sort(np.partition(keys, count)[:, :count]) % len(places))
        return customers[np.concatenate(rows)]

    def from_instance(self, routes: list[list[int]]) -> list[list[int]]:
        return [self._numbers[route].tolist() for route in routes if route]

    def to_instance(self, routes: list[list[int]]) -> list[list[int]]:
        return [self.order[route].tolist() for route in routes if route]


def _tree(points: NDArray[np.float64], leafsize: int = 16) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points, leafsize=leafsize)
