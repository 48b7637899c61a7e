"""Each instance: its gaps and work, the course of the search, and the best routes."""

from typing import Any

import numpy as np

from rlga_ray.experiment.coordinates import read_coordinates
from rlga_ray.report.comparison import Blocks, compare, to_blocks
from rlga_ray.report.curves import SIGNAL_POINTS, cost_band, diversity_band
from rlga_ray.report.document import Block, Chart, Fold, Grid, Text
from rlga_ray.report.evidence import Evidence
from rlga_ray.report.figures.layout import label
from rlga_ray.report.figures.routes import draw_best_routes
from rlga_ray.report.figures.search import draw_search
from rlga_ray.report.inference import fewest_untied
from rlga_ray.report.solutions import BestSolution
from rlga_ray.report.summary import WORK
from rlga_ray.report.table import MARK, number
from rlga_ray.report.verdict import verdict
from rlga_ray.report.wording import amount, counted

MOST_DRAWN = 150
_MOST_OPEN = 12
_HEADER = ["method", "runs", "best", "mean", "gap of best (%)", "gap of mean (%)"]


def section(evidence: Evidence, solutions: dict[str, BestSolution]) -> list[Block]:
    names = evidence.experiment.instances
    introduction = (
        "Gaps here are to the best-known cost, and work is the mean of a run. Curves show the "
        "median and range over runs. In the cost plots a run that has ended keeps its last cost, "
        "the first steep fall is cut off, and a dotted line marks the best known. Diversity is "
        f"the share of distinct solutions, in the runs still going.{evidence.sampling_note}"
    )
    blocks: list[Block] = [Text(introduction)]
    if len(names) > MOST_DRAWN:
        blocks.append(Text(f"Only the first {MOST_DRAWN} instances have figures.", "warning"))
    gaps = {str(name): runs for name, runs in evidence.gaps.groupby(level="instance")}
    rows = evidence.summary.to_dict("records")
    for place, name in enumerate(names):
        own = rows[place * len(evidence.methods) : (place + 1) * len(evidence.methods)]
        content: list[Block] = [Grid("", [*_HEADER, *WORK], list(map(_row, own)))]
        if len(names) > 1 and len(gaps.get(name, ())) >= fewest_untied(1):
            content += _own_verdict(to_blocks(gaps[name]))
        if place < MOST_DRAWN and name in evidence.runs_by_instance:
            content.append(_search(evidence, name))
        if name in solutions:
            content.append(_routes(evidence, name, solutions[name], place < MOST_DRAWN))
        title = f"{name}, {counted(evidence.results.plan.facts[name].customers, 'customer')}"
        blocks.append(Fold(title, content, is_open=len(names) <= _MOST_OPEN))
    return blocks


def _row(cell: dict[Any, Any]) -> list[str]:
    return [
        cell["method"],
        str(cell["runs"]),
        number(cell["best"]) + MARK * cell["best_other_fleet"],
        number(cell["mean"], 2) + MARK * bool(cell["runs_other_fleet"]),
        *(number(round(cell[gap], 2) + 0.0, 2) for gap in ("gap_best", "gap_mean")),
        *(amount(cell[unit]) for unit in WORK),
    ]


def _own_verdict(runs: Blocks) -> list[Block]:
    comparison = compare(runs)
    caveat = "On this instance alone, without a correction for the number of instances."
    return [Text(f"{caveat} {verdict(comparison)}")] if comparison.pairs else []


def _search(evidence: Evidence, name: str) -> Chart:
    runs, known = evidence.runs_by_instance[name], evidence.results.plan.facts[name].best_known
    by_method = {
        place: own
        for place, method in enumerate(evidence.methods)
        if (own := [run for run in runs if run.method == method])
    }
    clocks = {"generations": "generation", "seconds": "seconds"}
    ends = [max(1, run.records["generation"][-1]) for run in runs]
    broods = [run.records["offspring"][-1] / end for run, end in zip(runs, ends, strict=True)]
    if np.ptp(broods) > 0:  # otherwise it would repeat the plot against generations
        clocks["offspring"] = "offspring"
    costs = {
        unit: {place: cost_band(own, clock) for place, own in by_method.items()}
        for unit, clock in clocks.items()
    }
    step = max(ends) / SIGNAL_POINTS
    diversity = {place: diversity_band(own, step) for place, own in by_method.items()}
    return Chart(
        f"search-{evidence.instance_stems[name]}",
        f"Cost and diversity on {name}.",
        draw_search,
        (name, evidence.methods, costs, diversity, known.cost if known else None),
    )


def _routes(evidence: Evidence, name: str, best: BestSolution, is_drawn: bool) -> Block:
    stem, facts = evidence.instance_stems[name], evidence.results.plan.facts[name]
    size = f"cost {number(best.cost)}, {counted(len(best.routes), 'route')}"
    caption = (
        f"The best solution: {size}, by {best.method} in run {best.run} (solutions/{stem}.sol)."
    )
    if not is_drawn:
        return Text(caption)
    if (coordinates := read_coordinates(evidence.results.folder, facts.digest)) is None:
        return Text(f"{caption} No coordinates are stored to draw it from.")
    data = f"{label(name)}: {size}", coordinates, best.routes
    return Chart(f"routes-{stem}", caption, draw_best_routes, data)
