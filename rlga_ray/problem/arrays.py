"""Instances from arrays and DataFrames, validated like those from files."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from rlga_ray.errors import InputError
from rlga_ray.problem.draft import Draft
from rlga_ray.problem.instance import Distances, Instance, Metric
from rlga_ray.problem.matrix_sheet import places_of
from rlga_ray.problem.metrics import Floats
from rlga_ray.problem.rules import Rules, under_rules
from rlga_ray.problem.sheet import Record
from rlga_ray.problem.stops import draft_stops

if TYPE_CHECKING:
    import pandas as pd

_COORDINATE_METRICS = [metric for metric in get_args(Metric) if metric != "EXPLICIT"]


def from_arrays(
    *,
    demands: ArrayLike,
    capacity: float,
    coordinates: ArrayLike | None = None,
    matrix: ArrayLike | None = None,
    metric: Metric = "EUC_2D",
    depot: int = 0,
    ids: Iterable[object] | None = None,
    name: str = "instance",
    distances: Distances | None = None,
    fleet: str | None = None,
    max_length: float | None = None,
    service_times: ArrayLike | None = None,
) -> Instance:
    """Every array has an entry for each node, the depot included.

    `matrix[i, j]` is the distance from i to j; beside it, coordinates serve only for drawing.
    For latitude and longitude, in that order, `metric` is "GREAT_CIRCLE".
    `service_times` may be one number for all customers. `ids` default to the indices.
    """
    loads = _floats(demands, name, "demands")
    if loads.ndim != 1:
        raise InputError(f"{name}: demands should have one dimension, not the shape {loads.shape}")
    nodes = len(loads)
    if not isinstance(depot, int | np.integer) or not 0 <= depot < nodes:
        raise InputError(f"{name}: depot {depot!r} is not an index of the {nodes} demands")
    if metric not in (get_args(Metric) if matrix is not None else _COORDINATE_METRICS):
        raise InputError(f"{name}: metric {metric!r} is none of {', '.join(_COORDINATE_METRICS)}")
    own_ids = [str(own_id) for own_id in (range(nodes) if ids is None else ids)]
    if len(own_ids) != nodes:
        raise InputError(f"{name}: there are {len(own_ids)} ids for {nodes} demands")
    places = None if coordinates is None else _floats(coordinates, name, "coordinates", (nodes, 2))
    points = places if matrix is None else _floats(matrix, name, "matrix", (nodes, nodes))
    if points is None:
        raise InputError(f"{name}: give coordinates or a matrix")
    draft = Draft(
        name,
        name,
        lambda node: f"{name}: node {node}",
        metric if matrix is None else "EXPLICIT",
        points,
        loads,
        depot,
        ids=own_ids,
        positions=None if matrix is None else places,
        positions_are_degrees=matrix is not None and metric == "GREAT_CIRCLE",
    )
    return _finish(draft, capacity, distances, fleet, max_length, service_times)


def from_frame(
    frame: "pd.DataFrame",
    capacity: float,
    *,
    matrix: "pd.DataFrame | ArrayLike | None" = None,
    name: str = "instance",
    distances: Distances | None = None,
    fleet: str | None = None,
    max_length: float | None = None,
    service_times: ArrayLike | None = None,
) -> Instance:
    """`frame` has the columns of a CSV of stops. Without a column of ids, its index gives them.

    A `matrix` that is a DataFrame with labels is matched by id; any other follows the rows.
    """
    import pandas as pd

    def matrix_for(ids: Sequence[str]) -> Floats:
        ordered = matrix
        if isinstance(matrix, pd.DataFrame) and not isinstance(matrix.columns, pd.RangeIndex):
            columns = places_of(ids, list(map(str, matrix.columns)), f"{name}: the matrix's header")
            rows = columns
            if not isinstance(matrix.index, pd.RangeIndex) or len(matrix) != len(matrix.columns):
                rows = places_of(ids, list(map(str, matrix.index)), f"{name}: the matrix's index")
            ordered = matrix.iloc[rows, columns]
        return _floats(ordered, name, "matrix", (len(ids), len(ids)))

    frame = frame.dropna(how="all")
    labels = [str(label) for label in frame.index]
    # By column, because a row of mixed types has one type.
    by_column = [_cells(column) for _, column in frame.items()]
    rows = [
        Record(f"{name}, row {label}", cells)
        for label, *cells in zip(labels, *by_column, strict=True)
    ]
    header = Record(name, [str(heading) for heading in frame.columns])
    draft = draft_stops(
        name, name, header, rows, None if matrix is None else matrix_for, True, default_ids=labels
    )
    return _finish(draft, capacity, distances, fleet, max_length, service_times)


def _cells(column: "pd.Series[Any]") -> list[str]:
    if column.dtype == np.float32:
        column = column.astype(str).astype(np.float64)  # so that its 0.1 stays 0.1
    values = zip(column.tolist(), column.isna(), strict=True)
    return ["" if is_missing else _cell(value) for value, is_missing in values]


def _cell(value: object) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 1.234 from looking like grouped thousands.
        text = f"{value:.0f}" if value.is_integer() else str(value)
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    return str(value).strip()


def _finish(
    draft: Draft,
    capacity: float,
    distances: Distances | None,
    fleet: str | None,
    max_length: float | None,
    service_times: ArrayLike | None,
) -> Instance:
    name, nodes = draft.name, len(draft.demands)
    if max_length is not None:
        draft = replace(draft, max_length=float(_floats(max_length, name, "max_length", ())))
    if service_times is not None:
        if isinstance(service_times, Real):
            service_times = np.where(np.arange(nodes) == draft.depot, 0, service_times)
        draft = replace(
            draft, service_times=_floats(service_times, name, "service_times", (nodes,))
        )
    capacity = float(_floats(capacity, name, "capacity", ()))
    values = {"capacity": capacity, "distances": distances, "fleet": fleet}
    return under_rules(draft, Rules.parse(values, name))


def _floats(values: Any, name: str, what: str, shape: tuple[int, ...] | None = None) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype == np.float32 and array.ndim < 2:
            array = array.astype(str)  # so that its 0.1 stays 0.1
        array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name}: {what} should be numbers: {error}") from None
    if shape is not None and array.shape != shape:
        raise InputError(f"{name}: {what} should have the shape {shape}, not {array.shape}")
    return array
