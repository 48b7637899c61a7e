"""The best solution of each instance."""

from typing import NamedTuple

from rlga_ray.experiment.results import Results
from rlga_ray.problem.solution_sol import format_routes


class BestSolution(NamedTuple):
    method: str
    run: int
    cost: float
    routes: list[list[int]]

    @property
    def text(self) -> str:
        return format_routes(self.routes, self.cost)


def best_solutions(results: Results) -> dict[str, BestSolution]:
    """Among equals, that of the first method and run."""
    rows = results.main.groupby("instance")["cost"].idxmin()
    best = results.trials.select(list(BestSolution._fields)).take(rows.to_numpy(int)).to_pylist()
    return {name: BestSolution(**row) for name, row in zip(rows.index, best, strict=True)}
