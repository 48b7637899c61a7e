"""What the report keeps of each run's trace: a bounded amount, however long the run."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlga_ray.control.states import CHANGES, DIVERSITIES, STATE_NAMES
from rlga_ray.experiment.identity import Key
from rlga_ray.experiment.records import keys_of
from rlga_ray.experiment.results import Results
from rlga_ray.report.inference import Floats

MOST_RUNS = 30  # of each instance and method
CLOCKS = ("generation", "offspring", "seconds")
SIGNALS = ("diversity", "crossover_rate", "mutation_rate", "reward")
_STRETCHES = 128
_STALLED = CHANGES.index("Stalled")

Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Run:
    key: Key
    instance: str
    number: int
    records: Columns  # `best` and CLOCKS in the first two rows, at each new best, at the end
    stretches: Columns  # means of `generation` and SIGNALS over successive decisions
    state_counts: Floats  # visits to each state, the first one included
    after_stall: float  # mean diversity of the decisions that follow a stall
    after_gain: float  # and of those that follow an improvement
    has_varying_rates: bool

    @property
    def method(self) -> str:
        return self.key[0]


def read_runs(results: Results) -> list[Run]:
    """The first MOST_RUNS finished runs of each instance and method, in the plan's order."""
    chosen = results.main.groupby(["instance", "method"]).head(MOST_RUNS)
    columns = (chosen[name].tolist() for name in ("method", "trial_id", "instance", "run"))
    labels = {(m, t): (instance, run) for m, t, instance, run in zip(*columns, strict=True)}
    runs = {
        key: condense(key, *labels[key], trace)
        for key, trace in read_nested(results, labels, "trace")
    }
    return [runs[key] for key in labels if key in runs]


def read_nested(
    results: Results, keys: Iterable[Key], column: str
) -> Iterator[tuple[Key, Columns]]:
    """Each trial's `trace` or `q_table`, unless it is empty."""
    for part in results.stored_rows(keys, [column]):
        nested = part[column].combine_chunks()
        entries, ends = nested.values, nested.offsets.to_numpy()
        fields = {f.name: entries.field(f.name).to_numpy(False) for f in entries.type}
        for key, start, end in zip(keys_of(part), ends[:-1], ends[1:], strict=True):
            if start < end:
                yield key, {name: values[start:end] for name, values in fields.items()}


def condense(key: Key, instance: str, number: int, trace: Columns) -> Run:
    best = np.minimum.accumulate(trace["best"])  # a new episode starts high again
    is_record = np.r_[True, np.diff(best) < 0]
    is_record[:2] = is_record[-1] = True
    records = {"best": best[is_record]} | {clock: trace[clock][is_record] for clock in CLOCKS}

    # A long trace has every improvement but only every `stride`-th of the other decisions,
    # so only the rows on that grid are a fair sample.
    steps = np.diff(trace["decision"], prepend=-1)
    stride = steps.max()
    is_decision = ~np.isnan(trace["reward"])
    is_sample = is_decision & (trace["decision"] % stride == 0)
    change = trace["state"] // len(DIVERSITIES)
    weights = np.where(change == _STALLED, stride * is_sample, 1)

    # A decision that the trace lacks left the best cost as it was.
    follows_stall = (steps > 1) | np.roll(change == _STALLED, 1)
    follows_gain = (steps == 1) & np.roll(is_decision & (change < _STALLED), 1)
    return Run(
        key,
        instance,
        number,
        records,
        {name: _stretch_means(trace[name][is_sample]) for name in ("generation", *SIGNALS)},
        np.bincount(trace["state"], weights, len(STATE_NAMES)).astype(float),
        _mean(trace["diversity"][is_sample & follows_stall]),
        _mean(trace["diversity"][is_sample & follows_gain]),
        bool(np.ptp(trace["crossover_rate"]) or np.ptp(trace["mutation_rate"])),
    )


def _stretch_means(values: NDArray[Any]) -> Floats:
    stretch = np.arange(len(values)) * min(_STRETCHES, len(values)) // max(1, len(values))
    return np.asarray(np.bincount(stretch, values) / np.bincount(stretch))


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else math.nan
