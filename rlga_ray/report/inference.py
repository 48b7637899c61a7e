"""Rank tests and intervals. They allow for ties, of which solved instances give many."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtr

ALPHA = 0.05
_MOST_EXACT = 200  # differences; beyond, the normal approximation is as good
_FEWEST_TO_RESAMPLE = 5

Floats = NDArray[np.float64]


class SignedRank(NamedTuple):
    untied: int  # differences other than zero
    p: float  # two-sided
    rank_biserial: float  # from -1, all differences negative, to 1


class Friedman(NamedTuple):
    statistic: float
    p: float
    kendall_w: float  # from 0 to 1, when all blocks rank the methods alike
    mean_ranks: Floats


def ranks(values: Floats) -> Floats:
    """From 1 up, along the last axis; equal values share the mean of their ranks."""
    if values.ndim == 1:
        _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
        return np.asarray((counts.cumsum() - (counts - 1) / 2)[places])
    own, others = values[..., :, None], values[..., None, :]
    return np.asarray((others < own).sum(axis=-1) + ((others == own).sum(axis=-1) + 1) / 2)


def signed_rank(differences: Floats) -> SignedRank:
    """Wilcoxon's test. Zeros are dropped, and the distribution is that of the ranks observed."""
    untied = differences[differences != 0]
    if len(untied) == 0:
        return SignedRank(0, 1.0, 0.0)
    sizes = ranks(np.abs(untied))
    above, total = sizes[untied > 0].sum(), sizes.sum()
    smaller = min(above, total - above)
    if len(untied) <= _MOST_EXACT:
        tail = _chance_of_at_most(sizes, smaller)
    else:
        tail = ndtr((smaller - total / 2) / math.sqrt((sizes**2).sum() / 4))
    return SignedRank(len(untied), min(1.0, 2 * float(tail)), float(2 * above / total - 1))


def fewest_untied(tests: int) -> int:
    """With fewer differences, not even all of one sign are significant among `tests` tests."""
    return math.ceil(math.log2(2 * tests / ALPHA))


def friedman(values: Floats) -> Friedman:
    """`values` has a row for each block and a column for each method."""
    blocks, methods = values.shape
    centred = ranks(values) - (methods + 1) / 2
    spread = (centred**2).sum()  # smaller with ties, which corrects for them
    statistic = float((methods - 1) * (centred.sum(axis=0) ** 2).sum() / spread) if spread else 0.0
    p, agreement = float(chdtrc(methods - 1, statistic)), statistic / (blocks * (methods - 1))
    return Friedman(statistic, p, agreement, centred.mean(axis=0) + (methods + 1) / 2)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.minimum(1, np.maximum.accumulate(scaled))
    return [float(p) for p in adjusted[np.argsort(order)]]


def bootstrap_interval(values: Floats) -> tuple[float, float] | None:
    """The 95% percentile interval of the mean; None for too few values."""
    count = len(values)
    if count < _FEWEST_TO_RESAMPLE:
        return None
    rng = np.random.default_rng(0)  # the same results give the same report
    batches = 10 if count <= 2000 else 1
    rows = max(1, min(1000, 2_000_000 // count))
    draws = (rng.integers(count, size=(rows, count)) for _ in range(batches * -(-1000 // rows)))
    means = np.concatenate([values[draw].mean(axis=1) for draw in draws])
    low, high = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)


def _chance_of_at_most(sizes: Floats, limit: float) -> float:
    """That the ranks which fair coins pick sum to `limit` or less. Counted in halves."""
    chances = np.zeros(round(2 * limit) + 1)
    chances[0] = 1
    for size in np.rint(2 * sizes).astype(int):
        chances[size:] += chances[:-size].copy()
        chances /= 2
    return float(chances.sum())
