"""What a reader found, and the one place where that is validated and becomes an instance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rlga_ray.errors import InputError
from rlga_ray.problem.instance import Instance, Metric, default_distances
from rlga_ray.problem.limits import MAX_MAGNITUDE, size_fault
from rlga_ray.problem.metrics import Floats

_FLOAT_NOISE = 8e-16  # relative; below the 15th significant digit


@dataclass(frozen=True, eq=False)
class Draft:
    """Nodes are in the input's order, and loads in the user's units."""

    name: str
    source: str
    describe: Callable[[int], str]  # a node in a message, such as "a.vrp, line 9: node 3"
    metric: Metric
    points: Floats
    demands: Floats
    depot: int
    capacity: float | None = None
    capacity_term: str = "the capacity"
    max_length: float | None = None
    service_times: Floats | None = None
    most_routes: int | None = None
    ids: Sequence[str] | None = None
    positions: Floats | None = None
    positions_are_degrees: bool = False

    def refuse_any(self, is_wrong: NDArray[np.bool_], problem: str, values: Floats) -> None:
        """`problem` has a {} for the first wrong node's value."""
        if is_wrong.any():
            node = int(is_wrong.argmax())
            raise InputError(f"{self.describe(node)} {problem.format(f'{values[node]:.15g}')}")


def assemble(draft: Draft) -> Instance:
    """Customers keep their order; the depot moves to the front."""
    nodes, has_matrix = len(draft.demands), draft.metric == "EXPLICIT"
    if fault := size_fault(nodes, has_matrix):
        raise InputError(f"{draft.source}: the number of stops with the depot, {fault}")
    _check_ids(draft)
    _check_coordinates(draft)
    _check_service(draft)
    demands, capacity, load_scale = _whole_loads(draft)

    order = np.r_[draft.depot, np.delete(np.arange(nodes), draft.depot)]
    points = _matrix(draft, order) if has_matrix else draft.points[order]
    service = draft.service_times
    return Instance(
        draft.name,
        demands[order],
        capacity,
        draft.metric,
        points,
        default_distances(draft.metric, points),
        max_length=draft.max_length,
        service_times=(
            service[order] if draft.max_length and service is not None and service.any() else None
        ),
        most_routes=draft.most_routes,
        load_scale=load_scale,
        ids=None if draft.ids is None else tuple(draft.ids[node] for node in order.tolist()),
        positions=None if draft.positions is None else draft.positions[order],
        positions_are_degrees=draft.positions_are_degrees,
    )


def _check_ids(draft: Draft) -> None:
    first_use: dict[str, int] = {}
    for node, own_id in enumerate(draft.ids or ()):
        if not own_id:
            raise InputError(f"{draft.describe(node)} has no id")
        if (first := first_use.setdefault(own_id, node)) != node:
            raise InputError(f"{draft.describe(node)} repeats an id ({draft.describe(first)})")


def _check_coordinates(draft: Draft) -> None:
    coordinates = draft.positions if draft.metric == "EXPLICIT" else draft.points
    if coordinates is None:
        return
    bounds = {"x": MAX_MAGNITUDE, "y": MAX_MAGNITUDE}
    if draft.metric == "GREAT_CIRCLE" or draft.positions_are_degrees:
        bounds = {"latitude": 90, "longitude": 180}
    for (axis, bound), values in zip(bounds.items(), coordinates.T, strict=True):
        problem = f"has {axis} {{}}, which is not within ±{bound:g}"
        draft.refuse_any(~(np.abs(values) <= bound), problem, values)


def _check_service(draft: Draft) -> None:
    if draft.max_length is not None:
        _check_positive(draft, "the length limit", draft.max_length)
    if draft.service_times is not None:
        _check_amounts(draft, "service time", draft.service_times)


def _check_positive(draft: Draft, what: str, value: float) -> None:
    if not 0 < value <= MAX_MAGNITUDE:
        raise InputError(
            f"{draft.source}: {what} must be above 0 and at most {MAX_MAGNITUDE:g}, not {value:g}"
        )


def _check_amounts(draft: Draft, what: str, values: Floats) -> None:
    is_depot = np.arange(len(values)) == draft.depot
    draft.refuse_any(values < 0, f"has a negative {what}, {{}}", values)
    too_large = f"has {what} {{}}, which is not a number up to {MAX_MAGNITUDE:g}"
    draft.refuse_any(~(values <= MAX_MAGNITUDE), too_large, values)
    draft.refuse_any(is_depot & (values != 0), f"is the depot but has {what} {{}}", values)


def _whole_loads(draft: Draft) -> tuple[NDArray[np.int64], int, int]:
    """The demands and the capacity times the least power of ten that makes them whole, and it."""
    capacity, demands = draft.capacity, draft.demands
    if capacity is None:
        raise InputError(
            f"{draft.source}: {draft.capacity_term} is missing; "
            "give it with --capacity, or as `capacity` in an experiment or a call"
        )
    _check_positive(draft, draft.capacity_term, capacity)
    _check_amounts(draft, "demand", demands)
    above = f"has demand {{}}, above {draft.capacity_term} {capacity:.15g}"
    draft.refuse_any(demands > capacity * (1 + _FLOAT_NOISE), above, demands)

    loads = np.append(demands, capacity)
    for decimals in range(13):
        scaled = loads * 10**decimals
        whole = np.round(scaled)
        is_cut = np.abs(scaled - whole) > _FLOAT_NOISE * scaled
        if not is_cut.any():
            return whole[:-1].astype(np.int64), int(whole[-1]), 10**decimals
        if scaled[-1] * 10 > MAX_MAGNITUDE:
            break
    advice = f"round loads to {decimals} decimals, the most that this capacity leaves room for"
    draft.refuse_any(is_cut[:-1], f"has demand {{}}; {advice}", demands)
    raise InputError(f"{draft.source}: {draft.capacity_term} is {capacity:.15g}; {advice}")


def _matrix(draft: Draft, order: NDArray[np.intp]) -> Floats:
    matrix: Floats = draft.points[np.ix_(order, order)]
    np.fill_diagonal(matrix, 0)  # files often put a large number there
    is_wrong = ~((matrix >= 0) & (matrix <= MAX_MAGNITUDE))
    if is_wrong.any():
        origin, destination = divmod(int(is_wrong.argmax()), len(order))
        raise InputError(
            f"{draft.describe(int(order[origin]))} has the distance "
            f"{matrix[origin, destination]:g} in the matrix; "
            f"distances are from 0 to {MAX_MAGNITUDE:g}"
        )
    return matrix
