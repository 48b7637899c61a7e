"""The methods against each other: quality, work, and time to target."""

import math

import numpy as np
import pandas as pd

from rlga_ray.report.comparison import Comparison, Pair
from rlga_ray.report.curves import targets, work_to_target
from rlga_ray.report.document import Block, Chart, Grid, Text
from rlga_ray.report.evidence import Evidence
from rlga_ray.report.figures.methods import draw_gaps, draw_time_to_target
from rlga_ray.report.inference import Floats
from rlga_ray.report.summary import WORK
from rlga_ray.report.wording import amount, counted, interval_of_mean, p_is, p_value, signed

_MOST_GAP_ROWS = 30


def section(evidence: Evidence) -> list[Block]:
    if evidence.gaps.empty:
        return []
    blocks: list[Block] = [_standings(evidence)]
    if evidence.comparison.pairs:
        blocks += _tests(evidence.comparison)
    blocks.append(_gap_chart(evidence))
    return blocks + (_time_to_target(evidence) if evidence.runs else [])


def _standings(evidence: Evidence) -> Grid:
    trials, blocks = evidence.results.main, evidence.comparison.blocks
    is_paired = pd.MultiIndex.from_frame(trials[["instance", "run"]]).isin(evidence.gaps.index)
    work = trials[is_paired].groupby("method")[WORK].mean()
    mean_ranks = blocks.values.rank(axis=1).mean()
    rows = [
        [
            method,
            f"{blocks.values[method].mean():.3f}",
            interval_of_mean(blocks.values[method].to_numpy()).replace("+", ""),
            f"{mean_ranks[method]:.2f}",
            *(amount(work[unit][method]) for unit in WORK),
        ]
        for method in blocks.values.columns
    ]
    caption = (
        f"Means over {counted(len(evidence.gaps), 'run')} of each method, paired by seed. A gap is "
        "the percentage above the least cost known or found on the instance; intervals resample "
        f"{blocks.unit}s. Equal generations are not equal work, so compare offspring and seconds."
    )
    return Grid(caption, ["method", "mean gap (%)", "95% interval", "mean rank", *WORK], rows)


def _tests(comparison: Comparison) -> list[Block]:
    unit, blocks = comparison.blocks.unit, [Text("Tests", "heading")]
    if overall := comparison.overall:
        statistic = (
            f"χ²({len(overall.mean_ranks) - 1}) = {overall.statistic:.2f}, {p_is(overall.p)}"
        )
        outcome = statistic if comparison.is_testable else f"too few {unit}s tell the methods apart"
        agreement = f"Kendall's W is {overall.kendall_w:.2f}, where 1 means that all {unit}s agree."
        blocks.append(Text(f"Friedman's test: {outcome}. {agreement}"))
    header = ["first", "second", "outcome", "wins", "ties", "losses", "gap difference"]
    header += ["95% interval", "rank-biserial r", "p", "Holm's p"]
    caption = (
        f"Wilcoxon's signed-rank test over {counted(len(comparison.blocks.values), unit)}. "
        "Wins are the first method's; a negative difference (in percentage points) or r "
        "favours it. Intervals are not corrected for the number of pairs."
    )
    return [*blocks, Grid(caption, header, [_pair_row(p, unit) for p in comparison.pairs], 3)]


def _pair_row(pair: Pair, unit: str) -> list[str]:
    if pair.is_testable:
        outcome = "first is better" if pair.is_significant else "could be chance"
    else:
        outcome = f"too few {unit}s differ" if pair.test.untied else "all tied"
    return [
        pair.first,
        pair.second,
        outcome,
        *map(str, pair.wins_ties_losses),
        signed(pair.differences.mean()),
        interval_of_mean(pair.differences),
        signed(pair.test.rank_biserial),
        *(p_value(p) * pair.is_testable for p in (pair.test.p, pair.adjusted_p)),
    ]


def _gap_chart(evidence: Evidence) -> Chart:
    by_instance = evidence.gaps.reindex(columns=evidence.methods).groupby(level="instance")
    tables = by_instance.min(), by_instance.mean(), by_instance.max()
    spread = tables[1].max(axis=1) - tables[1].min(axis=1)
    widest = set(spread.nlargest(_MOST_GAP_ROWS).index)
    shown = [name for name in evidence.experiment.instances if name in widest]
    gaps = {m: np.array([table.loc[shown, m] for table in tables], float) for m in evidence.methods}
    caption = "Mean gap and range over the runs."
    if len(shown) < len(spread):
        caption += f" These are the {len(shown)} instances on which the methods differ most."
    return Chart("gaps", caption, draw_gaps, (shown, gaps))


def _time_to_target(evidence: Evidence) -> list[Block]:
    runs = [run for run in evidence.runs if (run.instance, run.number) in evidence.gaps.index]
    if not runs:
        return []
    target_of, work = targets(runs), dict[str, dict[int, Floats]](seconds={}, offspring={})
    rows = []
    for number, method in enumerate(evidence.methods):
        if own := [run for run in runs if run.method == method]:
            for clock, by_method in work.items():
                by_method[number] = work_to_target(own, target_of, clock)
            medians = [float(np.median(by_method[number])) for by_method in work.values()]
            reached = f"{np.isfinite(work['seconds'][number]).sum()} of {len(own)}"
            rows.append(
                [method, reached, *("not reached" if math.isinf(m) else amount(m) for m in medians)]
            )
    caption = (
        "An instance's target is the median final cost of all methods' runs on it. The medians "
        f"count a run that never got there as slowest.{evidence.sampling_note}"
    )
    return [
        Text("Time to target", "heading"),
        Grid(caption, ["method", "runs at the target", "median seconds", "median offspring"], rows),
        Chart(
            "time-to-target",
            "The share of runs that have reached their instance's target.",
            draw_time_to_target,
            (evidence.methods, work),
        ),
    ]
