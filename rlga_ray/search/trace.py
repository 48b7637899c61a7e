"""The record of a trial's decisions, kept to a bounded length."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_PLAIN_ROWS = 8192
NO_ACTION = -1


class Decision(NamedTuple):
    """What some rates led to. An episode's first row shows its new population, with no reward."""

    decision: int
    episode: int
    generation: int
    offspring: int
    seconds: float
    best: float
    mean: float
    diversity: float
    state: int
    action: int
    crossover_rate: float
    mutation_rate: float
    reward: float


ROW = np.dtype(list(Decision.__annotations__.items()))


def extend(trace: NDArray[Any], decisions: list[Decision]) -> NDArray[Any]:
    """Every row while they are few; later, every 2^k-th, the last, and all where `best` moved."""
    trace = np.concatenate((trace, np.array(decisions, dtype=ROW)))
    if len(trace) == 0:
        return trace
    stride = 1 << (int(trace["decision"][-1]) // MAX_PLAIN_ROWS).bit_length()
    keep = trace["decision"] % stride == 0
    keep[1:] |= (np.diff(trace["best"]) != 0) | (np.diff(trace["episode"]) != 0)
    keep[-1] = True
    kept: NDArray[Any] = trace[keep]
    return kept
