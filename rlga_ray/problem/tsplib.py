"""Instances from and to TSPLIB/VRPLIB files."""

import numpy as np
from numpy.typing import NDArray

from rlga_ray.errors import InputError, suggestion
from rlga_ray.problem.instance import MAX_CUSTOMERS, Instance, Metric, default_distances
from rlga_ray.problem.tsplib_text import Document, Row

_UNDERSTOOD = {
    *("NAME", "COMMENT", "TYPE", "DIMENSION", "CAPACITY"),
    *("EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE"),
    *("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION"),
    *("DEMAND_SECTION", "DEPOT_SECTION"),
}
# Layout: (whether rows fill the lower triangle, whether the diagonal is included).
_TRIANGLES = {
    "LOWER_ROW": (True, False),
    "UPPER_COL": (True, False),
    "LOWER_DIAG_ROW": (True, True),
    "UPPER_DIAG_COL": (True, True),
    "UPPER_ROW": (False, False),
    "LOWER_COL": (False, False),
    "UPPER_DIAG_ROW": (False, True),
    "LOWER_DIAG_COL": (False, True),
}


def parse_tsplib(text: str, name: str, source: str) -> Instance:
    """Customers are numbered from 1 in the order of their node ids, skipping the depot."""
    document = Document(text, source)
    _refuse_unsupported(document)
    metric: Metric = "EUC_2D"
    if _choice(document, "EDGE_WEIGHT_TYPE", ["EUC_2D", "EXPLICIT"]) == "EXPLICIT":
        metric = "EXPLICIT"
    nodes = _positive(document, "DIMENSION")
    if not 2 <= nodes <= MAX_CUSTOMERS + 1:
        problem = f"DIMENSION {nodes} is outside 2 to {MAX_CUSTOMERS + 1:,}"
        raise document.error(document["DIMENSION"].line, problem)
    capacity = _positive(document, "CAPACITY")

    demand_rows = document["DEMAND_SECTION"].rows
    first_id = 0 if any(row.words[0] == "0" for row in demand_rows) else 1
    ids = range(first_id, first_id + nodes)
    if metric == "EXPLICIT":
        points = _matrix(document, nodes)
    else:
        rows = _rows_by_id(document, "NODE_COORD_SECTION", ids, values=2)
        points = document.numbers(rows, "coordinate").reshape(nodes, 3)[:, 1:]
    demand_rows = _rows_by_id(document, "DEMAND_SECTION", ids, values=1)
    depot = _depot(document, ids)
    demands = _demands(document, demand_rows, depot, capacity)

    order = np.r_[depot, np.delete(np.arange(nodes), depot)]
    points = points[np.ix_(order, order)] if metric == "EXPLICIT" else points[order]
    return Instance(name, demands[order], capacity, metric, points, default_distances(points))


def format_tsplib(instance: Instance, comment: str) -> str:
    """The file of a Euclidean instance."""
    lines = [
        f"NAME : {instance.name}",
        f"COMMENT : {comment}",
        "TYPE : CVRP",
        f"DIMENSION : {instance.customers + 1}",
        f"EDGE_WEIGHT_TYPE : {instance.metric}",
        f"CAPACITY : {instance.capacity}",
        "NODE_COORD_SECTION",
        *(f"{node} {x:.17g} {y:.17g}" for node, (x, y) in enumerate(instance.points.tolist(), 1)),
        "DEMAND_SECTION",
        *(f"{node} {demand}" for node, demand in enumerate(instance.demands.tolist(), 1)),
        *("DEPOT_SECTION", "1", "-1", "EOF"),
    ]
    return "\n".join(lines) + "\n"


def _refuse_unsupported(document: Document) -> None:
    if "TYPE" in document.entries:
        _choice(document, "TYPE", ["CVRP"])
    for key, entry in document.entries.items():
        if key not in _UNDERSTOOD:
            hint = "" if key in _VARIANTS else suggestion(key, _UNDERSTOOD)
            raise document.error(entry.line, f"{_VARIANTS.get(key, key)} is not supported{hint}")


_VARIANTS = {
    "DISTANCE": "DISTANCE (a route length limit)",
    "SERVICE_TIME": "SERVICE_TIME",
    "SERVICE_TIME_SECTION": "SERVICE_TIME_SECTION",
    "VEHICLES": "VEHICLES (a fleet limit)",
    "TIME_WINDOW_SECTION": "TIME_WINDOW_SECTION (time windows)",
    "BACKHAUL_SECTION": "BACKHAUL_SECTION (backhauls)",
    "PICKUP_AND_DELIVERY_SECTION": "PICKUP_AND_DELIVERY_SECTION (pickup and delivery)",
    "CAPACITY_SECTION": "CAPACITY_SECTION (a mixed fleet)",
    "PRIZE_SECTION": "PRIZE_SECTION (optional customers)",
}


