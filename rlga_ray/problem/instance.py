"""A capacitated vehicle routing instance. Node 0 is the depot; customers are 1 to n."""

import hashlib
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Distances = Literal["rounded", "exact"]
Metric = Literal["EUC_2D", "CEIL_2D", "MAN_2D", "ATT", "GEO", "GREAT_CIRCLE", "EXPLICIT"]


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
    load_scale: int = 1  # the power of ten by which the user's loads were made whole
    ids: tuple[str, ...] | None = None  # the user's own, by node; None for TSPLIB's 1 to n + 1
    positions: NDArray[np.float64] | None = None  # (nodes, 2), for drawing an EXPLICIT instance
    positions_are_degrees: bool = False  # latitude and longitude
    changed_from: str = ""  # its catalog name, where other rules void the best-known cost

    @property
    def customers(self) -> int:
        return len(self.demands) - 1

    @property
    def fleet(self) -> str:
        """The fleet rule as a user writes it."""
        if self.most_routes is None:
            return "free"
        kind = "exactly" if self.fewest_routes == self.most_routes else "at-most"
        return f"{kind}:{self.most_routes}"

    def own_id(self, node: int) -> str:
        return self.ids[node] if self.ids else str(node + 1)

    def label(self, customer: int) -> str:
        """A customer in a message: its number in solutions, and the user's id if that differs."""
        if self.ids and self.ids[customer] != str(customer):
            return f"{customer} (id {self.ids[customer]!r})"
        return str(customer)

    def load_text(self, load: int) -> str:
        """A load in the user's units."""
        return f"{Decimal(load) / self.load_scale:f}"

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
        known_as = self.best_known.catalog_name if self.best_known else self.changed_from
        identity = f"{self.data_digest} {self.distances} {known_as}"
        if self.fewest_routes or self.most_routes:
            identity += f" routes {self.fewest_routes} to {self.most_routes}"
        return hashlib.sha256(identity.encode()).hexdigest()


def default_distances(metric: Metric, points: NDArray[np.float64]) -> Distances:
    if metric in ("CEIL_2D", "ATT", "GEO"):  # rounding up is part of their definition
        return "rounded"
    is_whole = metric != "GREAT_CIRCLE" and np.array_equal(points, np.round(points))
    return "rounded" if is_whole else "exact"
