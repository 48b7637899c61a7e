"""What each method with changing rates did, and whether it reacts to stalls."""

import math

import numpy as np

from rlga_ray.control.states import STATE_NAMES
from rlga_ray.report.curves import pooled_band
from rlga_ray.report.document import Block, Chart, Fold, Grid, Text
from rlga_ray.report.evidence import Evidence
from rlga_ray.report.figures.agent import SIGNAL_TITLES, draw_decisions, draw_q_table, draw_states
from rlga_ray.report.runs import Run, read_nested
from rlga_ray.report.stalling import contrasts, diversity_rises, finding
from rlga_ray.report.wording import counted, interval_of_mean, p_value, signed

_MOST_DOTS, _MOST_Q_STATES = 600, 12


def section(evidence: Evidence) -> list[Block]:
    traced = {m: runs for m in evidence.methods if (runs := evidence.runs_by_method.get(m))}
    varying = [m for m, runs in traced.items() if any(run.has_varying_rates for run in runs)]
    agents = [m for m in varying if evidence.experiment.methods[m].controller != "random"]
    controls = [method for method in traced if method not in agents]
    blocks: list[Block] = []
    for agent in agents:
        blocks += _stall_test(evidence, agent, controls)
    if varying:
        blocks.append(_overview(traced, evidence.sampling_note))
    for method in varying:
        charts = [_decisions(evidence, method), _states(evidence, method)]
        blocks.append(Fold(method, [*charts, *_q_table(evidence, method)], method in agents))
    return blocks


def _stall_test(evidence: Evidence, agent: str, controls: list[str]) -> list[Block]:
    # Another engine's diversity is another quantity.
    methods = evidence.experiment.methods
    alike = [name for name in controls if methods[name].engine == methods[agent].engine]
    rises = diversity_rises(evidence.runs, [agent, *alike])
    found = contrasts(rises, agent)
    rows = [
        [
            agent if contrast.control is None else f"{agent} minus {contrast.control}",
            signed(contrast.rises.mean()),
            interval_of_mean(contrast.rises),
            f"{(contrast.rises > 0).sum()} of {len(contrast.rises)}",
            p_value(contrast.adjusted_p) if contrast.is_testable else "too few",
        ]
        for contrast in found
    ]
    caption = (
        "A run's rise is its mean diversity under the rates chosen after a stall, minus that "
        f"under the rates chosen after an improvement. Wilcoxon's test over {rises.unit}s; methods "
        "with fixed or random rates show what happens without an agent. Only p is corrected for "
        "the number of rows."
    )
    header = ["rise of", "mean", "95% interval", f"{rises.unit}s above zero", "Holm's p"]
    blocks: list[Block] = [Text(finding(agent, found, rises.unit), "finding")]
    return [*blocks, Grid(caption, header, rows)] if rows else blocks


def _overview(traced: dict[str, list[Run]], note: str) -> Grid:
    rows = []
    for method, runs in traced.items():
        counts = np.array([run.state_counts for run in runs])
        visited, totals = np.count_nonzero(counts, axis=1), counts.sum(axis=0)
        both = [
            (r.after_gain, r.after_stall)
            for r in runs
            if not math.isnan(r.after_gain + r.after_stall)
        ]
        rows.append(
            [
                method,
                str(np.count_nonzero(totals)),
                f"{np.median(visited):g} ({visited.min()} to {visited.max()})",
                f"{STATE_NAMES[totals.argmax()]}, {totals.max() / max(1, totals.sum()):.0%}",
                *([f"{mean:.3f}" for mean in np.mean(both, axis=0)] if both else ["", ""]),
            ]
        )
    header = ["method", "states in all", "in a run: median (range)", "most frequent"]
    header += ["diversity after an improvement", "after a stall"]
    caption = (
        f"States visited, of {len(STATE_NAMES)}. A state is the change of the best cost and the "
        f"diversity, each from very high (VHC, VHD) to very low (VLC, VLD).{note}"
    )
    return Grid(caption, header, rows)


def _decisions(evidence: Evidence, method: str) -> Chart:
    runs, facts = evidence.runs_by_method[method], evidence.results.plan.facts
    run = max(runs, key=lambda run: facts[run.instance].customers)
    traces = dict(read_nested(evidence.results, [run.key], "trace"))
    trace = traces.get(run.key, run.stretches)
    step = max(1, math.ceil(len(trace["generation"]) / _MOST_DOTS))
    example = {name: trace[name][::step] for name in ("generation", *SIGNAL_TITLES)}
    pooled = {signal: pooled_band(runs, signal) for signal in SIGNAL_TITLES}
    dot = "each decision" if step == 1 else f"one decision in {step}"
    caption = (
        f"Rates and rewards of {method}. Above: run {run.number} on {run.instance}, a dot for "
        f"{dot}. Below: mean and quartiles over {counted(len(runs), 'run')}."
    )
    name = f"decisions-{evidence.method_stems[method]}"
    return Chart(name, caption, draw_decisions, (example, pooled))


def _states(evidence: Evidence, method: str) -> Chart:
    counts = np.sum([run.state_counts for run in evidence.runs_by_method[method]], axis=0)
    caption = f"The share of decisions that {method} took in each state; blank if never visited."
    return Chart(f"states-{evidence.method_stems[method]}", caption, draw_states, (counts,))


def _q_table(evidence: Evidence, method: str) -> list[Block]:
    levels = evidence.experiment.methods[method].rate_levels
    keys = [run.key for run in evidence.runs_by_method[method]]
    tables = dict(read_nested(evidence.results, keys, "q_table"))
    sums, tried, visits = np.zeros((3, len(STATE_NAMES), levels**2))
    for entries in (tables[key] for key in keys if key in tables):
        if entries["action"].max() < levels**2:  # a user's own table may have other actions
            place = entries["state"], entries["action"]
            sums[place] += entries["q"]
            tried[place] += 1
            visits[place] += entries["visits"]
    if not tried.any():
        return []
    means = np.divide(sums, tried, out=np.full_like(sums, math.nan), where=tried > 0)
    busiest = np.argsort(-visits.sum(axis=1), kind="stable")[:_MOST_Q_STATES]
    squares = {
        STATE_NAMES[state]: means[state].reshape(levels, levels)
        for state in sorted(busiest)
        if tried[state].any()
    }
    caption = (
        f"The final Q-values of {method} in its {counted(len(squares), 'most visited state')}, "
        "averaged over the runs that tried the action; blank if none did. Each state has its own "
        "scale, and q_tables/ has every run's table."
    )
    return [Chart(f"q-table-{evidence.method_stems[method]}", caption, draw_q_table, (squares,))]
