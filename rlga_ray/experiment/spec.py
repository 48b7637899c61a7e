"""What an experiment file may say."""

import itertools
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from rlga_ray.control.settings import BUILT_IN
from rlga_ray.errors import suggestion
from rlga_ray.problem.instance import Distances
from rlga_ray.problem.rules import Capacity, Fleet, Rules
from rlga_ray.schema import Schema
from rlga_ray.search.devices import DeviceChoice
from rlga_ray.search.memetic.settings import DEFAULT_RATES
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop

MAX_TRIALS = 1_000_000
Levels = Annotated[list[Any], Field(min_length=2, max_length=2)]


class Method(Settings):
    device: DeviceChoice = "auto"

    def chosen_by_user(self) -> set[str]:
        implied = DEFAULT_RATES if self.engine == "memetic" else {}
        names = self.model_fields_set - {"controller"}
        return {
            name for name in names if name not in implied or getattr(self, name) != implied[name]
        }

    def settings(self, **changes: Any) -> Settings:
        return Settings.parse(self.model_dump(exclude={"device"}) | changes, "pilot.factors")


class InstanceEntry(Rules):
    """A table in a list of instances. Its rules win over the experiment's."""

    path: str  # or a name, a set or a glob
    name: str | None = Field(None, min_length=1)  # in the results, in place of the file's stem


class PilotSpec(Schema):
    instances: list[str] = Field(min_length=1)
    replicates: int = Field(3, ge=1)
    factors: dict[str, Levels] = Field(min_length=1)
    stop: Stop | None = None

    @field_validator("factors")
    @classmethod
    def _must_be_settings(cls, factors: dict[str, list[Any]]) -> dict[str, list[Any]]:
        for name, (low, high) in factors.items():
            if name not in Settings.model_fields:
                raise ValueError(
                    f"unknown factor {name!r}{suggestion(name, Settings.model_fields)}"
                )
            if name.startswith(("controller_", "policy")) or (
                name == "controller" and {str(low), str(high)} - {*BUILT_IN}
            ):
                raise ValueError(f"{name}: only built-in controllers can be levels of a factor")
            if low == high:
                raise ValueError(f"{name} needs two different levels (got {low!r} twice)")
        return factors

    def cells(self) -> Iterator[dict[str, Any]]:
        """The 2^k combinations in Yates's order: the first factor alternates fastest."""
        for levels in itertools.product(*reversed(self.factors.values())):
            yield dict(zip(self.factors, reversed(levels), strict=True))


class TrainingSpec(Schema):
    rounds: int = Field(8, ge=1, le=10_000)
    pairs: int = Field(6, ge=1, le=10_000)
    spread: float = Field(0.15, gt=0, le=10)
    step: float = Field(2.0, gt=0, le=100)


class Experiment(Schema):
    instances: list[str] = Field(min_length=1)
    distances: Distances | None = None
    fleet: Fleet | None = None
    capacity: Capacity | None = None
    runs: int = Field(5, ge=1)
    seed: int = Field(1, ge=0)
    stop: Stop
    pilot: PilotSpec | None = None
    training: TrainingSpec | None = None  # read by `rlga train` alone
    methods: dict[str, Method] = Field(min_length=1)

    @property
    def doe_methods(self) -> dict[str, Method]:
        return {name: method for name, method in self.methods.items() if method.controller == "doe"}

    @property
    def pilot_stop(self) -> Stop:
        return (self.pilot and self.pilot.stop) or self.stop

    def resolved(self) -> dict[str, Any]:
        """Every value, defaults included, except those that the pilot is to choose."""
        chosen = self.pilot.factors.keys() - {"controller"} if self.pilot else set()
        return self.model_dump(exclude={"methods": dict.fromkeys(self.doe_methods, chosen)})

    @field_validator("methods")
    @classmethod
    def _names_must_print(cls, methods: dict[str, Method]) -> dict[str, Method]:
        for name in methods:
            if not name.strip() or not name.isprintable():
                raise ValueError(f"a method's name must be printable text (got {name!r})")
        return methods

    @model_validator(mode="after")
    def _must_be_consistent(self) -> Self:
        trials = len(self.instances) * len(self.methods) * self.runs
        if pilot := self.pilot:
            blocks = len(pilot.instances) * pilot.replicates
            trials += len(self.doe_methods) * 2 ** len(pilot.factors) * blocks
        if trials > MAX_TRIALS:
            raise ValueError(f"runs: this makes {trials:,} trials; the limit is {MAX_TRIALS:,}")
        for name, method in self.methods.items():
            _check_episodes(f"methods.{name}", method, self.stop)
        if self.pilot:
            self._check_pilot(self.pilot)
        elif self.doe_methods:
            name = next(iter(self.doe_methods))
            raise ValueError(f'methods.{name}: controller "doe" needs a [pilot] table')
        return self

    def _check_pilot(self, pilot: PilotSpec) -> None:
        if not self.doe_methods:
            raise ValueError('pilot: no method uses it; add one with controller = "doe"')
        stops = {"stop": self.stop, "pilot.stop": self.pilot_stop}
        for method, cell in itertools.product(self.doe_methods.values(), pilot.cells()):
            settings = method.settings(**cell)
            for stop in stops.values():
                _check_episodes("pilot.factors", settings, stop)
        for name, method in self.doe_methods.items():
            if overruled := method.chosen_by_user() & pilot.factors.keys():
                raise ValueError(f"methods.{name}.{min(overruled)}: the pilot chooses this value")
        for key, stop in (
            stops.items() if {"population_factor", "population_size"} & {*pilot.factors} else ()
        ):
            if stop.generations or stop.stall:
                raise ValueError(
                    f"{key}: with the population as a factor, limit offspring or seconds "
                    "instead of generations and stall, or the larger population wins by doing more"
                )


def _check_episodes(key: str, settings: Settings, stop: Stop) -> None:
    if settings.episodes > 1 and not (stop.generations or stop.stall):
        raise ValueError(f"{key}.episodes: an episode needs a limit in generations or stall")
