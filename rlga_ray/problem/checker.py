"""The judge of every reported solution. It shares no arithmetic with the search."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlga_ray.problem.instance import Instance
from rlga_ray.problem.limits import LENGTH_TOLERANCE

Point = list[float]


@dataclass(frozen=True)
class Verdict:
    cost: float
    faults: list[str]  # empty if the solution is feasible


def check(instance: Instance, routes: Sequence[Sequence[int]]) -> Verdict:
    customers = range(1, instance.customers + 1)
    visits = Counter(customer for route in routes for customer in route)
    if unknown := [customer for customer in visits if customer not in customers]:
        return Verdict(math.nan, [f"no such customer: {_some(unknown, str)}"])

    faults = []
    if missing := [customer for customer in customers if customer not in visits]:
        faults.append(f"customers not visited: {_some(missing, instance.label)}")
    if repeated := [customer for customer, count in visits.items() if count > 1]:
        faults.append(f"customers visited more than once: {_some(repeated, instance.label)}")
    lengths = [route_length(instance, route) for route in routes]
    for number, (route, length) in enumerate(zip(routes, lengths, strict=True), start=1):
        faults += [f"route {number} {fault}" for fault in _route_faults(instance, route, length)]
    used = sum(len(route) > 0 for route in routes)
    if not instance.fewest_routes <= used <= (instance.most_routes or used):
        faults.append(f"the number of routes is {used}, and the fleet is {instance.fleet}")
    return Verdict(math.fsum(lengths), faults)


def route_length(instance: Instance, route: Sequence[int]) -> float:
    """The distance driven from the depot and back to it."""
    pairs = pairwise([0, *route, 0])
    return math.fsum(_leg(instance, start, end) for start, end in pairs if start != end)


def _route_faults(instance: Instance, route: Sequence[int], length: float) -> list[str]:
    faults = []
    load = sum(int(instance.demands[customer]) for customer in route)
    if load > instance.capacity:
        carried, capacity = instance.load_text(load), instance.load_text(instance.capacity)
        faults.append(f"carries {carried}, above the capacity {capacity}")
    if (limit := instance.max_length) is not None:
        times = instance.service_times
        service = 0 if times is None else math.fsum(times[customer] for customer in route)
        if length + service > limit * (1 + LENGTH_TOLERANCE):
            taken = f"{length + service:.12g}{' with its service times' if service else ''}"
            faults.append(f"has length {taken}, above the limit {limit:.12g}")
    return faults


def _leg(instance: Instance, origin: int, destination: int) -> float:
    metric = instance.metric
    if metric == "EXPLICIT":
        length = float(instance.points[origin, destination])
    else:
        start, end = instance.points[origin].tolist(), instance.points[destination].tolist()
        length = _FORMULAS[metric](start, end)
    if instance.distances == "exact":
        return length
    if metric in ("CEIL_2D", "ATT"):
        return math.ceil(length)
    return int(length + 1) if metric == "GEO" else math.floor(length + 0.5)


def _straight(start: Point, end: Point, divisor: int = 1) -> float:
    dx, dy = start[0] - end[0], start[1] - end[1]
    return math.sqrt((dx * dx + dy * dy) / divisor)


def _arc(start: Point, end: Point, to_radians: Callable[[float], float]) -> float:
    """The angle between two places, from the chord that joins them and the one to the antipode."""

    def unit_vector(place: Point) -> list[float]:
        north, east = map(to_radians, place)
        return [math.cos(north) * math.cos(east), math.cos(north) * math.sin(east), math.sin(north)]

    here, there = unit_vector(start), unit_vector(end)
    return 2 * math.atan2(math.dist(here, there), math.dist(here, [-part for part in there]))


def _geo_radians(degrees_and_minutes: float) -> float:
    minutes, degrees = math.modf(degrees_and_minutes)
    return 3.141592 * (degrees + 5 * minutes / 3) / 180


_FORMULAS: dict[str, Callable[[Point, Point], float]] = {
    "EUC_2D": _straight,
    "CEIL_2D": _straight,
    "ATT": lambda start, end: _straight(start, end, divisor=10),
    "MAN_2D": lambda start, end: abs(start[0] - end[0]) + abs(start[1] - end[1]),
    "GEO": lambda start, end: 6378.388 * _arc(start, end, _geo_radians),
    "GREAT_CIRCLE": lambda start, end: 6371.0088 * _arc(start, end, math.radians),
}


def _some(customers: list[int], label: Callable[[int], str], most: int = 10) -> str:
    more = f" and {len(customers) - most} more" if len(customers) > most else ""
    return ", ".join(map(label, sorted(customers)[:most])) + more
