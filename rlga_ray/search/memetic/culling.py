"""Population annealing: while founders cool, copies of the best replace the worst."""

from dataclasses import replace

from rlga_ray.kernels.memetic.layout import Pool
from rlga_ray.problem.instance import Instance
from rlga_ray.search.backend import Backend
from rlga_ray.search.memetic.settings import CROWDING
from rlga_ray.search.trial import Trial

_SHORTEST_ROUTE = 7  # customers; shorter routes gain more from crossover
_FOUNDING_SHARE = 0.92
_HEAT = 0.625  # of the usual start temperature

_ROUNDS = 33  # of founding, each of which ranks the founders anew
# While it is hotter, a low objective says little about the end, and culling only costs diversity.
_CULLING_ROUNDS = range(10, 29)
_CULLED = 4  # one in so many


def with_crowd(trial: Trial, instance: Instance, routes: int) -> Trial | None:
    """The trial with many more founders, if culling those does better than breeding a few."""
    settings, customers = trial.settings, instance.customers
    has_short_routes = customers < _SHORTEST_ROUTE * routes
    if not trial.may_cull(customers) or has_short_routes or instance.max_length is not None:
        return None
    hottest = _HEAT * settings.for_routes(customers / routes).start_temperature
    changes = {
        "population_size": CROWDING * settings.members(customers, trial.stop),
        "founding_share": _FOUNDING_SHARE,
        "start_temperature": settings.start_temperature or hottest,
    }
    return replace(trial, settings=settings.model_copy(update=changes))


def round_at(progress: float) -> int:
    return int(progress * _ROUNDS)


def end_round(backend: Backend, pool: Pool, rows: slice, next_round: int) -> None:
    """Each row keeps its own best solution, so that none is lost."""
    if next_round in _CULLING_ROUNDS:
        ranking = rows.start + backend.xp.argsort(pool.records[rows], kind="stable")
        culled = len(ranking) // _CULLED
        for array in (pool.current, pool.surcharges):
            array[ranking[::-1][:culled]] = array[ranking[:culled]]
    pool.records[rows] = 0
