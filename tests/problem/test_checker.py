from dataclasses import replace

import pytest

from rlga_ray.problem.checker import check
from tests.problem.samples import parse_tsplib
from tests.support.files import TINY

INSTANCE = parse_tsplib(TINY, "tiny", "tiny.vrp")


def test_cost_worked_out_by_hand():
    verdict = check(INSTANCE, [[1, 2], [3, 4]])
    assert (verdict.cost, verdict.faults) == ((3 + 4 + 5) + (4 + 2 + 2), [])


@pytest.mark.parametrize(
    ("routes", "fault"),
    [
        ([[1, 2], [3]], "customers not visited: 4"),
        ([[1, 2], [3, 4], [1]], "customers visited more than once: 1"),
        ([[1, 2, 4], [3]], "route 1 carries 12, above the capacity 10"),
        ([[1, 2], [3, 4, 0, 5]], "no such customer: 0, 5"),
    ],
)
def test_faults_are_named(routes, fault):
    assert check(INSTANCE, routes).faults == [fault]


@pytest.mark.parametrize(
    ("limit", "faults"),
    [
        (14, []),
        (14 - 1e-10, []),
        (13.9, ["route 1 has length 14 with its service times, above the limit 13.9"]),
    ],
)
def test_service_counts_towards_the_limit_and_not_the_cost(limit, faults):
    timed = parse_tsplib(f"DISTANCE: {limit}\nSERVICE_TIME: 1\n{TINY}", "tiny", "tiny.vrp")
    verdict = check(timed, [[1, 2], [3, 4]])
    assert (verdict.cost, verdict.faults) == (20, faults)


@pytest.mark.parametrize(
    ("fewest", "most", "fleet"),
    [(0, 2, None), (2, 2, None), (0, 1, "at-most:1"), (3, 3, "exactly:3")],
)
def test_an_empty_route_is_no_vehicle(fewest, most, fleet):
    verdict = check(replace(INSTANCE, fewest_routes=fewest, most_routes=most), [[1, 2], [], [3, 4]])
    assert verdict.faults == (
        [f"the number of routes is 2, and the fleet is {fleet}"] if fleet else []
    )
