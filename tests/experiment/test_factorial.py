import itertools

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from rlga_ray.experiment.factorial import analyse, term_names

A, B, C = np.array(list(itertools.product([-1, 1], repeat=3)))[:, ::-1].T


def test_known_effects_are_recovered():
    cells = 10 + 2 * A - 3 * B + 0.5 * A * B + 1.25 * A * B * C
    effects = analyse(cells[:, None] + np.array([-4, 0, 4])).effect
    assert dict(zip(term_names(["a", "b", "c"]), effects, strict=True)) == pytest.approx(
        {"mean": 10, "a": 4, "b": -6, "a:b": 1, "c": 0, "a:c": 0, "b:c": 0, "a:b:c": 2.5}
    )


def test_anova_agrees_with_statsmodels():
    responses = np.random.default_rng(1).normal(size=(8, 4)) + A[:, None] + np.arange(4)
    frame = pd.DataFrame({"a": A, "b": B, "c": C}).merge(
        pd.DataFrame({"block": list("wxyz")}), how="cross"
    )
    fit = ols("y ~ a * b * c + block", frame.assign(y=responses.ravel())).fit()
    theirs, ours = anova_lm(fit), analyse(responses)
    terms = theirs.loc[term_names(["a", "b", "c"])[1:]]
    assert ours.sum_of_squares[1:] == pytest.approx(terms["sum_sq"].tolist())
    assert ours.f[1:] == pytest.approx(terms["F"].tolist())
    assert ours.p[1:] == pytest.approx(terms["PR(>F)"].tolist())
    assert ours.residual_df == theirs.loc["Residual", "df"]
    assert ours.standard_error == pytest.approx(2 * fit.bse["a"])


@pytest.mark.parametrize("responses", [np.zeros((4, 3)), np.arange(4.0)[:, None]])
def test_without_error_there_is_no_test(responses):
    assert np.isnan(analyse(responses).p).all()
