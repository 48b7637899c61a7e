"""Slow, obvious versions of the paper's operators."""

from itertools import pairwise

from rlga_ray.kernels.draws import draw, draw_below, draw_segment


def length(matrix, route):
    return sum(int(matrix[a, b]) for a, b in pairwise([0, *route, 0]))


def greedy_split(network, tour):
    routes = [[]]
    for customer in tour:
        if network.demands[[*routes[-1], customer]].sum() > network.capacity:
            routes.append([])
        routes[-1].append(customer)
    return routes


def optimal_split(network, tour):
    best = [(0, [])]
    for stop in range(1, len(tour) + 1):
        options = [
            (best[start][0] + length(network.matrix, route), [*best[start][1], route])
            for start in reversed(range(stop))
            if network.demands[route := tour[start:stop]].sum() <= network.capacity
        ]
        best.append(min(options, key=lambda option: option[0]))
    return best[-1][1]


def reversals(route, start, longest):
    stops = range(start + 2, min(len(route), start + longest) + 1)
    return [route[:start] + route[start:stop][::-1] + route[stop:] for stop in stops]


def two_opt(matrix, route, longest):
    def cost(candidate):
        return length(matrix, candidate)

    start, fruitless = 0, 0
    while fruitless < len(route) - 1:
        best = min([route, *reversals(route, start, longest)], key=cost)
        if best is route:
            start, fruitless = (start + 1) % (len(route) - 1), fruitless + 1
        else:
            route, fruitless = best, 0
    return route


def crossover(parent, donor, start, stop):
    segment = donor[start:stop]
    missing = (customer for customer in parent[start:stop] if customer not in segment)

    def repaired(customers):
        return [next(missing) if customer in segment else customer for customer in customers]

    return repaired(parent[:start]) + segment + repaired(parent[stop:])


def breed(network, tours, costs, key, couple, chances, split, longest):
    """Both children of a couple, as (tour, cost)."""
    stream, customers = draw(key, couple), len(tours[0])
    parents = [
        min((draw_below(draw(stream, side), k, len(tours)) for k in (0, 1)), key=costs.__getitem__)
        for side in (0, 1)
    ]
    for side, (parent, donor) in enumerate([parents, parents[::-1]]):
        crossed = tours[parent]
        if draw_below(stream, 2, 2**32) < chances[0]:
            crossed = crossover(crossed, tours[donor], *draw_segment(stream, 3, customers))
        tour = list(crossed)
        if draw_below(stream, 4 + side, 2**32) < chances[1]:
            start, stop = draw_segment(stream, 6 + side, customers)
            tour[start:stop] = reversed(tour[start:stop])
        if tours[parent] == crossed == tour:
            yield tour, costs[parent]
        else:
            routes = [two_opt(network.matrix, route, longest) for route in split(network, tour)]
            cost = sum(length(network.matrix, route) for route in routes)
            yield [customer for route in routes for customer in route], cost


def survivors(pool, per_set):
    size = len(pool.parents) // 3

    def best(rows, count):
        return sorted(rows, key=lambda row: (pool.costs[row], row))[:count]

    queue = [
        *best([*pool.parents[size:], *best(range(size), 1)], size - 2 * per_set),
        *best(range(size, 2 * size), per_set),
        *best(range(2 * size, 3 * size), per_set),
        *range(size, 3 * size),
    ]
    seen, unique, repeats = set(), [], []
    for row in queue:
        individual = (*pool.tours[row], pool.costs[row])
        (repeats if individual in seen else unique).append(row)
        seen.add(individual)
    return (unique + repeats)[:size]
