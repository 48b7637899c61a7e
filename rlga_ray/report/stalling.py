"""The paper's claim that the agent raises diversity when the search stalls."""

from typing import NamedTuple

import pandas as pd

from rlga_ray.report.comparison import Blocks, paired, to_blocks
from rlga_ray.report.inference import ALPHA, Floats, fewest_untied, holm, signed_rank
from rlga_ray.report.runs import Run
from rlga_ray.report.wording import counted, listed, p_is, signed


class Contrast(NamedTuple):
    control: str | None  # the method whose rise is subtracted
    rises: Floats  # for each block
    adjusted_p: float
    is_testable: bool

    @property
    def is_positive(self) -> bool:
        return self.adjusted_p <= ALPHA and signed_rank(self.rises).rank_biserial > 0


def diversity_rises(runs: list[Run], methods: list[str]) -> Blocks:
    """Diversity after a stall minus diversity after an improvement, within each run."""
    rows = [(r.instance, r.number, r.method, r.after_stall - r.after_gain) for r in runs]
    frame = pd.DataFrame(rows, columns=["instance", "run", "method", "value"])
    return to_blocks(paired(frame[frame["method"].isin(methods)], methods))


def contrasts(rises: Blocks, agent: str) -> list[Contrast]:
    """The agent's rise against zero, then against that of each other method in `rises`.

    Stalls come late in a run, when diversity may differ whatever the rates; the controls show
    how much of the rise is the agent's doing.
    """
    if agent not in rises.values or rises.values.empty:
        return []
    samples: dict[str | None, Floats] = {None: rises.values[agent].to_numpy(float)}
    samples |= {name: rises.differences(agent, name) for name in rises.values.columns.drop(agent)}
    adjusted = holm([signed_rank(sample).p for sample in samples.values()])
    is_testable = len(rises.values) >= fewest_untied(len(samples))
    return [
        Contrast(*item, p, is_testable) for item, p in zip(samples.items(), adjusted, strict=True)
    ]


def finding(agent: str, found: list[Contrast], unit: str) -> str:
    question = f"Does {agent} raise diversity when it stalls?"
    if not found:
        return f"{question} No verdict: there are no paired runs that both improved and stalled."
    own, *controlled = found
    blocks = counted(len(own.rises), unit) + " on one instance" * (unit == "run")
    mean = own.rises.mean()
    direction = "lower" if mean < 0 else "higher"
    change = f"diversity is {abs(mean):.3f} {direction} after a stall than after an improvement"
    if not own.is_testable:
        needed = fewest_untied(len(found))
        return f"{question} No verdict: {change} over {blocks}, but a test needs {needed}."
    evidence = f"{change} (it rises on {(own.rises > 0).sum()} of {blocks}; {p_is(own.adjusted_p)})"
    if not own.is_positive:
        answer = "No, it falls" if own.adjusted_p <= ALPHA else "The data do not show it"
        return f"{question} {answer}: {evidence}."
    if not controlled:
        return (
            f"{question} Perhaps: {evidence}, but no method with fixed or random rates shows "
            "what happens without an agent."
        )
    margins = listed(
        [f"{signed(c.rises.mean())} against {c.control} ({p_is(c.adjusted_p)})" for c in controlled]
    )
    answer = "Yes" if all(c.is_positive for c in controlled) else "Not clearly more than a control"
    return f"{question} {answer}: {evidence}. The margin is {margins}."
