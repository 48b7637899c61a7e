"""Both engines against exhaustive search, on tiny instances of every kind."""

import math
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlga_ray.errors import NoSolutionError
from rlga_ray.problem.checker import check, route_length
from rlga_ray.problem.instance import Instance
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial

METRICS = ["EUC_2D", "CEIL_2D", "MAN_2D", "ATT", "GEO", "GREAT_CIRCLE", "EXPLICIT", "asymmetric"]
LIMITS = ["none", "length", "at-most", "exactly", "length and fleet"]
ENGINES = {
    "paper": Settings(population_factor=80),
    "memetic": Settings(
        engine="memetic", population_size=4, education_steps=200, mutation_rate=0.5
    ),
}


def tiny_instance(seed, metric, limit):
    rng = np.random.default_rng(seed)
    customers = int(rng.integers(1, 7))
    points = rng.uniform(0, 60, (customers + 1, 2)).round(2)
    if metric in ("EXPLICIT", "asymmetric"):
        points = rng.integers(1, 60, (customers + 1, customers + 1)) * (1 - np.eye(customers + 1))
        points, metric = points + points.T * (metric == "EXPLICIT"), "EXPLICIT"
    demands = np.r_[0, rng.integers(0, 10, customers)]
    capacity, distances = int(rng.integers(9, 25)), str(rng.choice(["rounded", "exact"]))
    if rng.random() < 0.3:  # near the limits on magnitude
        demands, capacity = demands * 10**10, capacity * 10**10
        points = points if metric in ("GEO", "GREAT_CIRCLE") else points * 1e9
    instance = Instance("tiny", demands, capacity, metric, points, distances)
    if "length" in limit:
        farthest = max(route_length(instance, [c]) for c in range(1, customers + 1))
        service = np.r_[0, rng.uniform(0, 0.1 * farthest, customers)]
        instance = replace(
            instance, max_length=farthest * rng.uniform(1, 1.6), service_times=service
        )
    if limit not in ("none", "length"):
        vehicles = min(
            customers, max(1, math.ceil(demands.sum() / capacity)) + int(rng.integers(3))
        )
        fewest = vehicles if limit == "exactly" else 0
        instance = replace(instance, fewest_routes=fewest, most_routes=vehicles)
    return instance


def partitions(customers):
    if not customers:
        yield []
    for size in range(len(customers)):
        for others in combinations(customers[1:], size):
            for rest in partitions([c for c in customers[1:] if c not in others]):
                yield [(customers[0], *others), *rest]


def optimum(instance):
    def shortest(group):
        return min(permutations(group), key=lambda route: route_length(instance, route))

    groupings = partitions(list(range(1, instance.customers + 1)))
    verdicts = (check(instance, [shortest(group) for group in groups]) for groups in groupings)
    return min((verdict.cost for verdict in verdicts if not verdict.faults), default=None)


@pytest.mark.parametrize("limit", LIMITS)
@pytest.mark.parametrize("metric", METRICS)
@settings(max_examples=6)
@given(seed=st.integers(0, 2**32))
def test_engines_find_the_optimum_or_say_that_they_found_nothing(metric, limit, seed):
    instance = tiny_instance(seed, metric, limit)
    problem, best = FixedPoint(instance, Backend()), optimum(instance)
    for name, chosen in ENGINES.items():
        trial = Trial(chosen, Stop(generations=30), seed)
        if best is None:
            with pytest.raises(NoSolutionError):
                advance(problem, trial)
        else:
            assert advance(problem, trial).cost == pytest.approx(best, rel=1e-7), name
