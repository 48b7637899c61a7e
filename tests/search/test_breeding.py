"""Selection, crossover and survival in the memetic engine."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlga_ray.kernels.draws import CERTAIN
from rlga_ray.kernels.memetic.layout import BREEDING, Task
from rlga_ray.kernels.memetic.selection import choose_mate, choose_parent
from rlga_ray.kernels.memetic.survival import is_crowded, replace_parent
from rlga_ray.problem.arrays import from_arrays
from rlga_ray.search.backend import Backend
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.workshop import MEASURE, Extent, Workshop
from rlga_ray.search.settings import Settings

KEYS = np.random.default_rng(1).integers(0, 2**63, 300).astype(np.uint64)


@pytest.mark.filterwarnings("ignore:overflow")
def test_tournaments_stay_in_their_trial_and_favour_its_best():
    pool = SimpleNamespace(costs=[1, 1, 1, 1, 40, 10, 30, 20])
    parents = {
        entrants: Counter(choose_parent(pool, 4, 4, entrants, key) for key in KEYS)
        for entrants in (1, 2, 20)
    }
    assert parents[1].keys() == {4}
    assert parents[2].keys() == {4, 5, 6, 7}
    assert parents[20][5] > 0.95 * len(KEYS)
    mates = Counter(choose_mate(pool, 4, 5, key) for key in KEYS)
    assert [mate for mate, _ in mates.most_common()] == [7, 6, 4]


@given(st.integers(0, 9999))
def test_each_member_becomes_the_best_of_itself_and_its_admitted_children(seed):
    rng, rows = np.random.default_rng(seed), np.arange(8)
    costs = rng.permutation(16)
    pool = SimpleNamespace(
        costs=costs[:8].copy(),
        current=costs[:8, None].copy(),
        best=costs[:8, None].copy(),
        parents=rows - rows % 4 + rng.integers(0, 4, 8),
        child_costs=costs[8:],
        children=costs[8:, None],
        is_admitted=rng.random(8) < 0.7,
    )
    for row in rows:
        replace_parent(row, 0, None, 4, pool)
    heirs = [costs[8:][pool.is_admitted & (pool.parents == row)] for row in rows]
    expected = [min([costs[row], *heirs[row]]) for row in rows]
    assert pool.costs.tolist() == pool.current[:, 0].tolist() == expected
    assert pool.best[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("parent", "cost", "least_difference", "expected"),
    [(1, 10, 0, True), (1, 9, 0, False), (0, 20, 0, False), (0, 20, 0.5, True)],
)
def test_only_an_equal_or_better_member_other_than_the_parent_crowds_a_child(
    parent, cost, least_difference, expected
):
    # Customers 1 to 4; 5 and 6 are the depots of two routes. The members differ in one leg.
    members = np.array([[0, 2, 3, 5, 6, 1, 4], [0, 2, 5, 4, 6, 1, 3]])
    pool = SimpleNamespace(
        best=members, costs=[10, 20], spreads=[2], children=members, parents=[parent]
    )
    network, tactics = SimpleNamespace(demands=range(5)), SimpleNamespace(population=2)
    task = Task(BREEDING, least_difference=least_difference)
    assert is_crowded(network, tactics, task, pool, 0, cost) == expected


def test_crossover_alone_joins_the_better_halves_of_two_members():
    east = [(100, 50), (110, 50), (100, -50), (110, -50)]
    points = [(0, 0), *east, *((-x, y) for x, y in east)]
    instance = from_arrays(coordinates=points, demands=[0] + [1] * 8, capacity=2)
    good_east, good_west = [[1, 2], [3, 4], [5, 7], [6, 8]], [[1, 3], [2, 4], [5, 6], [7, 8]]
    problem = FixedPoint(instance, Backend())
    geography = problem.derived(Geography)
    shop = Workshop(problem, Settings(engine="memetic", exchanged_routes=2), 1, 2, Extent(8, 4))
    for row, routes in enumerate([good_east, good_west]):
        shop.place(slice(row, row + 1), geography.from_instance(routes))
    shop.develop([MEASURE])
    shop.develop([(1, Task(BREEDING, steps=0, base_price=1e9, crossover_chance=CERTAIN))])
    for member in shop.pool.best:
        routes = geography.to_instance(shop.routes_of(member))
        assert sorted(map(sorted, routes)) == [[1, 2], [3, 4], [5, 6], [7, 8]]
