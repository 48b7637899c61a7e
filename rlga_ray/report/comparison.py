"""Which method is better: paired gaps, and the tests on them."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rlga_ray.experiment.results import Results
from rlga_ray.report.inference import (
    ALPHA,
    Floats,
    Friedman,
    SignedRank,
    fewest_untied,
    friedman,
    holm,
    signed_rank,
)

DECIMALS = 9  # so that the order of a sum cannot break a tie


@dataclass(frozen=True)
class Blocks:
    """Independent observations of all methods under the same conditions."""

    values: pd.DataFrame  # a row for each block, a column for each method
    unit: str  # "instance" or "run"

    def differences(self, first: str, second: str) -> Floats:
        return (self.values[first] - self.values[second]).to_numpy(float).round(DECIMALS)


@dataclass(frozen=True)
class Pair:
    """`first` has the better ranks, or equal ones."""

    first: str
    second: str
    differences: Floats  # first minus second
    test: SignedRank
    adjusted_p: float
    is_testable: bool
    is_significant: bool

    @property
    def wins_ties_losses(self) -> tuple[int, int, int]:
        signs = np.sign(self.differences)
        return int((signs < 0).sum()), int((signs == 0).sum()), int((signs > 0).sum())


@dataclass(frozen=True)
class Comparison:
    blocks: Blocks
    pairs: list[Pair]  # none without two methods and a block
    overall: Friedman | None  # for more than two methods

    @property
    def is_testable(self) -> bool:
        return any(pair.is_testable for pair in self.pairs)


def reference_costs(results: Results) -> "pd.Series[float]":
    """The least cost known or found, so that a free fleet's lower cost is no negative gap."""
    found = results.main.groupby("instance")["cost"].min()
    known = {name: f.best_known.cost for name, f in results.plan.facts.items() if f.best_known}
    return found.clip(upper=pd.Series(known, dtype=float).reindex(found.index))


def paired_gaps(results: Results) -> pd.DataFrame:
    """Percent above the reference cost, in the layout of `paired`."""
    trials = results.main
    reference = trials["instance"].map(reference_costs(results)).astype(float)
    gaps = 100 * (trials["cost"] - reference) / reference.where(reference > 0, 1)
    return paired(trials.assign(value=gaps), list(results.plan.experiment.methods))


def paired(trials: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    """`value` by (instance, run) and method, for the seeds on which every method has one.

    A method without any value is left out, so that the others can still be compared.
    """
    wide = trials.dropna(subset="value").pivot(
        index=["instance", "run"], columns="method", values="value"
    )
    return wide[[method for method in methods if method in wide]].dropna()


def to_blocks(runs: pd.DataFrame) -> Blocks:
    """Runs on one instance are not independent evidence about others, so they are averaged."""
    by_instance = runs.groupby(runs.index.get_level_values(0))
    if by_instance.ngroups == 1:
        return Blocks(runs.round(DECIMALS), "run")
    return Blocks(by_instance.mean().round(DECIMALS), "instance")


def compare(blocks: Blocks) -> Comparison:
    methods = list(blocks.values.columns)
    if len(methods) < 2 or blocks.values.empty:
        return Comparison(blocks, [], None)
    overall = friedman(blocks.values.to_numpy(float)) if len(methods) > 2 else None
    tested = []
    for first, second in itertools.combinations(methods, 2):
        differences = blocks.differences(first, second)
        test = signed_rank(differences)
        if test.rank_biserial > 0:
            first, second, differences = second, first, -differences
            test = test._replace(rank_biserial=-test.rank_biserial)
        tested.append((first, second, differences, test))
    pairs = []
    for found, p in zip(tested, holm([test.p for *_, test in tested]), strict=True):
        is_significant = p <= ALPHA and (overall is None or overall.p <= ALPHA)
        is_testable = p <= ALPHA or found[3].untied >= fewest_untied(len(tested))
        pairs.append(Pair(*found, p, is_testable, is_significant))
    return Comparison(blocks, pairs, overall)
