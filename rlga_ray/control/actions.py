"""The paper's actions: pairs (p_m, p_c) on a grid, numbered with p_c running fastest."""

from typing import NamedTuple

from rlga_ray.control.settings import ControlSettings


class Rates(NamedTuple):
    crossover: float
    mutation: float


class Intensity(NamedTuple):
    """Multiples of the memetic engine's `mean_removed` and `education_steps`, for children."""

    ruin: float = 1.0
    effort: float = 1.0


def action_count(settings: ControlSettings) -> int:
    return settings.rate_levels**2


def rates_of(settings: ControlSettings, action: int) -> Rates:
    mutation, crossover = divmod(action, settings.rate_levels)
    return Rates((crossover + 1) / settings.rate_levels, (mutation + 1) / settings.rate_levels)


def action_of(settings: ControlSettings, rates: Rates) -> int | None:
    crossover, mutation = settings.level_of(rates.crossover), settings.level_of(rates.mutation)
    if crossover is None or mutation is None:
        return None
    return mutation * settings.rate_levels + crossover
