"""The routes that founders start from."""

import numpy as np
from numpy.typing import NDArray

from rlga_ray.kernels.memetic.savings import Paths, join_paths
from rlga_ray.kernels.network import DEPOT
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.geography import NEIGHBOURS, Geography

_FIRST_PARTNERS = 24


def first_routes(problem: FixedPoint, start: list[list[int]] | None) -> list[list[int]]:
    if not start:
        return problem.derived(_savings_for_the_fleet)
    geography = problem.derived(Geography)
    return fit_fleet(geography, geography.from_instance(start))


def _savings_for_the_fleet(problem: FixedPoint) -> list[list[int]]:
    return fit_fleet(problem.derived(Geography), savings_routes(problem))


def savings_routes(problem: FixedPoint) -> list[list[int]]:
    """Clarke and Wright's routes. Only near ends are paired, again and again as routes grow."""
    geography, backend = problem.derived(Geography), problem.backend
    nodes = np.arange(len(geography.order))
    outward, homeward = geography.legs(DEPOT, nodes), geography.legs(nodes, DEPOT)
    lengths = outward + homeward + problem.service_times()[geography.order]
    demands = problem.instance.demands[geography.order]
    paths = Paths(np.zeros((len(nodes), 2), np.int64), nodes.copy(), demands, lengths)

    ends, partners = nodes[1:], geography.nearest[1:, :_FIRST_PARTNERS].astype(np.int64)
    while len(ends) > 1:
        first, second = np.repeat(ends, partners.shape[1]), partners.ravel()
        joining = problem.table(geography.order[ends], geography.order[partners]).ravel()
        savings = homeward[first] + outward[second] - joining
        order = np.argsort(-savings, kind="stable")[: np.count_nonzero(savings >= 0)]
        pairs = np.column_stack((first[order], second[order]))
        backend.run_on_host(join_paths, geography.network, paths, pairs)
        before, ends = len(ends), np.flatnonzero(paths.links[:, 1] == DEPOT)[1:]
        if len(ends) == before:
            break
        partners = geography.nearest_among(ends, NEIGHBOURS)

    links, far_ends = paths.links.tolist(), paths.far_ends
    return [_walk(links, end) for end in ends[far_ends[ends] >= ends].tolist()]


def fit_fleet(geography: Geography, routes: list[list[int]]) -> list[list[int]]:
    """As many routes as the fleet rule allows; annealing repairs the overloads that this makes."""
    network = geography.network
    demands = geography.problem.instance.demands[geography.order]
    if geography.problem.instance.fleet == "free":
        routes = [piece for route in routes for piece in _pieces(route, demands, network.capacity)]
    routes = sorted(map(list, routes), key=lambda route: -demands[route].sum())
    routes, surplus = routes[: network.most_routes], routes[network.most_routes :]
    loads = np.array([demands[route].sum() for route in routes])
    for customer in (customer for route in surplus for customer in route):
        routes[lightest := int(loads.argmin())].append(customer)
        loads[lightest] += demands[customer]
    while len(routes) < network.fewest_routes:
        routes.append([max(routes, key=len).pop()])
    return routes


def _pieces(route: list[int], demands: NDArray[np.int64], capacity: int) -> list[list[int]]:
    pieces: list[list[int]] = [[]]
    load = 0
    for customer, demand in zip(route, demands[route].tolist(), strict=True):
        if load + demand > capacity:
            pieces.append([])
            load = 0
        pieces[-1].append(customer)
        load += demand
    return pieces


def _walk(links: list[list[int]], end: int) -> list[int]:
    route, previous, customer = [], DEPOT, end
    while customer != DEPOT:
        route.append(customer)
        previous, customer = customer, sum(links[customer]) - previous
    return route
