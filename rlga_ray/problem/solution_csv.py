"""Routes as a table with a row for each visit."""

import csv
import io
from contextlib import suppress
from pathlib import Path

from rlga_ray.errors import InputError
from rlga_ray.problem.checker import route_length
from rlga_ray.problem.columns import plain
from rlga_ray.problem.files import read_text
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.maps import map_of
from rlga_ray.problem.sheet import Sheet, find_table, spreadsheet_text
from rlga_ray.problem.stated import NodesById, StatedSolution, cost_text, without_depot_at_ends


def format_routes(instance: Instance, routes: list[list[int]]) -> str:
    places: list[list[float]] = [[]] * (instance.customers + 1)
    axes = []
    if found := map_of(instance):
        axes = ["latitude", "longitude"] if found.is_degrees else ["x", "y"]
        places = (found.points[:, ::-1] if found.is_degrees else found.points).tolist()
    demands = instance.demands.tolist()
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["route", "position", "id", *axes, "demand", "route_load", "route_distance"])
    for number, route in enumerate(routes, start=1):
        load = instance.load_text(sum(demands[customer] for customer in route))
        length = cost_text(route_length(instance, route))
        for position, customer in enumerate(route, start=1):
            own_id = spreadsheet_text(instance.own_id(customer))
            place = [f"{value:.15g}" for value in places[customer]]
            demand = instance.load_text(demands[customer])
            writer.writerow([number, position, own_id, *place, demand, load, length])
    # Excel takes a file for UTF-8 only with this mark.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def read(path: Path, instance: Instance) -> StatedSolution:
    """Visits follow the column `position` if there is one, else the order of the rows."""
    if (sheet := _table(path)) is None:
        raise InputError(f"{path}: no header row with the columns route and id")
    header, *rows = sheet
    columns = {plain(heading): column for column, heading in enumerate(header.cells)}
    nodes = NodesById(instance)
    routes: dict[str, dict[int, int]] = {}
    for position, row in enumerate(rows):
        if not (route := row.cell(columns["route"])):
            raise InputError(f"{row.place}: route is empty")
        if "position" in columns:
            cell = row.cell(columns["position"])
            if not (cell.isdecimal() and len(cell) < 10):
                raise InputError(f"{row.place}: position {cell!r} is not a whole number")
            position = int(cell)
        if position in routes.setdefault(route, {}):
            raise InputError(f"{row.place}: route {route} has position {position} twice")
        routes[route][position] = nodes.find(row.cell(columns["id"]), row.place)
    in_order = ([visits[position] for position in sorted(visits)] for visits in routes.values())
    return StatedSolution([without_depot_at_ends(route) for route in in_order])


def may_replace(path: Path) -> bool:
    """Whether the file is empty or a table that `format_routes` wrote."""
    with suppress(InputError):
        sheet = _table(path)
        return "route_load" in next(iter(sheet)).cells if sheet else not path.stat().st_size
    return False


def _table(path: Path) -> Sheet | None:
    def is_header(cells: list[str]) -> bool:
        return {"route", "id"} <= {plain(cell) for cell in cells}

    return find_table(read_text(path), str(path), is_header)
