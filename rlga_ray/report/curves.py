"""Several runs as one curve."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rlga_ray.report.inference import Floats
from rlga_ray.report.runs import Run

_COST_POINTS = 120
SIGNAL_POINTS = 40
_FEWEST_POINTS = 8


class Band(NamedTuple):
    x: Floats
    low: Floats
    middle: Floats
    high: Floats


def cost_band(runs: list[Run], clock: str) -> Band:
    """Median and range of the best cost so far. A run that has ended keeps its last cost."""
    clocks = [run.records[clock] for run in runs]
    # The scale is logarithmic, so it starts after zero, and once most runs have a cost;
    # a slower one counts with its first.
    pooled = np.concatenate(clocks)
    start = np.median([times[0] for times in clocks]) or min(pooled[pooled > 0], default=1)
    x = np.geomspace(start, max(start, pooled.max()), _COST_POINTS).clip(min=start)
    costs = [
        run.records["best"][np.searchsorted(times[1:], x, side="right")]
        for run, times in zip(runs, clocks, strict=True)
    ]
    return Band(x, *np.quantile(costs, [0, 0.5, 1], axis=0))


def diversity_band(runs: list[Run], step: float) -> Band:
    """Median and range over the runs still going, in stretches of about `step` generations.

    Methods drawn together share a step, or the shorter one would look noisier.
    """
    end = max(run.records["generation"][-1] for run in runs)
    edges = np.linspace(0, end, max(_FEWEST_POINTS, round(end / step)) + 1)
    means = np.array([_binned(run, "diversity", edges) for run in runs])
    seen = ~np.isnan(means).all(axis=0)
    means, x = means[:, seen], (edges[:-1] + edges[1:])[seen] / 2
    return Band(x, np.nanmin(means, axis=0), np.nanmedian(means, axis=0), np.nanmax(means, axis=0))


def pooled_band(runs: list[Run], signal: str) -> Band:
    """Mean and quartiles over runs of any length, by percent of the run."""
    shares = np.linspace(0, 1, SIGNAL_POINTS + 1)
    means = np.array([_binned(run, signal, shares * run.records["generation"][-1]) for run in runs])
    seen = ~np.isnan(means).all(axis=0)
    low, high = np.nanquantile(means[:, seen], [0.25, 0.75], axis=0).reshape(2, -1)
    x = 50 * (shares[:-1] + shares[1:])[seen]
    return Band(x, low, np.nanmean(means[:, seen], axis=0), high)


def targets(runs: list[Run]) -> dict[str, float]:
    """For each instance, the median final cost of all methods' runs: half or more reach it."""
    finals = defaultdict(list)
    for run in runs:
        finals[run.instance].append(run.records["best"][-1])
    return {instance: float(np.median(costs)) for instance, costs in finals.items()}


def work_to_target(runs: list[Run], target_of: dict[str, float], clock: str) -> Floats:
    """Infinite for a run that never got there."""
    reached = (run.records[clock][run.records["best"] <= target_of[run.instance]] for run in runs)
    return np.array([times[0] if len(times) else math.inf for times in reached], dtype=float)


def _binned(run: Run, signal: str, edges: Floats) -> Floats:
    """The signal's mean between successive edges; NaN after the run's end."""
    generations, values = run.stretches["generation"], run.stretches[signal]
    bins = len(edges) - 1
    if len(values) == 0:
        return np.full(bins, math.nan)
    places = np.searchsorted(edges[1:-1], generations)
    counts = np.bincount(places, minlength=bins)
    between = np.interp((edges[:-1] + edges[1:]) / 2, generations, values)
    means = np.divide(np.bincount(places, values, bins), counts, out=between, where=counts > 0)
    return np.where(edges[:-1] < run.records["generation"][-1], means, math.nan)
