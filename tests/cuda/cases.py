"""Trials that must come out the same on every back end."""

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Outcome, Trial
from tests.search.test_runner import timeless

SETTINGS = [
    {"controller": "q-learning"},
    {"split": "greedy", "local_search": "adjacent-swaps", "diversity": "survivors"},
]


def run_on(backends, instance, trial):
    """Changes back end after every generation."""
    state, problems = None, [FixedPoint(instance, backend) for backend in backends]
    while not isinstance(state, Outcome):
        turn = state.progress.generations % len(backends) if state else 0
        state = advance(problems[turn], trial, state, seconds=0)
    return timeless(state)


def assert_equal_to_cpu(cuda, customers, population_factor, generations):
    instance, _ = generate(customers, seed=1, route_size=6)
    for settings in SETTINGS:
        chosen = Settings(population_factor=population_factor, **settings)
        trial = Trial(chosen, Stop(generations=generations), seed=3)
        expected = run_on([Backend()], instance, trial)
        assert run_on([cuda], instance, trial) == expected
        assert run_on([Backend(), cuda], instance, trial) == expected
