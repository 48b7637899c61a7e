"""An instance in the integers that kernels work with."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rlga_ray.kernels.network import INFEASIBLE, NO_LIMIT, OFF, ON, Network
from rlga_ray.problem.checker import check
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.metrics import EARTH_RADIUS, legs
from rlga_ray.search.backend import Backend

Derived = TypeVar("Derived")
_LEG_LIMIT = 2**30  # a leg is an int32
_CHUNK = 1 << 20  # distances computed at a time


class FixedPoint:
    def __init__(self, instance: Instance, backend: Backend) -> None:
        self.instance, self.backend = instance, backend
        nodes = instance.customers + 1
        room = min(_LEG_LIMIT, (INFEASIBLE - 2 * nodes) / (2 * nodes))
        # Kernel units in one unit of distance; a power of two, so that division is exact.
        self.scale: float = 2.0 ** math.floor(math.log2(room / max(self._longest_leg(), 1e-100)))
        self._is_lossless = instance.distances == "rounded" and self.scale >= 1
        self._derived: dict[Callable[..., Any], Any] = {}

    def derived(self, build: Callable[["FixedPoint"], Derived]) -> Derived:
        """What `build` makes of this problem, made once for all its trials."""
        if build not in self._derived:
            self._derived[build] = build(self)
        made: Derived = self._derived[build]
        return made

    def checked_cost(self, routes: list[list[int]], kernel_cost: int) -> float:
        """The checker's cost. The kernels' may differ by the rounding of each leg, and no more."""
        verdict = check(self.instance, routes)
        slack = 0 if self._is_lossless else 2 * self.instance.customers + 1
        if verdict.faults or abs(kernel_cost - verdict.cost * self.scale) > slack:
            claim = f"it costs {verdict.cost}, not {kernel_cost / self.scale}"
            raise RuntimeError(f"the checker rejects the solution: {verdict.faults or claim}")
        return verdict.cost

    def legs(self, origins: ArrayLike, destinations: ArrayLike) -> NDArray[np.int64]:
        scaled = legs(self.instance, origins, destinations) * self.scale
        # Under a length limit upwards, so that a route that seems to fit does fit.
        rounded = np.floor(scaled + 0.5) if self.instance.max_length is None else np.ceil(scaled)
        return rounded.astype(np.int64)

    def table(self, origins: NDArray[Any], destinations: NDArray[Any]) -> NDArray[np.int32]:
        """The legs from each origin to its row of `destinations`, without large temporaries."""
        table = np.empty(destinations.shape, np.int32)
        rows = max(1, _CHUNK // max(1, destinations.shape[1]))
        for start in range(0, len(table), rows):
            chunk = slice(start, start + rows)
            table[chunk] = self.legs(origins[chunk, None], destinations[chunk])
        return table

    def space_points(self) -> NDArray[np.float64]:
        """Points whose straight-line distances grow with the instance's."""
        points = self.instance.points
        if self.instance.metric != "GREAT_CIRCLE":
            return np.column_stack((points, np.zeros(len(points))))
        latitude, longitude = np.radians(points).T
        east, north = np.cos(latitude) * np.sin(longitude), np.sin(latitude)
        unit = np.column_stack((np.cos(latitude) * np.cos(longitude), east, north))
        return np.asarray(EARTH_RADIUS * unit)

    def service_times(self) -> NDArray[np.int64]:
        times = np.zeros(self.instance.customers + 1)
        if self.instance.service_times is not None and self._max_length() < NO_LIMIT:
            times[1:] = self.instance.service_times[1:]
        return np.ceil(times * self.scale).astype(np.int64)

    def network(self, order: NDArray[np.int64], with_matrix: bool) -> Network:
        """Kernels know the instance's node order[i] as node i."""
        instance = self.instance
        matrix, points = np.zeros((2, 2), np.int32), np.zeros((2, 3))
        if with_matrix:
            matrix = self.table(order, np.broadcast_to(order, (len(order), len(order))))
        else:
            points = np.ascontiguousarray(self.space_points()[order])
        has_limit = instance.max_length is not None or instance.fleet != "free"
        is_on_sphere = instance.metric == "GREAT_CIRCLE" and not with_matrix
        return Network(
            matrix=matrix,
            points=points,
            radius=EARTH_RADIUS if is_on_sphere else 0.0,
            fine_scale=1.0 if self._is_lossless else self.scale,
            coarse_scale=int(self.scale) if self._is_lossless else 1,
            rounds_up=int(instance.max_length is not None and not self._is_lossless),
            allowance=self.scale / 2 * (instance.distances == "rounded"),
            demands=instance.demands[order],
            capacity=instance.capacity,
            service_times=self.service_times()[order],
            max_length=self._max_length(),
            fewest_routes=instance.fewest_routes,
            most_routes=min(instance.most_routes or instance.customers, instance.customers),
            has_matrix=ON if with_matrix else OFF,
            is_constrained=ON
            if has_limit or is_on_sphere or not np.array_equal(matrix, matrix.T)
            else OFF,
        )

    def _max_length(self) -> int:
        limit = self.instance.max_length
        if limit is None:
            return NO_LIMIT
        return min(math.floor(limit * self.scale), NO_LIMIT >> 8)

    def _longest_leg(self) -> float:
        """An upper bound, which also keeps service times within the range of legs."""
        instance = self.instance
        if instance.metric == "EXPLICIT":
            longest = float(instance.points.max())
        else:  # any leg is at most the way through the depot, but for rounding
            longest = 2 * float(legs(instance, 0, np.arange(len(instance.points))).max())
        if instance.max_length is not None and instance.service_times is not None:
            longest = max(longest, float(instance.service_times.max()))
        return longest + 2 * (instance.distances == "rounded")