def _choice(document: Document, key: str, choices: list[str]) -> str:
    entry = document[key]
    if entry.value.upper() not in choices:
        problem = f"{key} {entry.value!r} is not supported, only {', '.join(choices)}"
        raise document.error(entry.line, problem)
    return entry.value.upper()


def _positive(document: Document, key: str) -> int:
    entry = document[key]
    value = document.whole_number(entry.line, entry.value, key)
    if value <= 0:
        raise document.error(entry.line, f"{key} must be positive, not {value}")
    return value


def _rows_by_id(document: Document, name: str, ids: range, values: int) -> list[Row]:
    section = document[name]
    found: dict[int, Row] = {}
    for row in section.rows:
        if len(row.words) != values + 1:
            problem = f"a row of {name} needs {values + 1} numbers, this one has {len(row.words)}"
            raise document.error(row.line, problem)
        node = document.whole_number(row.line, row.words[0], "node id")
        if node not in ids:
            raise document.error(row.line, f"node {node} is outside DIMENSION {len(ids)}")
        if node in found:
            raise document.error(row.line, f"node {node} is also on line {found[node].line}")
        found[node] = row
    if len(found) < len(ids):
        missing = next(node for node in ids if node not in found)
        problem = (
            f"{name} has {len(found)} rows for DIMENSION {len(ids)}: node {missing} is missing"
        )
        raise document.error(section.line, problem)
    return [found[node] for node in ids]


def _depot(document: Document, ids: range) -> int:
    """The depot's index among `ids`."""
    if "DEPOT_SECTION" not in document.entries:
        if not document.has_end_mark:
            raise InputError(f"{document.source}: no DEPOT_SECTION and no EOF; is it cut short?")
        return 0
    section = document["DEPOT_SECTION"]
    listed = [
        document.whole_number(row.line, word, "depot") for row in section.rows for word in row.words
    ]
    depots = [node for node in listed if node != -1]
    if len(depots) > 1:
        raise document.error(section.line, "several depots are not supported")
    if not depots or depots[0] not in ids:
        raise document.error(section.line, "DEPOT_SECTION does not name one of the nodes")
    return ids.index(depots[0])


def _demands(document: Document, rows: list[Row], depot: int, capacity: int) -> NDArray[np.int64]:
    demands = []
    for index, (line, (node, word)) in enumerate(rows):
        demand = document.whole_number(line, word, "demand")
        if demand < 0:
            raise document.error(line, f"node {node} has a negative demand, {word}")
        if index == depot and demand:
            raise document.error(line, f"node {node} is the depot but has demand {word}")
        if demand > capacity:
            raise document.error(line, f"node {node} has demand {word}, above CAPACITY {capacity}")
        demands.append(demand)
    return np.array(demands, dtype=np.int64)


def _matrix(document: Document, nodes: int) -> NDArray[np.float64]:
    layout = _choice(document, "EDGE_WEIGHT_FORMAT", ["FULL_MATRIX", *_TRIANGLES])
    section = document["EDGE_WEIGHT_SECTION"]
    weights = document.numbers(section.rows, "edge weight")
    lower, diagonal = _TRIANGLES.get(layout, (False, False))
    expected = nodes**2 if layout == "FULL_MATRIX" else nodes * (nodes - 1) // 2 + diagonal * nodes
    if len(weights) != expected:
        problem = f"{layout} of DIMENSION {nodes} needs {expected} weights, not {len(weights)}"
        raise document.error(section.line, problem)

    if layout == "FULL_MATRIX":
        matrix = weights.reshape(nodes, nodes)
    else:
        triangle = np.tri(nodes, k=diagonal - 1, dtype=bool)
        matrix = np.zeros((nodes, nodes))
        matrix[triangle if lower else triangle.T] = weights
        matrix = matrix + matrix.T
    np.fill_diagonal(matrix, 0)  # files often put a large number there
    if (matrix < 0).any():
        raise document.error(section.line, f"negative edge weight {matrix.min():g}")
    if not np.array_equal(matrix, matrix.T):
        raise document.error(section.line, "asymmetric edge weights are not supported")
    return matrix
