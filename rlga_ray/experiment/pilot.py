"""A two-level full factorial pilot: its trials, responses and winner."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlga_ray.experiment.identity import Key, PlannedTrial, Score

PILOT_METHOD = "pilot"


@dataclass(frozen=True)
class Pilot:
    """The pilot of one `doe` method. Methods with the same settings share their pilot trials."""

    method: str
    cells: list[dict[str, Any]]
    trials: list[list[PlannedTrial]]  # for each cell, the same instances and seeds in one order

    def is_finished(self, scores: Mapping[Key, Score]) -> bool:
        return all(planned.key in scores for cell in self.trials for planned in cell)

    def responses(
        self, scores: Mapping[Key, Score]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Percent above the pilot's best on the same instance, and offspring needed to get there.

        Both have a row for each cell and a column for each instance and replicate.
        """
        table = np.array([[scores[planned.key] for planned in cell] for cell in self.trials])
        costs, work = table[..., 0], table[..., 1]
        names = np.array([planned.instance.name for planned in self.trials[0]])
        best = np.array([costs[:, names == name].min() for name in names])
        return 100 * (costs - best) / np.where(best > 0, best, 1), work

    def winner(self, scores: Mapping[Key, Score]) -> int:
        """The cell with the least mean gap; among equals, the one that needed least work."""
        gaps, work = self.responses(scores)
        # Rounded, so that the order of summation cannot break a tie.
        return int(np.lexsort((work.mean(axis=1), gaps.mean(axis=1).round(9)))[0])
