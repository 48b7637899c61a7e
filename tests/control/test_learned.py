import json
from random import Random

import pytest

from rlga_ray.control.actions import Intensity, Rates
from rlga_ray.control.policy import blank_policy, format_policy, read_policy
from rlga_ray.control.registry import make_controller
from rlga_ray.control.states import Feedback
from rlga_ray.errors import InputError
from rlga_ray.search.settings import Settings
from tests.support.files import write

BLANK = blank_policy("paper", 0.5, 0.5)


def test_outputs_are_weighted_sums_of_the_features():
    weights = {
        "crossover": [0.5, 0.2, 0, 0, 0],
        "mutation": [0.1, 0, 0.4, 0.3, 0],
        "ruin": [0, 0, 0, 0, 1],
        "effort": [-7, 0, 0, 0, 0],
    }
    agent = make_controller(
        Settings(engine="memetic", controller="learned", policy_weights=weights)
    )
    # The features are 1, 0.5, 0, -0.6 and 0.5.
    seen = Feedback(0, 0, generations=40, stalled=10, budget_used=0.75, distance=0.1, customers=256)
    assert agent.decide(agent.begin_episode(), seen, Random(0)) == Rates(0.6, 0)
    assert agent.intensity() == Intensity(ruin=2, effort=0.25)


@pytest.mark.parametrize("keeps_learning", [True, False])
def test_it_learns_that_an_equal_gain_for_less_work_is_better(keeps_learning):
    chosen = Settings(controller="learned", policy_weights=BLANK, keeps_learning=keeps_learning)
    agent, rng = make_controller(chosen), Random(1)
    rates = agent.begin_episode()
    for _ in range(300):
        rates = agent.decide(rates, Feedback(0, 0, change=0.01, work=0.2 + rates.crossover), rng)
    assert rates.crossover < 0.2 if keeps_learning else rates == Rates(0.5, 0.5)


def test_the_order_in_which_weights_are_written_changes_nothing():
    def first_decision(weights):
        chosen = Settings(controller="learned", policy_weights=weights, keeps_learning=True)
        return make_controller(chosen).decide(Rates(0.5, 0.5), Feedback(0, 0), Random(1))

    assert first_decision(dict(reversed(BLANK.items()))) == first_decision(BLANK) != (0.5, 0.5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "of format 2"),
        ({"engine": "memetic"}, "for the memetic engine, not paper"),
        ({"weights": {"crossover": {"constant": "x"}}}, "weights.crossover.constant"),
        ({"format": "other"}, "not a policy file"),
    ],
)
def test_a_policy_file_is_read_back_and_a_wrong_one_is_named(tmp_path, change, message):
    text = format_policy(BLANK, "paper", {})
    assert read_policy(write(tmp_path, "a.json", "\ufeff" + text), "paper") == BLANK
    with pytest.raises(InputError, match=message):
        read_policy(write(tmp_path, "b.json", json.dumps(json.loads(text) | change)), "paper")
