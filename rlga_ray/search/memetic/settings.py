"""The settings of the memetic engine. Those left unset follow the instance and the budget."""

import math
from typing import NamedTuple

from pydantic import Field

from rlga_ray.kernels.memetic.layout import VECTOR
from rlga_ray.schema import Schema
from rlga_ray.search.stop import Stop

STEPS_A_SECOND = 1_000_000  # roughly, on one core; it only sizes the population
MATRIX_NODES = 2_000  # beyond this, distances come from coordinates where the metric allows
POINT_METRICS = ("EUC_2D", "GREAT_CIRCLE")
DEFAULT_RATES = {"crossover_rate": 0.9, "mutation_rate": 0.1}

_OPEN_ENDED_EFFORT = 40_000  # steps a customer, assumed where only `stall` ends a trial
_EFFORT_A_MEMBER_SQUARED = 48
_LARGEST_POPULATION = 100
_LEAST_STEPS = 1000  # for a member in a generation
_SHORT_ROUTE, _MOST_STRETCH = 20, 8  # customers, and multiples of that


class RouteTactics(NamedTuple):
    longest_string: int
    mean_removed: int
    insertion_neighbours: int
    start_temperature: float


class MemeticSettings(Schema):
    population_size: int | None = Field(None, ge=1, le=10_000)
    education_steps: int | None = Field(None, ge=1, le=10**8)
    founding_share: float | None = Field(None, gt=0, le=1)
    mean_removed: int | None = Field(None, ge=1, le=1000)
    longest_string: int | None = Field(None, ge=1, le=1000)
    insertion_neighbours: int | None = Field(None, ge=1, le=48)
    start_temperature: float | None = Field(None, gt=0, le=1000)
    child_temperature: float = Field(0.2, gt=0, le=1000)
    end_temperature: float = Field(0.015, gt=0, le=1000)
    feasible_share: float = Field(0.25, gt=0, lt=1)
    brood: int = Field(120, ge=1, le=1000)
    exchanged_routes: int = Field(10, ge=1, le=1000)
    least_difference: float = Field(0.3, ge=0, le=1)

    def for_routes(self, customers_a_route: float) -> RouteTactics:
        """Long routes change their course only at great heat, in long strings and wide steps."""
        stretch = min(max(customers_a_route / _SHORT_ROUTE, 1), _MOST_STRETCH)
        string = min(self.longest_string or round(6 * stretch**0.3), max(2, int(customers_a_route)))
        return RouteTactics(
            string,
            # With less, most ruins would take from one route only.
            self.mean_removed or max(9, round(1.25 * string)),
            self.insertion_neighbours or VECTOR * round(2 * stretch**0.5),
            self.start_temperature or 0.8 * stretch,
        )

    def steps(self, customers: int) -> int:
        """Of ruin and recreate, for each child."""
        return self.education_steps or max(_LEAST_STEPS, customers // 2)

    def founding_steps(self, customers: int) -> int:
        """For each founder in a generation."""
        return self.education_steps or max(_LEAST_STEPS, customers)

    def effort(self, customers: int, stop: Stop) -> float:
        """The steps a customer that the budget allows."""
        steps = self.steps(customers)
        total = min(
            (stop.seconds or math.inf) * STEPS_A_SECOND, (stop.offspring or math.inf) * steps
        )
        effort = total / customers
        if stop.generations:  # every member gets these steps, so effort = members * each
            each = stop.generations * steps / customers
            fits = each >= _least_effort(customers)
            effort = min(effort, each**2 / _EFFORT_A_MEMBER_SQUARED if fits else each)
        return _OPEN_ENDED_EFFORT if math.isinf(effort) else effort

    def members(self, customers: int, stop: Stop) -> int:
        if self.population_size:
            return self.population_size
        effort = self.effort(customers, stop)
        members = min(
            math.sqrt(effort / _EFFORT_A_MEMBER_SQUARED), effort / _least_effort(customers)
        )
        return min(max(1, int(members)), _LARGEST_POPULATION)

    def founding(self, customers: int, stop: Stop) -> float:
        """The share of the budget for annealing the founders."""
        return self.founding_share or 0.55 + 0.45 / self.members(customers, stop)

    def founding_generations(self, customers: int, stop: Stop) -> float:
        """Where the budget has no length that founding could be a share of."""
        if stop.seconds or stop.offspring or stop.generations:
            return math.inf
        generation = self.members(customers, stop) * self.founding_steps(customers)
        return self.founding(customers, stop) * _OPEN_ENDED_EFFORT * customers / generation

    def memetic_bytes(self, customers: int, stop: Stop, metric: str) -> int:
        matrix = 0 if metric in POINT_METRICS and customers > MATRIX_NODES else 16 * customers**2
        return matrix + customers * (4000 + 60 * self.members(customers, stop))


def _least_effort(customers: int) -> int:
    """With less for each member, one long annealing does better than several."""
    return max(1_250, 3 * (customers - 600))
