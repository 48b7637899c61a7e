import pytest

from rlga_ray.errors import InputError
from rlga_ray.problem.arrays import from_arrays
from rlga_ray.problem.library import load_instances
from rlga_ray.problem.rules import Rules
from tests.support.files import TINY, write


def load(tmp_path, text=TINY, **rules):
    write(tmp_path, "a.vrp", text)
    return load_instances(["a.vrp"], tmp_path, Rules.parse(rules, "options"))[0]


@pytest.mark.parametrize(
    ("rule", "routes"),
    [
        (None, (0, 3)),
        ("published", (0, 3)),
        ("free", (0, None)),
        ("at-most:2", (0, 2)),
        ("exactly:4", (4, 4)),
    ],
)
def test_a_fleet_rule_replaces_the_files(tmp_path, rule, routes):
    instance = load(tmp_path, "VEHICLES: 3\n" + TINY, fleet=rule)
    assert (instance.fewest_routes, instance.most_routes) == routes


def test_a_given_capacity_is_the_one_that_demands_must_fit(tmp_path):
    assert load(tmp_path, TINY.replace("4 6", "4 60"), capacity=60).capacity == 60
    assert load(tmp_path, TINY.replace("CAPACITY : 10", ""), capacity=6.5).capacity == 65


@pytest.mark.parametrize(
    ("header", "rules", "message"),
    [
        ("", {"fleet": "exactly:0"}, "fleet: should be free"),
        ("", {"fleet": "exactly:5"}, "every route needs a customer, and there are 4"),
        ("VEHICLES: 1", {}, "total demand of 18 needs at least 2 routes of capacity 10"),
        ("VEHICLES: 3", {"capacity": 6}, "no route can take 2 of the 4 largest demands"),
        ("DISTANCE: 10\nSERVICE_TIME: 0.5", {}, "no route can serve customer 2: .* 10.5"),
        ("DISTANCE: 99\nSERVICE_TIME: 60", {"fleet": "at-most:2"}, "alone fill 3 routes"),
        ("", {"capacity": 5}, "node 4 has demand 6, above CAPACITY 5"),
        ("", {"matrix": "d.csv"}, "a matrix goes with a CSV"),
    ],
)
def test_what_cannot_be_solved_is_refused(tmp_path, header, rules, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, f"{header}\n{TINY}", **rules)


def test_a_customer_within_reach_only_past_another_is_accepted():
    given = {"matrix": [[0, 1, 50], [50, 0, 1], [1, 50, 0]], "demands": [0, 1, 1], "capacity": 2}
    assert from_arrays(**given, max_length=3).max_length == 3
    with pytest.raises(InputError, match="takes at least 3, above the length limit 2"):
        from_arrays(**given, max_length=2)


def test_rounding_may_not_flatten_the_map():
    points = [(0, 0), (0.1, 0.2), (0.3, 0.1)]
    with pytest.raises(InputError, match="rounding would make most distances"):
        from_arrays(coordinates=points, demands=[0, 1, 1], capacity=2, distances="rounded")


def test_a_best_known_holds_only_under_its_own_capacity_and_distances(shared):
    def known(**rules):
        return load_instances(["F-n45-k4"], rules=Rules(**rules))[0]

    assert known(capacity=2010, distances="rounded").digest == known().digest
    assert known(fleet="published").fleet == "exactly:4"
    assert known(distances="exact").best_known is None
    assert (known(capacity=3000).best_known, known(capacity=3000).distances) == (None, "rounded")
