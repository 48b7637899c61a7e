from random import Random

import numpy as np
import pytest

from rlga_ray.control import memory
from rlga_ray.control.actions import Rates
from rlga_ray.control.registry import make_controller
from rlga_ray.control.settings import ControlSettings
from rlga_ray.control.states import Feedback

FIRST, FIRST_ACTION = Rates(0.6, 0.3), 25


def begun(**settings):
    controller = make_controller(ControlSettings(**settings))
    assert controller.begin_episode() == FIRST
    return controller


class Draws:
    def __init__(self, *values):
        self.random = iter(values).__next__


def test_q_learning_follows_equation_1():
    agent = begun(controller="q-learning")
    agent.q[7, 40] = 50
    agent.decide(FIRST, Feedback(7, 75), Random(0))
    assert agent.q[0, FIRST_ACTION] == pytest.approx(0.7 * (75 + 0.1 * 50))  # 56
    agent.decide(Rates(0.1, 0.5), Feedback(0, -10), Random(0))
    assert agent.q[7, 40] == pytest.approx(0.3 * 50 + 0.7 * (-10 + 0.1 * 56))  # 11.92
    assert np.count_nonzero(agent.q) == 2


@pytest.mark.parametrize(("name", "next_value"), [("q-learning", 50), ("sarsa", -20)])
def test_only_sarsa_learns_from_the_action_it_explores(name, next_value):
    agent = begun(controller=name)
    agent.q[7, 40], agent.q[7, 99] = 50, -20
    assert agent.decide(FIRST, Feedback(7, 75), Draws(0.29, 0.995)) == Rates(1.0, 1.0)
    assert agent.q[0, FIRST_ACTION] == pytest.approx(0.7 * (75 + 0.1 * next_value))


def test_the_greedy_choice_breaks_ties_at_random():
    for tie_break, rates in [(0.1, Rates(0.1, 0.5)), (0.9, Rates(0.3, 0.7))]:
        agent = begun(controller="q-learning")
        agent.q[7, [40, 62]] = 5
        assert agent.decide(FIRST, Feedback(7, 0), Draws(0.3, tie_break)) == rates


def test_alpha_decays():
    agent = begun(controller="q-learning", alpha_decay=1, gamma=0)
    agent.decide(FIRST, Feedback(1, 100), Random(0))
    agent.decide(FIRST, Feedback(2, 100), Random(0))
    assert agent.q[:2, FIRST_ACTION] == pytest.approx([70, 35])


def test_convergence_is_judged_over_one_episode():
    agent = begun(controller="q-learning")
    agent.decide(FIRST, Feedback(1, 100), Random(0))
    assert not agent.has_converged()
    agent.begin_episode()
    assert agent.has_converged()
    assert agent.q[0, FIRST_ACTION] == pytest.approx(70)


def test_fixed_holds_and_random_covers_the_grid():
    assert begun().decide(FIRST, Feedback(3, -30), Random(0)) == FIRST
    control, rng = begun(controller="random"), Random(0)
    assert len({control.decide(FIRST, Feedback(0, 0), rng) for _ in range(2000)}) == 100


def test_attributes_survive_a_move():
    before, after = begun(), begun()
    values = {"count": 3, "best": float("inf"), "seen": {(1, 2): [0.5]}, "last": None}
    vars(before).update(values, table=np.arange(3))
    memory.restore(after, memory.snapshot(before))
    assert {name: getattr(after, name) for name in values} == values
    assert after.table.tolist() == [0, 1, 2]
    before.generator = Random(0)
    with pytest.raises(TypeError, match="'generator' cannot be saved"):
        memory.snapshot(before)
