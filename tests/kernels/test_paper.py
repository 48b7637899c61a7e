"""The compiled GA against the reference, child by child."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlga_ray.control.actions import Rates
from rlga_ray.kernels.draws import draw, draw_segment
from rlga_ray.kernels.paper.breeding import breed_child
from rlga_ray.problem.checker import check
from rlga_ray.problem.instance import Instance
from rlga_ray.search.backend import Backend
from rlga_ray.search.engine import Order
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.paper.engine import PaperEngine
from rlga_ray.search.paper.settings import PaperSettings
from rlga_ray.search.paper.survival import choose_survivors, rank
from tests.kernels import reference

SPLITS = {"optimal": reference.optimal_split, "greedy": reference.greedy_split}
LONGEST = {"2-opt": 99, "adjacent-swaps": 2, "none": 0}


def random_problem(seed, customers, backend):
    """A small grid, so that ties, shared places and broken triangle inequalities are common."""
    rng = np.random.default_rng(seed)
    demands = np.r_[0, rng.integers(0, 10, customers)]
    points = rng.integers(0, rng.choice([4, 100]), (customers + 1, 2)).astype(float)
    capacity = int(rng.choice([9, 20, 45, 999]))
    instance = Instance("random", demands, capacity, "EUC_2D", points, "rounded")
    return FixedPoint(instance, backend)


class CheckedBackend(Backend):
    def __init__(self, split, longest):
        super().__init__()
        self.rules = split, longest

    def launch(self, kernel, count, *arguments):
        super().launch(kernel, count, *arguments)
        if kernel is not breed_child:
            return
        network, _, pool, _, orders = arguments
        key, chances = orders[0, 0], orders[0, 1:].tolist()
        size, tours, costs = count // 2, pool.tours.tolist(), pool.costs.tolist()
        for couple in range(size):
            children = [(tours[row], costs[row]) for row in (size + couple, 2 * size + couple)]
            bred = reference.breed(network, tours[:size], costs, key, couple, chances, *self.rules)
            assert children == list(bred)
        ranks, parents = rank(np, pool.costs[None]), pool.parents[None, size:]
        [chosen] = choose_survivors(np, ranks, pool.fingerprints[None], parents, 0.1).tolist()
        assert chosen == reference.survivors(pool, max(1, round(0.1 * size)))


@pytest.mark.parametrize("local_search", LONGEST)
@pytest.mark.parametrize("split", SPLITS)
@settings(max_examples=25)
@given(seed=st.integers(0, 2**32), customers=st.integers(1, 16))
def test_generations_equal_the_reference(split, local_search, seed, customers):
    problem = random_problem(seed, customers, CheckedBackend(SPLITS[split], LONGEST[local_search]))
    chosen = PaperSettings(population_factor=1.5, split=split, local_search=local_search)
    engine = PaperEngine(problem, chosen, trials=1)
    engine.populate([seed])
    for generation in range(4):
        before = engine.best_costs()[0]
        engine.evolve([Order(seed + generation + 1, Rates(0.7, 0.5))])
        verdict = check(problem.instance, engine.best_routes(0))
        assert not verdict.faults
        assert (
            verdict.cost * problem.scale
            == engine.best_costs()[0]
            == engine.snapshot(0)["costs"].min()
            <= before
        )


def test_draws_are_splitmix64():
    assert [int(draw(np.uint64(0), k)) for k in (0, 1)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_every_segment_is_equally_likely():
    counts = Counter(draw_segment(np.uint64(1), counter, 3) for counter in range(3000))
    assert set(counts) == {(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)}
    assert max(counts.values()) < 1.25 * min(counts.values())


@pytest.mark.parametrize(
    ("factor", "customers", "size"), [(None, 50, 1000), (None, 51, 2000), (20, 51, 1020), (1, 2, 4)]
)
def test_population_size(factor, customers, size):
    assert PaperSettings(population_factor=factor).population(customers) == size
