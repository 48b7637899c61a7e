"""Routes as GeoJSON: a line for each route and a point for each stop."""

import json
from pathlib import Path
from typing import Any

from rlga_ray.errors import InputError
from rlga_ray.problem.checker import route_length
from rlga_ray.problem.files import read_text
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.maps import require_map
from rlga_ray.problem.stated import NodesById, StatedSolution, cost_text


def format_routes(instance: Instance, routes: list[list[int]], cost: float) -> str:
    places = require_map(instance, "GeoJSON").points.tolist()
    demands = instance.demands.tolist()
    lines, points = [], [_feature("Point", places[0], id=instance.own_id(0), depot=True)]
    for number, route in enumerate(routes, start=1):
        line = _feature(
            "LineString",
            [places[node] for node in (0, *route, 0)],
            route=number,
            stops=[instance.own_id(customer) for customer in route],
            load=sum(demands[customer] for customer in route) / instance.load_scale,
            distance=route_length(instance, route),
        )
        lines.append(line)
        for position, customer in enumerate(route, start=1):
            visit = {"route": number, "position": position}
            own_id, demand = instance.own_id(customer), demands[customer] / instance.load_scale
            points.append(_feature("Point", places[customer], id=own_id, **visit, demand=demand))
    collection = {
        "type": "FeatureCollection",
        "name": instance.name,
        "cost": json.loads(cost_text(cost)),
        "distances": instance.distances,
        "features": lines + points,
    }
    return json.dumps(collection, ensure_ascii=False) + "\n"


def read(path: Path, instance: Instance) -> StatedSolution:
    text = read_text(path)
    try:
        features = json.loads(text)["features"]
        lines = [line for line in features if line["geometry"]["type"] == "LineString"]
        routes = [[str(stop) for stop in line["properties"]["stops"]] for line in lines]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not GeoJSON whose lines list their `stops`: {error}") from None
    nodes = NodesById(instance)
    return StatedSolution([[nodes.find(stop, str(path)) for stop in route] for route in routes])


def _feature(kind: str, coordinates: list[Any], **properties: Any) -> dict[str, Any]:
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties}
