"""All that decides how a trial searches."""

from typing import Any, Literal, Self, get_args

from pydantic import model_validator

from rlga_ray.control.policy import FEATURES, STEERED, shipped_policy
from rlga_ray.control.settings import ControlSettings
from rlga_ray.errors import InputError
from rlga_ray.problem.instance import Instance
from rlga_ray.search.memetic.settings import DEFAULT_RATES, MemeticSettings
from rlga_ray.search.paper.settings import MAX_CUSTOMERS, MAX_POPULATION, PaperSettings
from rlga_ray.search.stop import Stop

EngineName = Literal["paper", "memetic"]

# Part of every trial id. Raise it with any change that alters what a seeded trial returns.
ALGORITHM_VERSIONS = {"paper": 1, "memetic": 5}
ENGINE_SETTINGS = {"paper": PaperSettings.model_fields, "memetic": MemeticSettings.model_fields}


def unused_settings(engine: str) -> set[str]:
    """The names of other engines' settings."""
    return {name for other, names in ENGINE_SETTINGS.items() if other != engine for name in names}


class Settings(MemeticSettings, PaperSettings, ControlSettings):
    engine: EngineName = "paper"

    @model_validator(mode="before")
    @classmethod
    def _with_the_engines_defaults(cls, values: Any) -> Any:
        engine = values.get("engine", "paper") if isinstance(values, dict) else None
        if engine == "memetic":
            values = DEFAULT_RATES | values
        if engine in get_args(EngineName) and values.get("controller") == "learned":
            weights = values.get("policy_weights") or shipped_policy(str(engine))
            values = values | {"policy_weights": weights}
        return values

    @model_validator(mode="after")
    def _must_suit_the_engine(self) -> Self:
        for name in unused_settings(self.engine):
            if getattr(self, name) != Settings.model_fields[name].default:
                raise ValueError(f'{name} is no setting of engine "{self.engine}"')
        lengths = {name: len(row) for name, row in (self.policy_weights or {}).items()}
        if lengths and lengths != dict.fromkeys(STEERED[self.engine], len(FEATURES)):
            raise ValueError("policy_weights do not suit the engine; name a file with `policy`")
        return self

    def state_bytes(self, customers: int, stop: Stop) -> int:
        """Of a paused trial's population."""
        if self.engine == "memetic":
            return 12 * (customers + 50) * self.members(customers, stop)
        return (2 * customers + 16) * self.population(customers)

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
