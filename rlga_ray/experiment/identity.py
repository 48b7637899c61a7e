"""How a trial gets its seed and id, and what the plan knows of it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

from rlga_ray.problem.instance import BestKnown, Instance
from rlga_ray.search.devices import DeviceChoice
from rlga_ray.search.settings import Settings, unused_settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial

Phase = Literal["pilot", "main"]
Key = tuple[str, str]  # method, trial id


class Score(NamedTuple):
    cost: float
    offspring_to_best: int


@dataclass(frozen=True)
class InstanceFacts:
    """What planning and reporting need of an instance; the manifest keeps it."""

    name: str
    digest: str
    customers: int
    distances: str
    best_known: BestKnown | None
    fleet: str = "free"  # or "at-most:K" or "exactly:K"

    @classmethod
    def of(cls, instance: Instance) -> Self:
        rules = instance.distances, instance.best_known, instance.fleet
        return cls(instance.name, instance.digest, instance.customers, *rules)

    @property
    def is_comparable(self) -> bool:
        """Whether there is a best-known cost that holds under the fleet rule of the search."""
        if (known := self.best_known) is None:
            return False
        if self.fleet == f"exactly:{known.routes}":
            return True
        kind, _, size = self.fleet.partition(":")
        has_room = kind == "free" or (kind == "at-most" and int(size) >= known.routes)
        return has_room and not known.fixed_fleet

    @property
    def target(self) -> float | None:
        """The best-known cost, unless it assumes another fleet rule than the search follows."""
        if self.best_known is None or not self.is_comparable:
            return None
        # Unrounded costs are published to two decimals.
        return self.best_known.cost + (0.005 if self.distances == "exact" else 0)


@dataclass(frozen=True)
class Series:
    """Trials that differ only in instance and run."""

    method: str
    phase: Phase
    device: DeviceChoice
    settings: Settings
    stop: Stop
    experiment_seed: int
    algorithm_version: int

    @cached_property
    def description(self) -> str:
        """The resolved settings and limits, as JSON."""
        limits = {f"stop_{name}": value for name, value in self.stop.model_dump().items()}
        version = {"algorithm_version": self.algorithm_version}
        values = (
            self.settings.model_dump(exclude=unused_settings(self.settings.engine))
            | limits
            | version
        )
        if source := self.settings.controller_source:
            values["controller_source"] = hashlib.sha256(source.encode()).hexdigest()
        for name in ("controller_options", "policy_weights"):
            if values[name]:
                values[name] = json.dumps(values[name], sort_keys=True)
        # Leaving out what is unset keeps ids valid when an optional setting is added.
        return json.dumps({k: v for k, v in values.items() if v is not None}, sort_keys=True)

    def trials(self, instances: list[InstanceFacts], runs: int) -> list["PlannedTrial"]:
        return [self._trial(facts, run) for facts in instances for run in range(1, runs + 1)]

    def _trial(self, facts: InstanceFacts, run: int) -> "PlannedTrial":
        origin = f"{self.experiment_seed} {facts.digest} {self.phase} {run}"
        seed = int.from_bytes(hashlib.sha256(origin.encode()).digest()[:8]) >> 1
        target = facts.target if self.stop.at_best_known else None
        trial_id = hashlib.sha256(f"{seed} {target} {self.description}".encode()).hexdigest()[:20]
        return PlannedTrial(
            self,
            facts,
            run,
            Trial(self.settings, self.stop.for_size(facts.customers), seed, target),
            trial_id,
        )


@dataclass(frozen=True, slots=True)
class PlannedTrial:
    series: Series
    instance: InstanceFacts
    run: int
    trial: Trial
    trial_id: str

    @property
    def key(self) -> Key:
        return self.series.method, self.trial_id

    def __str__(self) -> str:
        return f"{self.series.method} on {self.instance.name}, run {self.run}"
