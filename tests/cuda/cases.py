"""Trials that must come out the same on every back end."""

from dataclasses import replace

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Outcome, Trial
from tests.search.test_runner import timeless

PAPER = [
    {"controller": "q-learning"},
    {"split": "greedy", "local_search": "adjacent-swaps", "diversity": "survivors"},
]
MEMETIC = {
    "engine": "memetic",
    "population_size": 3,
    "education_steps": 25,
    "brood": 3,
    "mutation_rate": 0.5,
}


def run_on(backends, instance, trial):
    """Changes back end after every generation."""
    state, problems = None, [FixedPoint(instance, backend) for backend in backends]
    while not isinstance(state, Outcome):
        turn = state.progress.generations % len(backends) if state else 0
        state = advance(problems[turn], trial, state, seconds=0)
    return timeless(state)


def assert_equal_to_cpu(cuda, customers, population_factor, generations):
    instance, _ = generate(customers, seed=1, depot="central", route_size=6)
    limited = replace(instance, max_length=2500.0, most_routes=customers // 3)
    methods = [{"population_factor": population_factor} | settings for settings in PAPER]
    cases = [(instance, settings) for settings in [*methods, MEMETIC]]
    for instance, settings in [*cases, (limited, methods[0]), (limited, MEMETIC)]:
        trial = Trial(Settings(**settings), Stop(generations=generations), seed=3)
        expected = run_on([Backend()], instance, trial)
        assert run_on([cuda], instance, trial) == expected
        assert run_on([Backend(), cuda], instance, trial) == expected
