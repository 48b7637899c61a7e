"""Trials that must come out the same on every back end, alone or in a batch."""

import math
from dataclasses import replace

import numpy as np

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import Batch, advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Outcome, Trial

OTHER_OPERATORS = {"split": "greedy", "local_search": "adjacent-swaps", "diversity": "survivors"}
MEMETIC = {"engine": "memetic", "population_size": 3, "education_steps": 20, "brood": 3}


def unlike_trials(settings, generations):
    """They share a shape, and end, decide and start again at different generations."""
    kinds = [
        ({"controller": "q-learning"}, Stop(generations=generations)),
        ({"controller": "learned", "decision_interval": 3}, Stop(generations=generations - 2)),
        ({"mutation_rate": 0.6, "episodes": 2}, Stop(generations=generations // 2, stall=2)),
    ]
    return [Trial(Settings(**settings | own), stop, seed) for seed, (own, stop) in enumerate(kinds)]


def run_together(backends, instance, trials, seconds):
    """Changes back end at every pause."""
    problems, replies = (
        [FixedPoint(instance, backend) for backend in backends],
        [None] * len(trials),
    )
    while going := [n for n, reply in enumerate(replies) if not isinstance(reply, Outcome)]:
        batch = Batch(problems[0], [trials[n] for n in going], [replies[n] for n in going])
        for n, reply in zip(going, batch.advance(seconds), strict=True):
            replies[n] = reply
        problems.append(problems.pop(0))
    return [outcome.timeless() for outcome in replies]


def assert_batch_equals_cpu(backend, instance, trials, pauses=(math.inf, 0)):
    expected = [advance(FixedPoint(instance, Backend()), trial).timeless() for trial in trials]
    for seconds in pauses:
        assert run_together([backend, Backend()], instance, trials, seconds) == expected


def assert_equal_to_cpu(backend, customers, population_factor, generations):
    plain, _ = generate(customers, seed=1, depot="central", route_size=6)
    limited = replace(plain, max_length=2500.0, most_routes=customers // 3)
    paper = {"population_factor": population_factor}
    for settings in (paper, MEMETIC):
        assert_batch_equals_cpu(backend, plain, unlike_trials(settings, generations))
    for instance, settings in [
        (plain, paper | OTHER_OPERATORS),
        (limited, paper),
        (limited, MEMETIC),
    ]:
        trials = unlike_trials(settings, generations)[:1]
        assert_batch_equals_cpu(backend, instance, trials, pauses=[math.inf])


def without_a_matrix():
    """Instances on a plane and on a sphere whose distances kernels compute in floating point."""
    whole, _ = generate(2100, seed=1, route_size=10)
    points = whole.points / np.pi
    plane = replace(whole, points=points, distances="exact")
    return plane, replace(plane, metric="GREAT_CIRCLE", points=points / 30)
