"""Solutions, and their files: .sol, .csv and .geojson."""

from dataclasses import dataclass
from pathlib import Path

from rlga_ray.errors import InputError
from rlga_ray.problem import solution_csv, solution_geojson, solution_sol
from rlga_ray.problem.files import require_place_for, write_atomically
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.maps import require_map
from rlga_ray.problem.stated import StatedSolution


@dataclass(frozen=True)
class Solution:
    instance: Instance
    routes: list[list[int]]  # customers numbered as in .sol files, without the depot
    cost: float

    @property
    def routes_by_id(self) -> list[list[str]]:
        return [[self.instance.own_id(customer) for customer in route] for route in self.routes]


def read_solution(path: Path, instance: Instance | None = None) -> StatedSolution:
    """CSV and GeoJSON files name stops by id, so they need the instance."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".geojson"):
        return solution_sol.read(path)
    if instance is None:
        raise InputError(f"{path} names stops by their ids, so reading it needs the instance")
    read = solution_csv.read if suffix == ".csv" else solution_geojson.read
    return read(path, instance)


def require_writable(instance: Instance, path: Path) -> None:
    """Refuse now what `write_solution` would refuse after the search."""
    suffix = path.suffix.lower()
    if suffix not in (".sol", ".csv", ".geojson"):
        raise InputError(f"cannot write {path}: its name must end in .sol, .csv or .geojson")
    require_place_for(path)
    if suffix == ".geojson":
        require_map(instance, f"cannot write {path}: GeoJSON")
    # A slip would otherwise replace the user's stops or matrix.
    if suffix == ".csv" and path.exists() and not solution_csv.may_replace(path):
        raise InputError(f"{path} exists and holds something other than routes")


def write_solution(solution: Solution, path: Path) -> None:
    instance = solution.instance
    require_writable(instance, path)
    routes = [[int(customer) for customer in route] for route in solution.routes if len(route)]
    if path.suffix.lower() == ".csv":
        text = solution_csv.format_routes(instance, routes)
    elif path.suffix.lower() == ".geojson":
        text = solution_geojson.format_routes(instance, routes, solution.cost)
    else:
        text = solution_sol.format_routes(routes, solution.cost)
    write_atomically(path, text.encode())
