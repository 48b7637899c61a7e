"""Compiles an engine's kernels, or loads them from disk, so that no trial is timed doing it."""

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import to_fixed_point
from rlga_ray.search.runner import advance
from rlga_ray.search.settings import Settings, Stop
from rlga_ray.search.trial import Trial


def warm_up(backend: Backend) -> None:
    instance, _ = generate(customers=6, seed=0, layout="random")
    trial = Trial(Settings(population_factor=1), Stop(generations=1), seed=0)
    advance(to_fixed_point(instance, backend), trial, backend)
