"""The temperatures and prices of each generation."""

import numpy as np

from rlga_ray.kernels.draws import CERTAIN
from rlga_ray.kernels.memetic.layout import BREEDING, FOUNDING, Task
from rlga_ray.kernels.network import NO_LIMIT
from rlga_ray.search.engine import Order
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.settings import MemeticSettings
from rlga_ray.search.memetic.workshop import Extent
from rlga_ray.search.trial import Trial

_WARM_START_HEAT = 0.2  # of the start temperature, so that a given solution is not melted
_FULL_HEAT_EFFORT = 600  # steps a customer; with fewer there is no time to cool from the top
_FOUNDERS_END_HEAT = 2.0  # times the end temperature; their children cool further

# Founders are free to overload at first and are then pressed to feasibility. These are the values
# at four points of their progress, in the distance to the tenth neighbour.
_PROGRESS = (0.0, 0.35, 0.8, 1.0)
_BASE_PRICES = (0.7, 0.7, 4.0, 10.0)  # for one average customer too many
_FEE = 0.3  # at the third point; at the last, it outweighs any new route
_RADIAL_PRICE = 1.15
_RADIAL_CREDIT = 0.7
_GROWTH, _LAST_GROWTH, _DECAY = 0.05, 0.25, 0.007  # of surcharges, in a stage
_PASSES_A_STAGE = 2
# Founders with fewer steps a customer have fewer stages to learn their surcharges in.
_UNHURRIED_EFFORT, _MOST_HASTE = 8_000, 3

_CHILD_BASE_PRICE, _CHILD_FEE = 1.0, 0.01  # both times the severity
_LAST_TOP_SHARE = 1 / 16  # of the members, from which parents come at the end


def founding_task(
    geography: Geography, trial: Trial, extent: Extent, members: int, progress: float
) -> Task:
    """`progress` runs from 0 to 1."""
    settings, unit, served = trial.settings, geography.unit, extent.customers
    effort = settings.effort(len(geography.order) - 1, trial.stop)
    heat = min(_WARM_START_HEAT if trial.start else 1, (effort / _FULL_HEAT_EFFORT) ** 0.5)
    end = settings.end_temperature * (1 if members == 1 else _FOUNDERS_END_HEAT)
    # Under a length limit, the price of overtime cannot follow the heat that long routes get.
    is_limited = geography.network.max_length < NO_LIMIT
    hottest = settings.for_routes(1 if is_limited else extent.route_size).start_temperature
    start = max(hottest * heat, min(end, hottest))
    steps = settings.founding_steps(served)
    stages = max(1, steps // (_PASSES_A_STAGE * served))
    pace = steps / stages / (_PASSES_A_STAGE * served)
    haste = np.clip((_UNHURRIED_EFFORT * members / effort) ** 0.5, 1, min(members, _MOST_HASTE))

    pressure = float(np.interp(progress, _PROGRESS, (0, 0, 1, 1)))
    finality = float(np.interp(progress, _PROGRESS, (0, 0, 0, 1)))
    base_price = np.exp(np.interp(progress, _PROGRESS, np.log(_BASE_PRICES)))
    fee = pressure * (_FEE * unit) ** (1 - finality) * geography.longest_trip**finality
    # Where demands differ finely, loads can be traded in small steps without any credit.
    credit = _RADIAL_CREDIT * min(1, 2 * geography.coarseness)
    return Task(
        FOUNDING,
        stages,
        steps // stages,
        settings.for_routes(extent.route_size).mean_removed,
        temperature=_portable(unit * start * (end / start) ** progress),
        base_price=_portable(base_price * geography.unit_price),
        radial_price=_RADIAL_PRICE,
        radial_credit=_portable(credit * (1 - pressure)),
        fee=_portable(fee),
        surcharge_growth=_portable(
            pace * (haste * _GROWTH * (1 - finality) + finality * _LAST_GROWTH)
        ),
        surcharge_decay=_portable(min(1, pace * haste * _DECAY * (1 - pressure))),
    )


def breeding_task(
    geography: Geography, settings: MemeticSettings, extent: Extent, order: Order, progress: float
) -> Task:
    """`progress` runs from 0 to 1."""
    # Only the best member counts in the end, so the others serve more and more as mates alone.
    top_share = np.interp(progress, (0, 1), (1, _LAST_TOP_SHARE**0.5)) ** 2
    removed = settings.for_routes(extent.route_size).mean_removed
    steps = max(1, round(settings.steps(len(geography.order) - 1) * order.intensity.effort))
    return Task(
        BREEDING,
        steps=steps,
        mean_removed=max(1, round(removed * order.intensity.ruin)),
        temperature=settings.child_temperature * geography.unit,
        cooling=_portable((settings.end_temperature / settings.child_temperature) ** (1 / steps)),
        base_price=_CHILD_BASE_PRICE * geography.unit_price,
        radial_price=_RADIAL_PRICE,
        fee=_CHILD_FEE * geography.unit,
        crossover_chance=round(order.rates.crossover * CERTAIN),
        mutation_chance=round(order.rates.mutation * CERTAIN),
        # Members may grow alike as the budget runs out, and so pool what each has found.
        least_difference=settings.least_difference * (1 - progress),
        entrants=round(2 / top_share) - 1,
    )


def _portable(value: float) -> float:
    """Drops the last digits, in which platforms' powers differ."""
    return float(f"{value:.10g}")
