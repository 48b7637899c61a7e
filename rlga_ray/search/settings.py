"""All that decides how a trial searches."""

from typing import Any, Literal, Self

from pydantic import model_validator

from rlga_ray.control.settings import ControlSettings
from rlga_ray.errors import InputError
from rlga_ray.problem.instance import Instance
from rlga_ray.search.memetic.settings import DEFAULT_RATES, MemeticSettings
from rlga_ray.search.paper.settings import MAX_CUSTOMERS, MAX_POPULATION, PaperSettings
from rlga_ray.search.stop import Stop

# Part of every trial id. Raise it with any change that alters what a seeded trial returns.
ALGORITHM_VERSIONS = {"paper": 1, "memetic": 1}


class Settings(MemeticSettings, PaperSettings, ControlSettings):
    engine: Literal["paper", "memetic"] = "paper"

    @model_validator(mode="before")
    @classmethod
    def _with_the_engines_rates(cls, values: Any) -> Any:
        is_memetic = isinstance(values, dict) and values.get("engine") == "memetic"
        return DEFAULT_RATES | values if is_memetic else values

    @model_validator(mode="after")
    def _must_suit_the_engine(self) -> Self:
        for name in self.unused():
            if getattr(self, name) != Settings.model_fields[name].default:
                raise ValueError(f'{name} is no setting of engine "{self.engine}"')
        return self

    def unused(self) -> set[str]:
        """The names of the other engine's settings."""
        return set((MemeticSettings if self.engine == "paper" else PaperSettings).model_fields)

    def bytes_needed(self, subject: str, instance: Instance, stop: Stop, available: float) -> int:
        """The memory of one trial. One that cannot fit is refused."""
        customers, metric = instance.customers, instance.metric
        if self.engine == "memetic":
            needed, advice = (
                self.memetic_bytes(customers, stop.for_size(customers), metric),
                "lower population_size",
            )
        else:
            needed, population = self.paper_bytes(customers), self.population(customers)
            advice = 'lower population_factor, or use engine = "memetic"'
            if customers > MAX_CUSTOMERS or population > MAX_POPULATION:
                raise InputError(
                    f"{subject}: the paper engine takes up to {MAX_CUSTOMERS:,} customers and a "
                    f"population of {MAX_POPULATION:,}, not {customers:,} and {population:,}"
                )
        if needed > available:
            raise InputError(
                f"{subject}: a trial needs {needed / 2**30:,.1f} GiB and this machine has "
                f"{available / 2**30:.1f} GiB; {advice}"
            )
        return needed
