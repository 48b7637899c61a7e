"""All that decides how a trial searches and when it ends."""

from typing import Literal, Self

from pydantic import Field, model_validator

from rlga_ray.control.settings import ControlSettings
from rlga_ray.schema import Schema
from rlga_ray.search.paper.settings import PaperSettings

# Part of every trial id. Raise it with any change that alters what a seeded trial returns.
ALGORITHM_VERSIONS = {"paper": 1}


class Settings(PaperSettings, ControlSettings):
    engine: Literal["paper"] = "paper"


class Stop(Schema):
    """`generations` and `stall` end an episode; the others end the whole trial."""

    generations: int | None = Field(None, ge=1)
    stall: int | None = Field(None, ge=1)
    offspring: int | None = Field(None, ge=1)
    seconds: float | None = Field(None, gt=0)
    at_best_known: bool = False

    @model_validator(mode="after")
    def _must_end(self) -> Self:
        if not (self.generations or self.stall or self.offspring or self.seconds):
            raise ValueError("give at least one of generations, stall, offspring and seconds")
        return self
