"""When a trial ends."""

from typing import Self

from pydantic import Field, model_validator

from rlga_ray.schema import Schema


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
