"""Batching and long stretches, which only a GPU uses, at the speed of the CPU's kernels."""

import math
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial
from tests.cuda.cases import MEMETIC, assert_batch_equals_cpu

INSTANCE, _ = generate(30, seed=1, route_size=6)
STOPS = st.builds(
    Stop,
    generations=st.integers(1, 30),
    stall=st.none() | st.integers(1, 9),
    offspring=st.none() | st.integers(1, 900),
)
CONTROLS = st.fixed_dictionaries(
    {
        "controller": st.sampled_from(["fixed", "random", "sarsa", "learned"]),
        "decision_interval": st.integers(1, 9),
        "episodes": st.integers(1, 3),
    }
)


class Stretching(Backend):
    longest_stretch = 6


@pytest.mark.parametrize("shape", [{"population_factor": 1}, MEMETIC], ids=["paper", "memetic"])
@settings(max_examples=25)
@given(kinds=st.lists(st.tuples(CONTROLS, STOPS), min_size=1, max_size=4))
def test_a_trial_ends_the_same_in_any_batch(shape, kinds):
    trials = [Trial(Settings(**shape, **own), stop, seed) for seed, (own, stop) in enumerate(kinds)]
    assert_batch_equals_cpu(Stretching(), INSTANCE, trials)


def test_a_stretch_does_not_run_past_the_target():
    trial = Trial(Settings(population_factor=2), Stop(generations=7), seed=1)
    target = advance(FixedPoint(INSTANCE, Backend()), trial).cost
    aimed = replace(trial, stop=Stop(generations=99), target=target)
    assert_batch_equals_cpu(Stretching(), INSTANCE, [aimed], pauses=[math.inf])
