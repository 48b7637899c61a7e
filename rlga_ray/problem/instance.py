"""A capacitated vehicle routing instance. Node 0 is the depot; customers are 1 to n."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Distances = Literal["rounded", "exact"]
Metric = Literal["EUC_2D", "CEIL_2D", "MAN_2D", "ATT", "GEO", "GREAT_CIRCLE", "EXPLICIT"]

MAX_CUSTOMERS = 1_000_000
MAX_MAGNITUDE = 10**12  # of a coordinate, distance or load; sums of them stay within int64


@dataclass(frozen=True)
class BestKnown:
    catalog_name: str
    cost: float
    routes: int
    fixed_fleet: bool  # the cost assumes exactly `routes` routes


@dataclass(frozen=True, eq=False)
class Instance:
    name: str
    demands: NDArray[np.int64]  # (nodes,)
    capacity: int
    metric: Metric
    points: NDArray[np.float64]  # (nodes, 2) coordinates; (nodes, nodes) weights if EXPLICIT
    distances: Distances
    best_known: BestKnown | None = None
    max_length: float | None = None  # of a route, its service times included
    service_times: NDArray[np.float64] | None = None  # (nodes,); they count towards the limit only
    fewest_routes: int = 0
    most_routes: int | None = None

    @property
    def customers(self) -> int:
        return len(self.demands) - 1

    @cached_property
    def data_digest(self) -> str:
        """A checksum of the numbers, whatever the name and layout of the file they came from."""
        digest = hashlib.sha256(f"{self.metric} {self.capacity}".encode())
        digest.update(self.demands.astype("<i8").tobytes())
        digest.update((self.points + 0.0).astype("<f8").tobytes())  # + 0.0 turns -0.0 into 0.0
        if self.max_length is not None:
            digest.update(f"max length {float(self.max_length)}".encode())
            if self.service_times is not None:
                digest.update(self.service_times.astype("<f8").tobytes())
        return digest.hexdigest()

    @cached_property
    def digest(self) -> str:
        """The instance's identity: its numbers, its rules and its place in the catalog."""
        known_as = self.best_known.catalog_name if self.best_known else ""
        identity = f"{self.data_digest} {self.distances} {known_as}"
        if self.fewest_routes or self.most_routes:
            identity += f" routes {self.fewest_routes} to {self.most_routes}"
        return hashlib.sha256(identity.encode()).hexdigest()


def default_distances(points: NDArray[np.float64]) -> Distances:
    return "rounded" if np.array_equal(points, np.round(points)) else "exact"
