from itertools import combinations

import numpy as np
from scipy.stats import chisquare

from rlga_ray.kernels.draws import draw, pick_below


def test_the_choices_picked_with_one_key_are_uniform_and_pairwise_independent():
    bound = 12
    with np.errstate(over="ignore"):
        keys = [draw(np.uint64(7), counter) for counter in range(6000)]
        picks = np.array([[pick_below(key, choice, bound) for key in keys] for choice in range(6)])
    assert (picks.min(), picks.max()) == (0, bound - 1)
    for first, second in combinations(picks, 2):
        assert chisquare(np.bincount(first * bound + second, minlength=bound**2)).pvalue > 1e-4
