import math
import time
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlga_ray.control.actions import Rates
from rlga_ray.kernels.floats import arcsine
from rlga_ray.kernels.memetic import layout, links
from rlga_ray.kernels.memetic.breeding import develop
from rlga_ray.kernels.memetic.survival import count_differences
from rlga_ray.kernels.memetic.tariff import load_price, room_credit
from rlga_ray.problem.arrays import from_arrays
from rlga_ray.problem.checker import check
from rlga_ray.problem.generator import generate
from rlga_ray.problem.library import load_instances
from rlga_ray.problem.rules import Rules
from rlga_ray.search.backend import Backend
from rlga_ray.search.engine import Order
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.memetic.engine import MemeticEngine
from rlga_ray.search.memetic.geography import Geography
from rlga_ray.search.memetic.parts import PartedSearch, anneal_parts, split_routes
from rlga_ray.search.memetic.start import savings_routes
from rlga_ray.search.runner import Batch, advance
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial


def trial(generations, start=None, **changes):
    return Trial(
        Settings(engine="memetic", **changes), Stop(generations=generations), 1, start=start
    )


def load_charge(chain, route, excess):
    """Unit by unit."""
    tally = chain.tally
    units = math.ceil(excess / 2 ** tally[layout.LOAD_SHIFT])
    charge = -room_credit(chain, route) * min(max(-units, 0), tally[layout.CREDITED_ROOM])
    for unit in range(units):
        charge += load_price(chain, route) + tally[layout.FEE] * (unit == 0)
        charge += tally[layout.STEEP_PRICE] * (unit >= tally[layout.MILD_OVERLOAD])
    return charge


class Recounting(Backend):
    """Recomputes from scratch what the kernel keeps up to date change by change."""

    def launch(self, kernel, count, network, *arguments):
        super().launch(kernel, count, network, *arguments)
        if kernel is not develop:
            return
        chain = layout.Chain(*(array[0] for array in arguments[3]))
        places = len(network.demands)
        cost = overload = overtime = empty = charges = 0
        served = []
        for depot in range(places, len(chain.links)):
            ring = [depot, links.successor(chain, depot)]
            while ring[-1] != depot:
                ring.append(links.successor(chain, ring[-1]))
            stops = [0, *ring[1:-1], 0]
            legs = network.matrix[stops[:-1], stops[1:]].tolist()
            assert [links.departure(chain, node) for node in ring[:-1]] == legs
            assert [links.arrival(chain, node) for node in ring[1:]] == legs
            assert [links.predecessor(chain, node) for node in ring[1:]] == ring[:-1]
            assert {links.route_of(chain, node) for node in ring} == {depot}
            assert (chain.loads[depot], chain.sizes[depot]) == (
                network.demands[stops].sum(),
                len(legs) - 1,
            )
            cost += sum(legs)
            overload += max(0, chain.loads[depot] - network.capacity)
            overtime += max(0, sum(legs) + network.service_times[stops].sum() - network.max_length)
            empty += len(legs) == 1
            charges += load_charge(chain, depot, chain.loads[depot] - network.capacity)
            served += ring[1:-1]
        assert sorted(served) == list(range(1, places))
        assert chain.tally[:5].tolist() == [cost, overload, overtime, empty, charges]
        assert not chain.marks.any()


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(2, 70), st.booleans())
def test_running_totals_equal_a_recount(seed, customers, is_limited):
    instance, _ = generate(customers, seed, layout="random")
    if is_limited:
        instance = replace(instance, max_length=3100.0, service_times=np.full(customers + 1, 40.0))
    problem = FixedPoint(instance, Recounting())
    engine = MemeticEngine(problem, [trial(9, population_size=3, education_steps=60)])
    engine.populate([seed])
    for generation in range(9):
        before = engine.best_costs()[0]
        engine.evolve([Order(seed + generation, Rates(0.8, 0.5), budget_used=generation / 8)])
        verdict = check(instance, engine.best_routes(0))
        assert not verdict.faults
        assert verdict.cost * problem.scale == engine.best_costs()[0] <= before


def test_the_largest_nodes_and_legs_leave_the_other_fields_alone():
    last, longest = links.NODE_MASK, 2**31 - 1
    chain = SimpleNamespace(links=np.zeros(last + 1, np.int64), legs=np.zeros(last + 1, np.int64))
    fields = links.predecessor, links.successor, links.route_of, links.arrival, links.departure
    links.set_route(chain, 1, last)
    links.join(chain, last, 1, longest)
    links.join(chain, 1, last, longest)
    assert [field(chain, 1) for field in fields] == [last, last, last, longest, longest]
    links.join(chain, 2, 1, 7)
    links.set_route(chain, 1, 3)
    assert [field(chain, 1) for field in fields] == [2, last, 3, 7, longest]


@pytest.mark.parametrize(
    ("given", "route_size", "expected"),
    [
        ({}, 3.5, (3, 9, 16)),
        ({}, 20, (6, 9, 16)),
        ({}, 120, (10, 12, 40)),
        ({}, 5000, (11, 14, 48)),
        ({"longest_string": 24}, 120, (24, 30, 40)),
        ({"mean_removed": 5, "insertion_neighbours": 8}, 120, (10, 5, 8)),
    ],
)
def test_ruins_and_neighbours_grow_with_the_routes_unless_given(given, route_size, expected):
    assert Settings(engine="memetic", **given).for_routes(route_size)[:3] == expected


