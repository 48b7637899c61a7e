"""Effects and analysis of variance of a 2^k design."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc


@dataclass(frozen=True)
class Analysis:
    """One entry for each term, in Yates's order. Entry 0 is the grand mean and has no test."""

    effect: NDArray[np.float64]  # mean response at the term's high level minus that at its low
    sum_of_squares: NDArray[np.float64]  # each term has one degree of freedom
    f: NDArray[np.float64]
    p: NDArray[np.float64]
    standard_error: float  # of every effect
    residual_sum_of_squares: float
    residual_df: int


def term_names(factors: list[str]) -> list[str]:
    return [
        ":".join(name for bit, name in enumerate(factors) if term >> bit & 1) or "mean"
        for term in range(2 ** len(factors))
    ]


def analyse(responses: NDArray[np.float64]) -> Analysis:
    """`responses` has a row for each cell, in Yates's order, and a column for each block.

    A block is one instance and seed, shared by all cells; its effect is taken out of the error.
    Where there is no error to test against, F and p are NaN.
    """
    cells, blocks = responses.shape
    contrasts = responses.mean(axis=1)
    for _ in range(cells.bit_length() - 1):  # Yates's algorithm
        low, high = contrasts[0::2], contrasts[1::2]
        contrasts = np.concatenate((high + low, high - low))
    effect = np.r_[contrasts[0] / cells, contrasts[1:] / (cells / 2)]
    squares = np.r_[np.nan, effect[1:] ** 2 * responses.size / 4]

    centred = responses - responses.mean(axis=0)
    residual = float(((centred - centred.mean(axis=1, keepdims=True)) ** 2).sum())
    df = (cells - 1) * (blocks - 1)
    variance = residual / df if df else math.nan
    f = squares / (variance if residual > 1e-20 * (responses**2).sum() else math.nan)
    error = math.sqrt(4 * variance / responses.size)
    return Analysis(effect, squares, f, fdtrc(1, df, f), error, residual, df)
