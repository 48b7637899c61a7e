"""Each pilot: its design, its effects, and how firm its choice is."""

import itertools
import math
import string

import numpy as np
from scipy.special import stdtrit

from rlga_ray.experiment.factorial import Analysis, analyse, term_names
from rlga_ray.experiment.pilot import Pilot
from rlga_ray.report.document import Block, Chart, Grid, Text
from rlga_ray.report.evidence import Evidence
from rlga_ray.report.figures.pilot import Interaction, draw_effects, draw_interactions
from rlga_ray.report.inference import ALPHA, Floats, holm
from rlga_ray.report.wording import amount, counted, listed, p_value

_MOST_ROWS, _MOST_INTERACTIONS = 64, 3


def section(evidence: Evidence) -> list[Block]:
    blocks: list[Block] = []
    for method, pilot in evidence.results.plan.pilots.items():
        if pilot.is_finished(evidence.results.scores):
            blocks += _finished(evidence, pilot)
        else:
            keys = [planned.key for cell in pilot.trials for planned in cell]
            done = sum(key in evidence.results.scores for key in keys)
            blocks.append(
                Text(f"The pilot of {method} has {done} of {len(keys)} trials.", "warning")
            )
    return blocks


def _finished(evidence: Evidence, pilot: Pilot) -> list[Block]:
    scores, stem = evidence.results.scores, evidence.method_stems[pilot.method]
    (gaps, work), winner = pilot.responses(scores), pilot.winner(scores)
    is_tied = not np.ptp(gaps, axis=0).round(9).any()
    response, values = ("offspring to best", work) if is_tied else ("gap (%)", gaps)
    analysis, factors = analyse(values), list(pilot.cells[0])
    terms = [
        term.replace(":", "") for term in term_names(list(string.ascii_uppercase[: len(factors)]))
    ]
    margin = float(stdtrit(analysis.residual_df, 1 - ALPHA / 2) * analysis.standard_error)
    key = ", ".join(f"{terms[1 << bit]} is {factor}" for bit, factor in enumerate(factors))

    levels = listed([f"{factor} = {level}" for factor, level in pilot.cells[winner].items()])
    choice = f"The pilot chose {levels} for {pilot.method}. "
    mean_gaps = gaps.mean(axis=1).round(9)
    if (equals := (mean_gaps == mean_gaps.min()).sum()) > 1:
        choice += f"It ties with {counted(equals - 1, 'other cell')} on cost, so work decided. "
    return [
        Text(choice + _firmness(analysis, term_names(factors), response), "finding"),
        _design(pilot, gaps, work, winner),
        _anova(analysis, terms, margin, f"Analysis of variance of {response}, where {key}."),
        Chart(
            f"pilot-effects-{stem}",
            f"Effects with 95% intervals; {key}. In the half-normal plot, effects that are only "
            "noise lie near or below the dashed line, whose slope is their standard error.",
            draw_effects,
            (response, terms[1:], analysis.effect[1:], analysis.standard_error, margin),
        ),
        Chart(
            f"pilot-interactions-{stem}",
            "Mean response by level, for the strongest interactions; parallel lines mean none.",
            draw_interactions,
            (response, _interactions(pilot, values.mean(axis=1), analysis)),
        ),
    ]


def _firmness(analysis: Analysis, terms: list[str], response: str) -> str:
    if math.isnan(analysis.p[1]):
        return "There is no variation between replicates to test the effects against."
    adjusted = holm(analysis.p[1:].tolist())
    if clear := [term for term, p in zip(terms[1:], adjusted, strict=True) if p <= ALPHA]:
        return f"Significant effects on {response}, after Holm's correction: {listed(clear)}."
    return "No effect is significant after Holm's correction, so another cell may be as good."


def _design(pilot: Pilot, gaps: Floats, work: Floats, winner: int) -> Grid:
    means = gaps.mean(axis=1)
    shown = sorted({winner, *np.argsort(means, kind="stable")[:_MOST_ROWS].tolist()})
    rows = [
        [
            f"{cell + 1}{' (chosen)' * (cell == winner)}",
            *map(str, pilot.cells[cell].values()),
            f"{means[cell]:.3f}",
            amount(work[cell].mean()),
        ]
        for cell in shown
    ]
    instances = list(dict.fromkeys(planned.instance.name for planned in pilot.trials[0]))
    caption = (
        f"The design: {counted(gaps.shape[1], 'trial')} a cell, on {listed(instances)}. A gap is "
        "the percentage above the pilot's best cost on the instance."
    )
    caption += " These are the best cells; pilot.parquet has all." * (len(shown) < len(means))
    return Grid(caption, ["cell", *pilot.cells[0], "mean gap (%)", "offspring to best"], rows)


def _anova(analysis: Analysis, terms: list[str], margin: float, caption: str) -> Grid:
    largest = 1 + np.argsort(-np.abs(analysis.effect[1:]), kind="stable")[:_MOST_ROWS]
    rows = [
        [
            terms[term],
            amount(effect := analysis.effect[term]),
            f"{amount(effect - margin)} to {amount(effect + margin)}" * (margin > 0),
            "1",
            amount(analysis.sum_of_squares[term]),
            amount(analysis.f[term]),
            p_value(analysis.p[term]),
        ]
        for term in sorted(largest)
    ]
    residual = str(analysis.residual_df), amount(analysis.residual_sum_of_squares)
    caption += (
        " An effect is the change from a factor's first level to its second. Each instance and "
        "seed is a block, whose effect is taken out of the residual."
    )
    caption += " These are the largest effects." * (len(largest) < len(terms) - 1)
    header = ["term", "effect", "95% interval", "df", "sum of squares", "F", "p"]
    return Grid(caption, header, [*rows, ["residual", "", "", *residual, "", ""]])


def _interactions(pilot: Pilot, means: Floats, analysis: Analysis) -> list[Interaction]:
    factors, cells = list(pilot.cells[0]), np.arange(len(means))
    levels = [[str(pilot.cells[end][factor]) for end in (0, -1)] for factor in factors]
    if len(factors) == 1:
        return [Interaction(factors[0], levels[0], ["all trials"], means[None])]
    pairs = sorted(
        itertools.combinations(range(len(factors)), 2),
        key=lambda pair: -abs(analysis.effect[1 << pair[0] | 1 << pair[1]]),
    )
    interactions = []
    for across, other in pairs[:_MOST_INTERACTIONS]:
        corner = (cells >> across & 1) + 2 * (cells >> other & 1)
        corners = np.bincount(corner, means).reshape(2, 2) / (len(cells) / 4)
        lines = [f"{factors[other]} = {level}" for level in levels[other]]
        interactions.append(Interaction(factors[across], levels[across], lines, corners))
    return interactions
