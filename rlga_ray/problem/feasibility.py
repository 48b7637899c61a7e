"""Quick proofs that an instance has no solution. Passing them does not prove that it has one."""

import math

import numpy as np

from rlga_ray.errors import InputError
from rlga_ray.problem.instance import Instance
from rlga_ray.problem.limits import LENGTH_TOLERANCE, MAX_MATRIX_CUSTOMERS
from rlga_ray.problem.metrics import Floats, legs


def refuse_impossible(instance: Instance, source: str) -> None:
    if reason := _fleet_fault(instance):
        raise InputError(f"{source}: the fleet {instance.fleet} is impossible: {reason}")
    if reason := _length_fault(instance):
        raise InputError(f"{source}: {reason}")


def _fleet_fault(instance: Instance) -> str | None:
    if instance.fewest_routes > instance.customers:
        return f"every route needs a customer, and there are {instance.customers}"
    routes, capacity = instance.most_routes, instance.capacity
    if routes is None or routes >= instance.customers:
        return None
    if (total := int(instance.demands.sum())) > routes * capacity:
        return (
            f"a total demand of {instance.load_text(total)} needs at least "
            f"{-(-total // capacity)} routes of capacity {instance.load_text(capacity)}"
        )
    # Of the k * routes + 1 largest demands, some route takes k + 1.
    largest_first = np.sort(instance.demands[1:])[::-1]
    totals = np.r_[0, np.cumsum(largest_first)]
    for k in range(1, (instance.customers - 1) // routes + 1):
        count = k * routes + 1
        if totals[count] - totals[count - k - 1] > capacity:
            return f"no route can take {k + 1} of the {count} largest demands"
    if instance.max_length and instance.service_times is not None:
        service = float(instance.service_times.sum())
        if (needed := service / (instance.max_length * (1 + LENGTH_TOLERANCE))) > routes:
            return f"the service times alone fill {math.ceil(needed)} routes"
    return None


def _length_fault(instance: Instance) -> str | None:
    if instance.max_length is None:
        return None
    limit = instance.max_length * (1 + LENGTH_TOLERANCE)
    nodes = np.arange(instance.customers + 1)
    service = np.zeros(len(nodes)) if instance.service_times is None else instance.service_times
    trips = legs(instance, 0, nodes) + service + legs(instance, nodes, 0)
    # In a matrix, or after rounding, a way past other customers can beat the direct one.
    has_shortcuts = instance.metric == "EXPLICIT" or instance.distances == "rounded"
    if trips.max() > limit and has_shortcuts and instance.customers <= MAX_MATRIX_CUSTOMERS:
        trips = _shortest(instance, service, True) + service + _shortest(instance, service, False)
    farthest = int(trips.argmax())
    if trips[farthest] <= limit:
        return None
    return (
        f"no route can serve customer {instance.label(farthest)}: it takes at least "
        f"{trips[farthest]:.10g}, above the length limit {instance.max_length:.10g}"
    )


def _shortest(instance: Instance, service: Floats, is_outward: bool) -> Floats:
    """Dijkstra's lengths from or to the depot, with the service of the customers on the way."""
    nodes = np.arange(instance.customers + 1)
    lengths = np.where(nodes == 0, 0, np.inf)
    is_settled = np.zeros(len(nodes), dtype=bool)
    for _ in nodes:
        node = int(np.where(is_settled, np.inf, lengths).argmin())
        is_settled[node] = True
        steps = legs(instance, node, nodes) if is_outward else legs(instance, nodes, node)
        lengths = np.minimum(lengths, lengths[node] + service[node] + steps)
    return lengths
