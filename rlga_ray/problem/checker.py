"""The judge of every reported solution. It shares no arithmetic with the search."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlga_ray.problem.instance import Instance


@dataclass(frozen=True)
class Verdict:
    cost: float
    faults: list[str]  # empty if the solution is feasible


def check(instance: Instance, routes: Sequence[Sequence[int]]) -> Verdict:
    customers = range(1, instance.customers + 1)
    visits = Counter(customer for route in routes for customer in route)
    if unknown := [customer for customer in visits if customer not in customers]:
        return Verdict(math.nan, [f"no such customer: {_some(unknown)}"])

    faults = []
    if missing := [customer for customer in customers if customer not in visits]:
        faults.append(f"customers not visited: {_some(missing)}")
    if repeated := [customer for customer, count in visits.items() if count > 1]:
        faults.append(f"customers visited more than once: {_some(repeated)}")
    demands = instance.demands.tolist()
    for number, route in enumerate(routes, start=1):
        load = sum(demands[customer] for customer in route)
        if load > instance.capacity:
            faults.append(f"route {number} carries {load}, above the capacity {instance.capacity}")
    return Verdict(math.fsum(_length(instance, route) for route in routes), faults)


def _length(instance: Instance, route: Sequence[int]) -> float:
    stops = [0, *route, 0]
    if instance.metric == "EXPLICIT":
        legs = instance.points[stops[:-1], stops[1:]].tolist()
    else:
        legs = [math.dist(*leg) for leg in pairwise(instance.points[stops].tolist())]
    if instance.distances == "rounded":
        legs = [math.floor(leg + 0.5) for leg in legs]
    return math.fsum(legs)


def _some(customers: list[int], most: int = 10) -> str:
    more = f" and {len(customers) - most} more" if len(customers) > most else ""
    return ", ".join(map(str, sorted(customers)[:most])) + more
