"""What a solution file claims, and how costs are written."""

import math
from dataclasses import dataclass
from decimal import Decimal

from rlga_ray.errors import InputError
from rlga_ray.problem.instance import Distances, Instance

# Many published unrounded costs were summed in single precision and printed in full.
_SINGLE_PRECISION = 3e-7
_IN_FULL = Decimal("1e-4")


@dataclass(frozen=True)
class StatedSolution:
    routes: list[list[int]]
    cost_text: str | None = None  # as written, because its decimals are its precision

    @property
    def cost(self) -> float | None:
        return None if self.cost_text is None else float(self.cost_text)

    def misstates(self, true_cost: float, distances: Distances) -> bool:
        if self.cost_text is None:
            return False
        last_digit = Decimal(10) ** int(Decimal(self.cost_text).as_tuple().exponent)
        is_noisy = distances == "exact" and last_digit <= _IN_FULL
        slack = float(last_digit) / 2 + true_cost * (_SINGLE_PRECISION if is_noisy else 1e-15)
        return not abs(float(self.cost_text) - true_cost) <= slack


def cost_text(cost: float) -> str:
    """A whole cost as it is; any other with at least two decimals and seven digits."""
    if float(cost).is_integer():
        return f"{cost:.0f}"
    return f"{cost:.{max(2, 6 - math.floor(math.log10(cost)))}f}"


class NodesById:
    def __init__(self, instance: Instance) -> None:
        self._name = instance.name
        self._nodes = {instance.own_id(n).strip(): n for n in range(instance.customers + 1)}

    def find(self, own_id: str, place: str) -> int:
        # An apostrophe is how a cell is kept from being a formula.
        for spelling in (own_id.strip(), own_id.strip().removeprefix("'")):
            if spelling in self._nodes:
                return self._nodes[spelling]
        raise InputError(f"{place}: {self._name} has no stop with the id {own_id!r}")


def without_depot_at_ends(route: list[int]) -> list[int]:
    return route[route[:1] == [0] : len(route) - (route[-1:] == [0])]
