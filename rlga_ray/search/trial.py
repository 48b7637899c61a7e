"""A trial, its state between two calls, and its outcome. These cross process boundaries."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from rlga_ray.search.settings import ENGINE_SETTINGS, Settings
from rlga_ray.search.stop import Stop

Arrays = dict[str, NDArray[Any]]
Routes = list[list[int]]


@dataclass(frozen=True)
class Trial:
    """With the instance, this decides the outcome (unless the budget is in seconds)."""

    settings: Settings
    stop: Stop
    seed: int
    target: float | None = None  # a cost that ends the trial once reached
    start: Routes | None = None  # routes to begin from

    def shape(self, instance_digest: str, customers: int) -> Hashable:
        """Trials can share their launches if this is equal."""
        settings = self.settings
        members = settings.engine == "memetic" and settings.members(customers, self.stop)
        values = (getattr(settings, name) for name in ENGINE_SETTINGS[settings.engine])
        return instance_digest, settings.engine, members, *values


@dataclass
class Progress:
    """Counters over all episodes. Costs are in kernel units unless stated."""

    generations: int = 0
    offspring: int = 0
    seconds: float = 0.0
    decisions: int = 0
    episode: int = 0
    episode_start: int = 0  # the generation at which this episode began
    last_improvement: int = 0  # the generation at which this episode's best was found
    best_at_last_decision: int = 0
    crossover_rate: float = 0.0
    mutation_rate: float = 0.0
    best: int | None = None
    best_distance: float = math.inf  # `best` in the instance's units
    offspring_to_best: int = 0
    seconds_to_best: float = 0.0
    earlier_routes: Routes | None = None  # the best, if a past episode found it
    devices: list[str] = field(default_factory=list)
    batch_size: int = 1  # the most trials that have shared its device at one time


@dataclass(frozen=True)
class TrialState:
    """Enough to continue exactly, on any device. Holds only numbers, so it needs no pickle."""

    progress: Progress
    engine: Arrays
    controller: Arrays
    trace: NDArray[Any]


@dataclass(frozen=True)
class Outcome:
    progress: Progress
    cost: float
    routes: Routes
    stopped_by: str
    controller: Arrays
    trace: NDArray[Any]

    def timeless(self) -> tuple[float, Routes, str]:
        """What must be the same on every device."""
        columns = [name for name in self.trace.dtype.names or () if name != "seconds"]
        return self.cost, self.routes, repr(self.trace[columns].tolist())
