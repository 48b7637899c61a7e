"""The settings of the paper's GA, and the sizes that follow from them."""

from typing import Literal

from pydantic import Field

from rlga_ray.schema import Schema

MAX_CUSTOMERS = 65_535  # a gene has 16 bits
ROW_BITS = 22
MAX_POPULATION = (1 << ROW_BITS) // 3


class PaperSettings(Schema):
    population_factor: float | None = Field(None, gt=0, le=MAX_POPULATION)
    tournament_size: int = Field(2, ge=1, le=1000)
    child_share: float = Field(0.05, gt=0, lt=0.5)
    split: Literal["optimal", "greedy"] = "optimal"
    local_search: Literal["2-opt", "adjacent-swaps", "none"] = "2-opt"
    diversity: Literal["children", "survivors"] = "children"

    def population(self, customers: int) -> int:
        if self.population_factor is None:
            return -(-20 * customers // 1000) * 1000
        return max(4, round(self.population_factor * customers))

    def paper_bytes(self, customers: int) -> int:
        """Bytes at the peak: the pool, copies of the population, and building the matrix."""
        return self.population(customers) * (18 * customers + 300) + 4 * customers**2
