"""Q-learning as in the paper's equation 1, and SARSA."""

from random import Random

import numpy as np

from rlga_ray.control.actions import Rates, action_count, action_of, rates_of
from rlga_ray.control.base import Controller, pick
from rlga_ray.control.settings import ControlSettings
from rlga_ray.control.states import STATE_NAMES, Feedback, first_state


class _Tabular(Controller):
    def __init__(self, settings: ControlSettings) -> None:
        super().__init__(settings)
        shape = (len(STATE_NAMES), action_count(settings))
        self.q = np.full(shape, settings.initial_q)
        self.visits = np.zeros(shape, dtype=np.int64)

    def begin_episode(self) -> Rates:
        self.state = first_state(self.settings)
        self.q_before = self.q.copy()
        return super().begin_episode()

    def has_converged(self) -> bool:
        change = np.abs(self.q - self.q_before).max()
        return bool(change < self.settings.q_tolerance)

    def _choose(self, state: int, rng: Random) -> int:
        values = self.q[state]
        if rng.random() < self.settings.epsilon:
            return pick(rng, len(values))
        greedy = np.flatnonzero(values == values.max())
        return int(greedy[pick(rng, len(greedy))])

    def _learn(self, rates: Rates, feedback: Feedback, next_value: float) -> None:
        taken = (self.state, action_of(self.settings, rates))
        alpha = self.settings.alpha / (1 + self.settings.alpha_decay * self.visits.sum())
        target = feedback.reward + self.settings.gamma * next_value
        self.q[taken] = (1 - alpha) * self.q[taken] + alpha * target
        self.visits[taken] += 1
        self.state = feedback.state


class QLearning(_Tabular):
    def decide(self, rates: Rates, feedback: Feedback, rng: Random) -> Rates:
        self._learn(rates, feedback, self.q[feedback.state].max())
        return rates_of(self.settings, self._choose(feedback.state, rng))


class Sarsa(_Tabular):
    def decide(self, rates: Rates, feedback: Feedback, rng: Random) -> Rates:
        action = self._choose(feedback.state, rng)
        self._learn(rates, feedback, self.q[feedback.state, action])
        return rates_of(self.settings, action)
