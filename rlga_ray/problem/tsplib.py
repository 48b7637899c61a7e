"""Instances from and to TSPLIB/VRPLIB files."""

from typing import cast

import numpy as np

from rlga_ray.errors import InputError, suggestion
from rlga_ray.problem.draft import Draft
from rlga_ray.problem.instance import Instance, Metric
from rlga_ray.problem.limits import size_fault
from rlga_ray.problem.metrics import Floats
from rlga_ray.problem.tsplib_matrix import read_weights
from rlga_ray.problem.tsplib_nodes import Nodes
from rlga_ray.problem.tsplib_text import Document

_METRICS = ["EUC_2D", "CEIL_2D", "MAN_2D", "ATT", "GEO", "EXPLICIT"]
_UNDERSTOOD = {
    *("NAME", "COMMENT", "TYPE", "DIMENSION", "CAPACITY", "VEHICLES"),
    *("EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "NODE_COORD_TYPE", "DISPLAY_DATA_TYPE"),
    *("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION"),
    *("DEMAND_SECTION", "DEPOT_SECTION", "DISTANCE", "SERVICE_TIME", "SERVICE_TIME_SECTION"),
}
_VARIANTS = {
    "TIME_WINDOW_SECTION": "time windows",
    "RELEASE_TIME_SECTION": "release times",
    "BACKHAUL_SECTION": "backhauls",
    "PICKUP_SECTION": "pickup and delivery",
    "PICKUP_AND_DELIVERY_SECTION": "pickup and delivery",
    "CAPACITY_SECTION": "a mixed fleet",
    "VEHICLES_DEPOT_SECTION": "several depots",
    "PRIZE_SECTION": "optional customers",
    "FIXED_EDGES_SECTION": "fixed edges",
    "EDGE_DATA_SECTION": "an incomplete graph",
}


def draft_tsplib(text: str, name: str, source: str) -> Draft:
    """Customers are numbered from 1 in the order of their node ids, skipping the depot."""
    document = Document(text, source)
    _refuse_unsupported(document)
    metric = cast(Metric, document.choice("EDGE_WEIGHT_TYPE", _METRICS))
    dimension = _count(document, "DIMENSION")
    if fault := size_fault(dimension, has_matrix=metric == "EXPLICIT"):
        raise document.error(document["DIMENSION"].line, f"DIMENSION {fault}")
    nodes = Nodes(document, dimension)

    positions = None
    if metric == "EXPLICIT":
        points = read_weights(document, dimension)
        drawn = [key for key in ("DISPLAY_DATA_SECTION", "NODE_COORD_SECTION") if key in document]
        if drawn and document[drawn[0]].rows:
            positions = nodes.coordinates(drawn[0])
    elif "EDGE_WEIGHT_SECTION" in document:
        problem = f"EDGE_WEIGHT_SECTION needs EDGE_WEIGHT_TYPE EXPLICIT, not {metric}"
        raise document.error(document["EDGE_WEIGHT_SECTION"].line, problem)
    else:
        points = nodes.coordinates("NODE_COORD_SECTION")
    demands = nodes.amounts("DEMAND_SECTION", "demand")
    depot = nodes.depot()
    return Draft(
        name,
        source,
        nodes.describe,
        metric,
        points,
        demands,
        depot,
        capacity=_positive(document, "CAPACITY") if "CAPACITY" in document else None,
        capacity_term="CAPACITY",
        max_length=_positive(document, "DISTANCE") if "DISTANCE" in document else None,
        service_times=_service_times(document, nodes, dimension, depot),
        most_routes=_count(document, "VEHICLES") if "VEHICLES" in document else None,
        ids=nodes.own_ids(depot),
        positions=positions,
    )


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
    for key, variant in _VARIANTS.items():
        if key in document:
            raise document.error(document[key].line, f"{key} ({variant}) is not supported")
    if "TYPE" in document:
        document.choice("TYPE", ["CVRP", "ACVRP", "DCVRP", "VRP"])
    if not document.entries.keys() & _UNDERSTOOD:
        raise InputError(
            f"{document.source}: not a TSPLIB instance; a spreadsheet's name must end in .csv"
        )
    for key, entry in document.entries.items():
        if key not in _UNDERSTOOD:
            hint = suggestion(key, _UNDERSTOOD)
            raise document.error(entry.line, f"{key} is not supported{hint}")


def _positive(document: Document, key: str) -> float:
    entry = document[key]
    value = document.number(entry.line, entry.value, key)
    if value <= 0:
        raise document.error(entry.line, f"{key} must be positive, not {entry.value}")
    return value


def _count(document: Document, key: str) -> int:
    _positive(document, key)
    return document.whole_number(document[key].line, document[key].value, key)


def _service_times(document: Document, nodes: Nodes, dimension: int, depot: int) -> Floats | None:
    if "SERVICE_TIME" not in document:
        is_listed = "SERVICE_TIME_SECTION" in document
        return nodes.amounts("SERVICE_TIME_SECTION", "service time") if is_listed else None
    entry = document["SERVICE_TIME"]
    if "SERVICE_TIME_SECTION" in document:
        raise document.error(entry.line, "give SERVICE_TIME or SERVICE_TIME_SECTION, not both")
    each = document.number(entry.line, entry.value, "SERVICE_TIME")
    if each < 0:
        raise document.error(entry.line, f"SERVICE_TIME {entry.value} is negative")
    return np.where(np.arange(dimension) == depot, 0.0, each)
