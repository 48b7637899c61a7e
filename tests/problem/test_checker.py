import pytest

from rlga_ray.problem.checker import check
from rlga_ray.problem.tsplib import parse_tsplib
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
