from dataclasses import replace

import numpy as np
import pytest

from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.culling import end_round, round_at
from rlga_ray.search.memetic.engine import MemeticEngine
from rlga_ray.search.memetic.workshop import Extent, Workshop
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial
from tests.cuda.cases import assert_batch_equals_cpu

INSTANCE, _ = generate(40, seed=1, route_size=10)
TRIAL = Trial(Settings(engine="memetic"), Stop(seconds=2), seed=1)


def members(instance, trial):
    return MemeticEngine(FixedPoint(instance, Backend()), [trial]).children


def test_a_crowd_is_five_times_the_usual_population():
    assert (TRIAL.settings.members(40, TRIAL.stop), members(INSTANCE, TRIAL)) == (11, 55)


@pytest.mark.parametrize(
    "changes",
    [
        {"settings": Settings(engine="memetic", population_size=11)},
        {"settings": Settings(engine="memetic", founding_share=0.65)},
        {"stop": Stop(seconds=1)},
        {"stop": Stop(generations=120)},
        {"stop": Stop(stall=100)},
        {"start": [list(range(1, 41))]},
    ],
)
def test_other_trials_keep_their_population_and_share_no_batch_with_a_crowd(changes):
    other = replace(TRIAL, **changes)
    assert members(INSTANCE, other) == other.settings.members(40, other.stop)
    assert other.shape("", 40) != TRIAL.shape("", 40)


def test_short_routes_and_length_limits_get_no_crowd():
    short, _ = generate(40, seed=1, route_size=4)
    assert members(short, TRIAL) == members(replace(INSTANCE, max_length=1e6), TRIAL) == 11


@pytest.mark.parametrize(
    ("progress", "survivors"),
    [(0.2, [8, 9, 10, 11, 12, 13, 14, 15]), (0.5, [8, 10, 10, 11, 12, 13, 13, 15])],
)
def test_the_best_quarter_replaces_the_worst_within_one_trial(progress, survivors):
    backend = Backend()
    pool = Workshop(FixedPoint(INSTANCE, backend), TRIAL.settings, 2, 8, Extent(40, 4)).pool
    pool.current[:] = pool.best[:] = pool.surcharges[:] = np.arange(16)[:, None]
    pool.records[8:] = [5, 9, 1, 4, 3, 2, 8, 6]
    end_round(backend, pool, slice(8, 16), round_at(progress))
    assert pool.current[:, 0].tolist() == pool.surcharges[:, 0].tolist() == [*range(8), *survivors]
    assert pool.best[:, 0].tolist() == list(range(16))
    assert not pool.records.any()


def test_a_culled_trial_ends_the_same_when_batched_and_paused(monkeypatch):
    # A budget so short that founders still differ when it ends.
    monkeypatch.setattr("rlga_ray.search.memetic.settings._LEAST_CULLING_EFFORT", 0)
    settings = Settings(engine="memetic", education_steps=20)
    trials = [Trial(settings, Stop(offspring=900 + 300 * seed), seed) for seed in range(2)]
    assert members(INSTANCE, trials[0]) == 5
    assert_batch_equals_cpu(Backend(), INSTANCE, trials)
