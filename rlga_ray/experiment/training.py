"""A search for policies by evolution strategies. Each of its rounds is an ordinary experiment.

A round runs variants of the policy in mirrored pairs, on the same instances and seeds. All have
the same budget, so the lower cost is the greater improvement for the work.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from rlga_ray.control.policy import STEERED, Weights, blank_policy
from rlga_ray.errors import InputError
from rlga_ray.experiment.identity import Key, Score
from rlga_ray.experiment.plan import Plan
from rlga_ray.experiment.spec import Experiment, TrainingSpec

_SIGNS = {"+": 1, "-": -1}


class Training:
    def __init__(self, experiment: Experiment) -> None:
        [self._method, *others] = experiment.methods.values()
        if others or self._method.controller != "learned":
            raise InputError('training needs exactly one method, with controller = "learned"')
        self._experiment, self.engine = experiment, self._method.engine
        self.spec = experiment.training or TrainingSpec()
        rates = self._method.crossover_rate, self._method.mutation_rate
        self._weights = np.array(list(blank_policy(self.engine, *rates).values()))

    @property
    def weights(self) -> Weights:
        return self._named(self._weights)

    def experiment(self, number: int) -> Experiment:
        """Of the round with this number, which follows the last one learned from."""
        methods = {
            f"{pair}{mark}": self._method.model_copy(
                update={"policy_weights": self._named(self._weights + sign * change)}
            )
            for pair, change in enumerate(self._changes(number), start=1)
            for mark, sign in _SIGNS.items()
        }
        seed = self._experiment.seed + number
        return self._experiment.model_copy(update={"methods": methods, "seed": seed})

    def learn(self, number: int, plan: Plan, scores: Mapping[Key, Score]) -> None:
        """Step along each pair's change, as far as its better half was ahead of the other."""
        experiment = plan.experiment
        costs = np.array(
            [[scores[t.key].cost for t in plan.main_trials(name)] for name in experiment.methods]
        )
        # In standard deviations of the same instance and run, so that all count alike.
        standing = ((costs - costs.mean(axis=0)) / np.maximum(costs.std(axis=0), 1e-12)).mean(
            axis=1
        )
        leads = (standing[1::2] - standing[::2]) / 2
        step = (leads[:, None, None] * self._changes(number)).mean(axis=0)
        self._weights = (self._weights + self.spec.step * step).round(3)

    def _changes(self, number: int) -> NDArray[np.float64]:
        # Raw bits, since NumPy does not promise that its distributions stay the same.
        shape = self.spec.pairs, *self._weights.shape
        bits = np.random.PCG64([self._experiment.seed, number]).random_raw(shape)
        return np.where(bits & 1, self.spec.spread, -self.spec.spread)

    def _named(self, weights: NDArray[np.float64]) -> Weights:
        return dict(zip(STEERED[self.engine], weights.round(3).tolist(), strict=True))