def test_differences_count_legs_whatever_their_direction():
    # Customers 1 to 4; 5 and 6 are the depots of two routes.
    one_two_three_and_four = [0, 2, 3, 5, 6, 1, 4]
    mirrored = [0, 6, 1, 2, 5, 4, 3]
    one_two_and_three_four = [0, 2, 5, 4, 6, 1, 3]
    others, network = (
        [one_two_three_and_four, mirrored, one_two_and_three_four],
        SimpleNamespace(demands=range(5)),
    )
    assert [count_differences(network, others[0], other, 9) for other in others] == [0, 0, 1]


def test_a_warm_start_is_never_made_worse_and_an_overloaded_one_is_repaired():
    instance, _ = generate(120, seed=1, route_size=6)
    problem = FixedPoint(instance, Backend())
    good = advance(problem, trial(100))
    assert advance(problem, trial(1, start=good.routes)).cost <= good.cost
    assert advance(problem, trial(30, start=[list(range(1, 121))])).cost < 1.05 * good.cost


def test_a_customer_joins_a_route_that_only_passes_by():
    crowd = [(500 + number % 8, 30 + number // 8) for number in range(60)]
    far = [(3000 + number % 8, number // 8) for number in range(55)]
    points = [(0, 0), *crowd, (500, 0), *far]
    instance = from_arrays(coordinates=points, demands=[0] + [1] * 116, capacity=60)
    apart = [list(range(1, 61)), [61], list(range(62, 117))]
    assert len(advance(FixedPoint(instance, Backend()), trial(1, start=apart)).routes) == 2


def test_a_large_instance_needs_no_matrix_and_can_be_annealed_in_parts():
    instance, _ = generate(2500, seed=1, route_size=10)
    problem = FixedPoint(instance, Backend())
    geography = problem.derived(Geography)
    assert geography.network.matrix.size < 10
    routes = geography.to_instance(savings_routes(problem))
    assert advance(problem, trial(10)).cost < check(instance, routes).cost

    groups = split_routes(instance, routes, count=3, turn=1)
    assert all(800 < sum(len(routes[r]) for r in group) < 870 for group in groups)
    search, crew = (
        PartedSearch(problem, trial(1), time.monotonic() + 0.6),
        partial(anneal_parts, problem, copies=2),
    )
    while not search.is_over:
        found = search.advance(crew, 3, 0.2)
    assert problem.checked_cost(found[1], found[0]) < 1.1 * check(instance, routes).cost


def test_founders_end_feasible_whatever_the_demands():
    for seed, unit in enumerate([1, 10**3, 10**9]):
        instance, _ = generate(150, seed, demand="many-small", depot="eccentric", route_size=5)
        demands = instance.demands * unit + (instance.demands > 0) * np.arange(151) % unit
        problem = FixedPoint(
            replace(instance, demands=demands, capacity=(instance.capacity + 1) * unit), Backend()
        )
        trace = advance(problem, trial(60)).trace
        assert trace["best"][-1] < trace["best"][0]


def test_a_stall_counts_from_the_first_child():
    patient = Trial(Settings(engine="memetic"), Stop(stall=2), seed=1)
    outcome = advance(FixedPoint(generate(20, seed=1)[0], Backend()), patient)
    assert outcome.progress.generations > patient.settings.founding_generations(20, patient.stop)


def test_a_hot_search_can_be_brought_to_an_early_end():
    problem = FixedPoint(generate(300, seed=1, route_size=8)[0], Backend())
    batch = Batch(problem, [Trial(Settings(engine="memetic"), Stop(seconds=9999), seed=1)])
    batch.work(0)
    [run] = batch.runs
    start = run.progress.best_distance
    assert run.is_founding
    run.allow(0.1, is_fresh=False)
    [outcome] = batch.advance(math.inf)
    assert outcome.stopped_by == "seconds"
    assert outcome.cost <= start


@given(st.floats(0, 1))
def test_the_portable_arcsine(sine):
    assert arcsine(sine) == pytest.approx(math.asin(sine), rel=1e-14, abs=1e-300)


def test_the_population_follows_the_budget_a_customer():
    chosen = Settings(engine="memetic")
    sizes = [chosen.members(1000, Stop(seconds=seconds)) for seconds in (1, 50, 500)]
    assert sizes[0] == 1 < sizes[1] < sizes[2]
    assert Stop(seconds=9, seconds_per_customer=0.05).for_size(100).seconds == 5


@pytest.mark.parametrize(
    ("name", "published", "free"),
    [("P-n22-k8", 603, 590), ("P-n55-k15", 989, 941), ("E-n30-k3", 534, 503)],
)
def test_the_fleet_rule_decides_the_optimum(shared, name, published, free):
    for fleet, expected in [("published", published), ("free", free)]:
        [instance] = load_instances([name], rules=Rules(fleet=fleet))
        until_found = replace(trial(400), target=expected)
        assert advance(FixedPoint(instance, Backend()), until_found).cost == expected


def test_cmt6(shared):
    [instance] = load_instances([str(shared / "formats/CMT6.vrp")])
    assert round(advance(FixedPoint(instance, Backend()), trial(60)).cost, 2) == 555.43


def test_distances_on_a_sphere_need_no_matrix():
    flat, _ = generate(2100, seed=1, route_size=10)
    points = flat.points / 100 + [40, 172]
    points[:, 1] = (points[:, 1] + 180) % 360 - 180  # across the date line
    instance = replace(flat, metric="GREAT_CIRCLE", points=points, distances="exact")
    problem = FixedPoint(instance, Backend())
    outcome = advance(problem, trial(3))
    assert problem.derived(Geography).network.matrix.size < 10
    assert outcome.progress.best_distance == pytest.approx(outcome.cost, rel=1e-5)
