from dataclasses import replace

import numpy as np
import pytest

from rlga_ray.experiment.checkpoints import decode, encode
from rlga_ray.problem.checker import check
from rlga_ray.problem.library import load_instances
from rlga_ray.search import trace
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.runner import advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Outcome, Trial

[INSTANCE] = load_instances(["gen-n41-k5-s4"])

SMALL = {
    "paper": {"population_factor": 2},
    "memetic": {"population_size": 4, "education_steps": 50},
}


def run(stop, instance=INSTANCE, seed=1, target=None, pause=False, **settings):
    trial = Trial(
        Settings(**SMALL[settings.get("engine", "paper")] | settings), Stop(**stop), seed, target
    )
    problem = FixedPoint(instance, Backend())
    state = advance(problem, trial, seconds=0 if pause else 1e9)
    while not isinstance(state, Outcome):
        state = advance(problem, trial, decode(encode(state)), seconds=0)
    return state


@pytest.mark.parametrize("controller", ["fixed", "random", "q-learning", "sarsa"])
@pytest.mark.parametrize("engine", SMALL)
def test_pausing_after_every_generation_changes_nothing(engine, controller):
    options = {
        "stop": {"generations": 22},
        "controller": controller,
        "episodes": 2,
        "engine": engine,
    }
    assert run(**options, pause=True).timeless() == run(**options).timeless()


def test_seeded_results_are_pinned():
    """If this has to change, so does ALGORITHM_VERSIONS."""
    costs = [run({"generations": 30}, seed=seed, controller="q-learning").cost for seed in (1, 2)]
    assert costs == [9856, 9359]


def test_each_limit_ends_a_trial():
    by_generations = run({"generations": 10, "stall": 500})
    assert (by_generations.stopped_by, by_generations.progress.offspring) == ("generations", 1600)
    assert by_generations.trace["generation"].tolist() == [0, 4, 8, 10]
    stalled = run({"stall": 7}).progress
    assert stalled.offspring - stalled.offspring_to_best == 7 * 160
    assert run({"offspring": 500}).progress.generations == 4
    assert run({"seconds": 0.01}).stopped_by == "seconds"
    reached = run({"generations": 999}, target=by_generations.cost)
    assert (reached.stopped_by, reached.cost) == ("at_best_known", by_generations.cost)


def test_the_best_of_all_episodes_is_returned():
    outcome = run({"generations": 3}, episodes=5)
    ends = outcome.trace[outcome.trace["generation"] == 3 * (outcome.trace["episode"] + 1)]
    assert len(ends) == 5
    assert outcome.cost == ends["best"].min() < ends["best"][-1]


def test_episodes_end_once_q_has_settled():
    outcome = run({"generations": 4}, controller="q-learning", episodes=9, q_tolerance=1e9)
    assert (outcome.stopped_by, outcome.progress.generations) == ("q_tolerance", 4)


def test_diversity_counts_children_or_survivors():
    rates = {"crossover_rate": 0, "mutation_rate": 0.3}
    assert run({"generations": 40}, **rates).trace["diversity"][1:].max() < 0.8
    assert run({"generations": 40}, diversity="survivors").trace["diversity"].min() > 0.9


@pytest.mark.parametrize(("zoom", "distances"), [(1e-7, "exact"), (1, "exact"), (1e9, "rounded")])
def test_tiny_and_huge_distances_are_searched_properly(zoom, distances):
    zoomed = replace(INSTANCE, points=INSTANCE.points * zoom, distances=distances)
    outcome = run({"generations": 200}, zoomed)
    assert outcome.cost == check(zoomed, outcome.routes).cost < 11000 * zoom


def test_halves_round_up():
    points = np.array([[0, 0], [0.5, 0], [2.5, 0]])
    line = replace(INSTANCE, points=points, demands=np.array([0, 1, 1]))
    problem = FixedPoint(line, Backend())
    assert (problem.legs(0, [0, 1, 2]) / problem.scale).tolist() == [0, 1, 3]
    assert check(line, [[1], [2]]).cost == 8


def test_a_long_trace_stays_bounded_and_keeps_every_improvement():
    rows, kept = 60_000, np.empty(0, trace.ROW)
    blank = trace.Decision(*[0] * len(trace.Decision._fields))
    for start in range(0, rows, 7500):
        batch = range(start, start + 7500)
        kept = trace.extend(kept, [blank._replace(decision=d, best=-(d // 997)) for d in batch])
    assert len(kept) < trace.MAX_PLAIN_ROWS + 100
    assert {*range(0, rows, 997), rows - 1} <= set(kept["decision"].tolist())
