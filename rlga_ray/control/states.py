"""The paper's 30 states and their rewards."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple, get_args

from rlga_ray.control.settings import Change, ControlSettings, Diversity

CHANGES: tuple[str, ...] = get_args(Change)
DIVERSITIES: tuple[str, ...] = get_args(Diversity)
STATE_NAMES = [f"{change}/{diversity}" for change in CHANGES for diversity in DIVERSITIES]


class Feedback(NamedTuple):
    """What came of the last rates."""

    state: int  # an index into STATE_NAMES
    reward: float
    change: float = 0.0  # the share by which the best cost fell
    diversity: float = 1.0
    generations: int = 0  # so far in this episode
    stalled: int = 0  # generations since the best cost last fell
    budget_used: float = 0.0  # the largest share used of the generations, offspring or seconds
    distance: float = 1.0  # the share of legs in which members differ
    customers: int = 0
    work: float = 1.0  # of a generation under the last decision, against a full one's


def first_state(settings: ControlSettings) -> int:
    return STATE_NAMES.index(f"{settings.first_change}/{settings.first_diversity}")


def assess(
    settings: ControlSettings, previous_best: float, best: float, diversity: float
) -> Feedback:
    change = (previous_best - best) / previous_best if previous_best else 0.0
    if best < previous_best:
        row = CHANGES.index("VLC") - bisect_right(settings.change_thresholds, change)
    else:
        row = CHANGES.index("Stalled" if best == previous_best else "Increased")
    column = DIVERSITIES.index("VLD") - bisect_left(settings.diversity_thresholds, diversity)
    return Feedback(
        row * len(DIVERSITIES) + column, settings.rewards[row][column], change, diversity
    )
