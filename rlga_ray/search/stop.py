"""When a trial ends."""

import math
from typing import Self

from pydantic import Field, model_validator

from rlga_ray.schema import Schema


class Stop(Schema):
    """`generations` and `stall` end an episode; the others end the whole trial."""

    generations: int | None = Field(None, ge=1)
    stall: int | None = Field(None, ge=1)
    offspring: int | None = Field(None, ge=1)
    seconds: float | None = Field(None, gt=0)
    offspring_per_customer: float | None = Field(None, gt=0)
    seconds_per_customer: float | None = Field(None, gt=0)
    at_best_known: bool = False

    @model_validator(mode="after")
    def _must_end(self) -> Self:
        if not any(self.model_dump(exclude={"at_best_known"}).values()):
            raise ValueError("give at least one of generations, stall, offspring and seconds")
        return self

    def for_size(self, customers: int) -> Self:
        """With the limits per customer worked out; where both forms are given, the lower holds."""
        if not (self.offspring_per_customer or self.seconds_per_customer):
            return self
        offspring = self.offspring, math.ceil((self.offspring_per_customer or 0) * customers)
        seconds = self.seconds, (self.seconds_per_customer or 0) * customers
        limits = {"offspring": offspring, "seconds": seconds}
        lowest = {name: min(filter(None, pair), default=None) for name, pair in limits.items()}
        return self.model_copy(update=lowest)
