import numpy as np
import pandas as pd
import pytest

from rlga_ray.report.comparison import Blocks, compare, paired, to_blocks
from rlga_ray.report.verdict import verdict

STEPS = np.arange(1.0, 9)
ZEROS, SEESAW = 0 * STEPS, STEPS * (-1) ** STEPS


def compared(**gaps):
    return compare(Blocks(pd.DataFrame(gaps), "instance"))


@pytest.mark.parametrize(
    ("gaps", "start", "evidence"),
    [
        # A clean sweep of 8 has p = 2 / 256, and three times that among three pairs.
        ({"A": STEPS, "B": ZEROS}, "B won: over 8 instances", "p = 0.008"),
        ({"A": STEPS, "B": ZEROS, "C": 2 * STEPS}, "B won", "at worst p = 0.023"),
        ({"A": SEESAW, "B": ZEROS, "C": STEPS + 9}, "No method beat all", "B beat C (p = 0.023)"),
        ({"A": SEESAW, "B": ZEROS}, "No method won", "could be chance"),
        ({"A": STEPS, "B": STEPS, "C": STEPS}, "No method won", "all tie on each of 8 instances"),
        (
            {"A": STEPS * (STEPS < 6), "B": ZEROS},
            "No verdict",
            "5 of 8 instances, and a test needs 6",
        ),
        ({"A": STEPS}, "Only A has finished runs", "nothing to compare"),
        ({"A": [], "B": []}, "No verdict", "no run yet"),
    ],
)
def test_the_verdict(gaps, start, evidence):
    sentence = verdict(compared(**gaps))
    assert sentence.startswith(start)
    assert evidence in sentence


def test_the_better_method_comes_first_in_a_pair():
    [pair] = compared(A=[3, 2, 0, 0], B=[0, 0, 0, 1]).pairs
    assert (pair.first, pair.wins_ties_losses) == ("B", (2, 1, 1))
    assert pair.test.rank_biserial == pytest.approx((1 - 5) / 6)


def trials(*rows):
    return pd.DataFrame(rows, columns=["instance", "run", "method", "value"])


def test_only_seeds_that_all_methods_finished_count():
    found = trials(
        ("x", 1, "A", 1), ("x", 2, "A", 90), ("x", 1, "B", 2), ("y", 1, "A", 3), ("y", 1, "B", 4),
        ("z", 1, "A", 5),
    )  # fmt: skip
    blocks = to_blocks(paired(found, ["A", "B", "never ran"]))
    assert blocks.values.to_dict() == {"A": {"x": 1, "y": 3}, "B": {"x": 2, "y": 4}}


def test_many_runs_on_few_instances_give_no_verdict_but_on_one_they_do():
    rows = [(i, run, m, run * (m == "A")) for i in "xy" for run in range(1, 31) for m in "AB"]
    two, one = (to_blocks(paired(trials(*part), ["A", "B"])) for part in (rows, rows[:60]))
    assert verdict(compare(two)).startswith("No verdict: too few instances")
    assert verdict(compare(one)).startswith("B won: over 30 runs")


def test_the_order_of_a_sum_breaks_no_tie():
    costs = {"A": [0.1, 0.2, 0.3], "B": [0.3, 0.2, 0.1]}
    rows = [(i, run, m, costs[m][run]) for i in "xy" for run in range(3) for m in costs]
    [pair] = compare(to_blocks(paired(trials(*rows), ["A", "B"]))).pairs
    assert pair.wins_ties_losses == (0, 2, 0)
