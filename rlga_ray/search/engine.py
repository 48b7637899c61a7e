"""What the trial loop needs of an engine."""

from typing import Protocol

import numpy as np

from rlga_ray.control.actions import Rates
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.trial import Arrays, Trial


class Engine(Protocol):
    """Costs are in kernel units; from INFEASIBLE upwards they belong to no valid solution."""

    def populate(self, key: np.uint64) -> None: ...

    def evolve(self, key: np.uint64, rates: Rates, budget_used: float) -> int:
        """Run one generation and return the number of children."""

    @property
    def best_cost(self) -> int: ...

    def best_routes(self) -> list[list[int]]: ...

    def mean_cost(self) -> float: ...

    def diversity(self, generation: int) -> float: ...

    def snapshot(self) -> Arrays: ...

    def restore(self, snapshot: Arrays) -> None: ...


def make_engine(problem: FixedPoint, trial: Trial) -> Engine:
    if trial.settings.engine == "paper":
        from rlga_ray.search.paper.engine import PaperEngine

        return PaperEngine(problem, trial.settings)
    from rlga_ray.search.memetic.engine import MemeticEngine

    return MemeticEngine(problem, trial)
