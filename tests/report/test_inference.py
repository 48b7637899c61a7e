"""Expected values come from sums by hand, from enumeration, or from SciPy and statsmodels."""

import itertools

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from rlga_ray.report.inference import (
    bootstrap_interval,
    fewest_untied,
    friedman,
    holm,
    signed_rank,
)


def test_signed_rank_by_hand():
    # Without the zero, the sizes 1 2 2 4 5 have ranks 1 2.5 2.5 4 5, and the positive one has 2.5.
    # Of the 32 subsets, {}, {1} and twice {2.5} sum to no more.
    test = signed_rank(np.array([-1.0, 2, -2, 0, -4, -5]))
    assert test == pytest.approx((5, 2 * 4 / 32, (2.5 - 12.5) / 15))


@pytest.mark.parametrize("seed", range(12))
def test_signed_rank_with_ties_equals_enumeration(seed):
    differences = np.random.default_rng(seed).integers(-3, 5, 11).astype(float)
    untied = differences[differences != 0]
    ranks = stats.rankdata(abs(untied))
    observed = abs(ranks @ np.sign(untied))
    signs = np.array(list(itertools.product([-1, 1], repeat=len(untied))))
    assert signed_rank(differences).p == pytest.approx(np.mean(abs(signs @ ranks) >= observed))


def test_signed_rank_of_many_equals_scipy():
    rng = np.random.default_rng(1)
    distinct, tied = rng.normal(0.3, 1, 40), rng.normal(0.2, 3, 900).round()
    assert signed_rank(distinct).p == pytest.approx(stats.wilcoxon(distinct, method="exact").pvalue)
    assert signed_rank(tied).p == pytest.approx(stats.wilcoxon(tied, method="asymptotic").pvalue)


def test_friedman_by_hand():
    # Rank sums 5, 8 and 11: 12 / (4 * 3 * 4) * (25 + 64 + 121) - 3 * 4 * 4 = 4.5.
    test = friedman(np.array([[1.0, 2, 3], [10, 20, 30], [5, 9, 7], [2, 1, 3]]))
    assert test[:3] == pytest.approx((4.5, np.exp(-4.5 / 2), 4.5 / 8))
    assert test.mean_ranks.tolist() == [1.25, 2, 2.75]


def test_friedman_with_ties_equals_scipy():
    values = np.random.default_rng(2).integers(3, size=(15, 4)).astype(float)
    assert friedman(values)[:2] == pytest.approx(tuple(stats.friedmanchisquare(*values.T)))


def test_all_tied_data_are_no_evidence():
    assert signed_rank(np.zeros(12)) == (0, 1, 0)
    test = friedman(np.full((12, 3), 7.0))
    assert (*test[:3], test.mean_ranks.tolist()) == (0, 1, 0, [2, 2, 2])
    assert holm([1.0, 1.0, 1.0]) == [1, 1, 1]
    assert bootstrap_interval(np.zeros(12)) == (0, 0)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    p_values = (np.random.default_rng(3).random(9) ** 2).tolist()
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("tests", [1, 3, 10])
def test_fewest_untied_is_where_a_clean_sweep_becomes_significant(tests):
    needed = fewest_untied(tests)
    short, enough = (stats.wilcoxon(range(1, n + 1)).pvalue for n in (needed - 1, needed))
    assert tests * enough <= 0.05 < tests * short


@pytest.mark.parametrize("count", [20, 3000])
def test_the_bootstrap_of_coin_flips_gives_binomial_quantiles(count):
    flips = (np.arange(count) < 0.3 * count).astype(float)
    expected = stats.binom.ppf([0.025, 0.975], count, 0.3) / count
    assert bootstrap_interval(flips) == pytest.approx(expected, abs=0.003)
    assert bootstrap_interval(flips[:4]) is None
