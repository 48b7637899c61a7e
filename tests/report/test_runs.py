import math
from dataclasses import replace

import numpy as np
import pytest

from rlga_ray.control.states import STATE_NAMES
from rlga_ray.report.curves import cost_band, diversity_band, targets, work_to_target
from rlga_ray.report.runs import condense
from rlga_ray.report.stalling import contrasts, diversity_rises, finding
from rlga_ray.search.trace import MAX_PLAIN_ROWS, ROW, extend

FIRST, GAIN, STALL = map(STATE_NAMES.index, ["VHC/VHD", "VLC/VHD", "Stalled/VHD"])


def trace_of(best, diversity=1.0):
    trace, steps = np.zeros(len(best), ROW), np.arange(len(best))
    trace["decision"], trace["generation"], trace["offspring"] = steps, 4 * steps, 40 * steps
    trace["seconds"], trace["best"], trace["diversity"] = 1 + steps, best, diversity
    trace["state"] = np.r_[FIRST, np.where(np.diff(best) < 0, GAIN, STALL)]
    trace["reward"][0] = math.nan
    return trace


def run_of(trace):
    return condense(("A", "id"), "x", 1, {name: trace[name] for name in ROW.names})


def test_diversity_is_credited_to_the_state_before_it():
    run = run_of(trace_of([9, 8, 8, 8, 7, 7], [1, 0.9, 0.5, 0.6, 0.8, 0.3]))
    assert (run.after_gain, run.after_stall) == pytest.approx((0.4, 0.7))
    assert run.state_counts[[FIRST, GAIN, STALL]].tolist() == [1, 2, 3]


def test_a_thinned_trace_keeps_every_improvement_and_gives_the_same_statistics():
    improves = np.random.default_rng(1).random(10 * MAX_PLAIN_ROWS) < 0.02
    full = trace_of(1e6 - improves.cumsum(), np.where(np.roll(improves, 1), 0.2, 0.9))
    thinned = extend(full, [])
    assert len(thinned) <= MAX_PLAIN_ROWS + improves.sum() + 1
    whole, run = run_of(full), run_of(thinned)
    assert set(full["generation"][improves]) <= set(run.records["generation"])
    assert (run.after_gain, run.after_stall) == pytest.approx((0.2, 0.9))
    assert run.state_counts == pytest.approx(whole.state_counts, rel=0.01)


def test_a_run_that_has_ended_keeps_its_cost_but_has_no_diversity():
    short = run_of(trace_of([9, 5], 0.1))
    runs = [short, *(run_of(trace_of([9, 8, 7, 7, end], 0.6)) for end in (6, 1))]
    costs, diversity = cost_band(runs, "generation"), diversity_band(runs, step=1)
    assert [curve[0] for curve in costs] == [4, 5, 8, 8]
    assert [curve[-1] for curve in costs] == [16, 1, 5, 6]
    assert (diversity.low[0], diversity.low[-1]) == (0.1, 0.6)


def test_a_run_that_ended_before_its_first_decision_has_a_cost_only():
    runs = [run_of(trace_of([9]))]
    assert set(cost_band(runs, "generation").middle) == {9}
    assert len(diversity_band(runs, step=1).x) == 0


def test_a_flat_curve_and_a_slow_start_are_drawn_from_the_beginning():
    traces = [trace_of([5] * 9) for _ in range(3)]
    traces[0]["seconds"] += 100
    runs = list(map(run_of, traces))
    assert (cost_band(runs, "generation").x[0], cost_band(runs, "seconds").x[0]) == (4, 1)


def test_a_new_episode_does_not_raise_the_best_cost():
    assert run_of(trace_of([9, 5, 9, 6, 4])).records["best"].tolist() == [9, 5, 4]


def test_time_to_target():
    runs = [run_of(trace_of(best)) for best in ([9, 5, 2], [9, 8, 5], [9, 7, 7])]
    assert targets(runs) == {"x": 5}
    assert work_to_target(runs, {"x": 5}, "offspring").tolist() == [40, 80, math.inf]


@pytest.mark.parametrize(
    ("rises", "instances", "answer"),
    [
        ({"RL": 0.02, "Random": 0}, 8, "Yes"),
        ({"RL": 0.02, "Random": 0.02}, 8, "Not clearly more than a control"),
        ({"RL": 0.02}, 8, "Perhaps"),
        ({"RL": -0.02, "Random": 0}, 8, "No, it falls"),
        ({"RL": 0, "Random": 0}, 8, "The data do not show it"),
        ({"RL": 0.02, "Random": 0}, 6, "No verdict"),
        ({"RL": math.nan, "Random": 0}, 8, "No verdict"),
    ],
)
def test_the_claim_about_stalls(rises, instances, answer):
    blank = replace(run_of(trace_of([2, 1])), after_gain=0.5)
    runs = [
        replace(blank, key=(method, "id"), instance=str(i), after_stall=0.5 + rise * i)
        for method, rise in rises.items()
        for i in range(1, instances + 1)
    ]
    found = contrasts(diversity_rises(runs, list(rises)), "RL")
    assert f"when it stalls? {answer}:" in finding("RL", found, "instance")
