"""What the trial loop needs of an engine."""

from typing import NamedTuple, Protocol

from rlga_ray.control.actions import Intensity, Rates
from rlga_ray.kernels.network import Array
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.trial import Arrays, Routes, Trial


class Order(NamedTuple):
    """One trial's next generation."""

    key: int
    rates: Rates
    intensity: Intensity = Intensity()
    generation: int = 1  # its number in the episode
    budget_used: float = 0.0  # once it has run, as far as that can be known


class Reading(NamedTuple):
    mean_cost: float
    diversity: float
    distance: float  # the share of legs in which members differ


class Engine(Protocol):
    """The populations of a batch of trials, each in a slot. None in a list leaves a slot out.

    Costs are in kernel units; from INFEASIBLE upwards they belong to no valid solution.
    """

    children: int  # of one trial in one generation

    def populate(self, keys: list[int | None]) -> None: ...

    def evolve(self, orders: list[Order | None]) -> None:
        """Run one generation, and read nothing back from the device."""

    def best_costs(self) -> Array:
        """By slot, on the device; later generations leave this array alone."""

    def survey(self, is_new: bool) -> list[Reading]:
        """By slot. `is_new` says that there are no children yet."""

    def work(self, rates: Rates, intensity: Intensity) -> float:
        """Roughly the time of a generation under these, as a share of a full one's."""

    def founding_generations(self, slot: int) -> int:
        """How many generations of the episode went by before the first child."""

    def best_routes(self, slot: int) -> Routes: ...

    def snapshot(self, slot: int) -> Arrays: ...

    def restore(self, slot: int, snapshot: Arrays) -> None: ...


def make_engine(problem: FixedPoint, trials: list[Trial]) -> Engine:
    """The trials must agree in their `shape`."""
    if trials[0].settings.engine == "paper":
        from rlga_ray.search.paper.engine import PaperEngine

        return PaperEngine(problem, trials[0].settings, len(trials))
    from rlga_ray.search.memetic.engine import MemeticEngine

    return MemeticEngine(problem, trials)
