"""Compiles an engine's kernels for plain instances, or loads them from disk."""

from typing import Literal

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial


def warm_up(backend: Backend, engine: Literal["paper", "memetic"] = "paper") -> None:
    instance, _ = generate(customers=6, seed=0, layout="random")
    settings = Settings(population_factor=1) if engine == "paper" else Settings(engine=engine)
    trial = Trial(settings, Stop(generations=1), seed=0)
    advance(FixedPoint(instance, backend), trial)
