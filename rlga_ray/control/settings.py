"""Every value that a controller uses. The defaults are those of the paper and its authors."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from rlga_ray.control.policy import Weights
from rlga_ray.errors import suggestion
from rlga_ray.schema import Schema

Share = Annotated[float, Field(ge=0, le=1)]
Change = Literal["VHC", "HC", "LC", "VLC", "Stalled", "Increased"]
Diversity = Literal["VHD", "HD", "MD", "LD", "VLD"]
RewardRow = Annotated[list[float], Field(min_length=5, max_length=5)]

TABLE_1: list[list[float]] = [  # rows are Change, columns Diversity
    [200, 150, 100, 50, 25],
    [150, 112.5, 75, 37.5, 18.75],
    [100, 75, 50, 25, 12.5],
    [50, 37.5, 25, 12.5, 6.25],
    [0, 0, -10, -20, -30],
    [-1000, -1500, -2000, -2500, -3000],
]


BUILT_IN = ("fixed", "doe", "random", "q-learning", "sarsa", "learned")


class ControlSettings(Schema):
    controller: str = "fixed"  # one of BUILT_IN, or "file.py:Class"
    controller_source: str | None = None  # the text of that file, filled in on loading
    controller_options: dict[str, bool | int | float | str] | None = None
    policy: str | None = None  # a file for "learned"; loading replaces it with its weights
    policy_weights: Weights | None = None
    keeps_learning: bool | None = None
    crossover_rate: Share = 0.6
    mutation_rate: Share = 0.3
    decision_interval: int = Field(4, ge=1)
    rate_levels: int = Field(10, ge=1, le=100)
    alpha: Share = 0.7
    alpha_decay: float = Field(0.0, ge=0)
    gamma: Share = 0.1
    epsilon: Share = 0.3
    initial_q: float = 0.0
    first_change: Change = "VHC"
    first_diversity: Diversity = "VHD"
    change_thresholds: list[Share] = Field([0.01, 0.05, 0.25], min_length=3, max_length=3)
    diversity_thresholds: list[Share] = Field([0.2, 0.4, 0.6, 0.8], min_length=4, max_length=4)
    rewards: list[RewardRow] = Field(TABLE_1, min_length=6, max_length=6, validate_default=True)
    episodes: int = Field(1, ge=1)
    q_tolerance: float = Field(0.01, ge=0)

    @field_validator("controller")
    @classmethod
    def _must_be_known(cls, name: str) -> str:
        if name not in BUILT_IN and ".py:" not in name:
            choices = f'{", ".join(BUILT_IN)}, or "file.py:Class"'
            raise ValueError(f"{name!r} is not one of {choices}{suggestion(name, BUILT_IN)}")
        return name

    @field_validator("change_thresholds", "diversity_thresholds")
    @classmethod
    def _must_rise(cls, thresholds: list[float]) -> list[float]:
        if any(low >= high for low, high in pairwise(thresholds)):
            raise ValueError(f"thresholds must rise (got {thresholds})")
        return thresholds

    @model_validator(mode="after")
    def _first_rates_must_be_an_action(self) -> Self:
        if self.controller in ("q-learning", "sarsa"):
            for key in ("crossover_rate", "mutation_rate"):
                if self.level_of(getattr(self, key)) is None:
                    raise ValueError(
                        f"{key} is the agent's first action, so it must be a positive multiple "
                        f"of 1/{self.rate_levels} (got {getattr(self, key)})"
                    )
        return self

    @model_validator(mode="after")
    def _a_policy_needs_its_controller(self) -> Self:
        for key in ("policy", "policy_weights", "keeps_learning"):
            if getattr(self, key) is not None and self.controller != "learned":
                raise ValueError(f'{key} is a setting of controller "learned" only')
        return self

    def level_of(self, rate: float) -> int | None:
        """The place of `rate` among 1/rate_levels, ..., 1, if it is one of them."""
        steps = round(rate * self.rate_levels)
        return steps - 1 if steps and abs(steps / self.rate_levels - rate) < 1e-9 else None
