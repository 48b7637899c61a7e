"""The controller that follows a trained policy, and may go on improving it."""

import math
from random import Random

import numpy as np

from rlga_ray.control.actions import Intensity, Rates
from rlga_ray.control.base import Controller
from rlga_ray.control.policy import OUTPUTS
from rlga_ray.control.settings import ControlSettings
from rlga_ray.control.states import Feedback

_EXPLORATION = 0.15  # the most that an output is moved, to see what comes of it
_LEARNING_RATE = 0.1
_MEMORY = 0.9  # of the usual reward, from one decision to the next
_WIDEST_OUTPUT = 1.0  # for intensities, which are 4 to the power of theirs


def features(feedback: Feedback) -> list[float]:
    """In the order of `policy.FEATURES`, each from -1 to 1."""
    stalled_share = feedback.stalled / max(feedback.generations, 1)
    size = math.log2(max(feedback.customers, 1) / 128) / 2
    values = 1, 2 * feedback.budget_used - 1, 2 * stalled_share**0.5 - 1, 4 * feedback.distance - 1
    # Rounded, so that the last bit of a platform's logarithm changes no decision.
    return [round(_clip(value, -1, 1), 4) for value in (*values, size)]


class Learned(Controller):
    """Each output is a weighted sum of the features."""

    def __init__(self, settings: ControlSettings) -> None:
        super().__init__(settings)
        weights = settings.policy_weights or {}
        self.weights = np.array([weights[name] for name in OUTPUTS[: len(weights)]])
        self.multiples = [1.0, 1.0]
        self.usual_reward = 0.0
        self.tried = np.zeros_like(self.weights)  # the last exploration, as a change of weights

    def begin_episode(self) -> Rates:
        self.tried = np.zeros_like(self.weights)
        return super().begin_episode()

    def decide(self, rates: Rates, feedback: Feedback, rng: Random) -> Rates:
        state, nudges = features(feedback), [0.0] * len(self.weights)
        if self.settings.keeps_learning:
            self._reinforce(max(feedback.change, 0) / feedback.work)
            nudges = [_EXPLORATION * (2 * rng.random() - 1) for _ in nudges]
            self.tried = np.outer(nudges, state)
        outputs = {
            name: nudge + math.fsum(w * x for w, x in zip(row, state, strict=True))
            for name, row, nudge in zip(OUTPUTS, self.weights.tolist(), nudges, strict=False)
        }
        self.multiples = [
            round(4 ** _clip(outputs.get(name, 0), -_WIDEST_OUTPUT, _WIDEST_OUTPUT), 3)
            for name in Intensity._fields
        ]
        return Rates(*(round(_clip(outputs[name], 0, 1), 3) for name in Rates._fields))

    def intensity(self) -> Intensity:
        return Intensity(*self.multiples)

    def _reinforce(self, reward: float) -> None:
        """Move towards the last exploration if it gained more than usual for its work."""
        if self.usual_reward > 0:
            advantage = _clip(reward / self.usual_reward - 1, -1, 4)
            self.weights += _LEARNING_RATE * advantage * self.tried
        self.usual_reward = _MEMORY * self.usual_reward + (1 - _MEMORY) * reward


def _clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
