from itertools import pairwise
from typing import get_args

import numpy as np
import pytest

from rlga_ray.problem.arrays import from_arrays
from rlga_ray.problem.checker import check, route_length
from rlga_ray.problem.instance import Metric
from rlga_ray.problem.library import read_instance
from rlga_ray.problem.metrics import legs


@pytest.mark.parametrize(
    ("metric", "end", "rounded", "exact", "default"),
    [
        ("EUC_2D", (1.5, 2), 3, 2.5, "exact"),
        ("EUC_2D", (1, 1), 1, 2**0.5, "rounded"),
        ("CEIL_2D", (1, 0.5), 2, 1.25**0.5, "rounded"),
        ("MAN_2D", (1.25, -2), 3, 3.25, "exact"),
        ("ATT", (10, 0), 4, 10**0.5, "rounded"),
        ("ATT", (30, 10), 10, 10, "rounded"),
        ("GEO", (0, -1.30), 167, 6378.388 * 3.141592 * 1.5 / 180, "rounded"),
        ("GREAT_CIRCLE", (90, 0), 10008, 6371.0088 * np.pi / 2, "exact"),
    ],
)
def test_legs_worked_out_by_hand(metric, end, rounded, exact, default):
    given = {"coordinates": [(0, 0), end], "demands": [0, 1], "capacity": 1, "metric": metric}
    assert from_arrays(**given).distances == default
    for rule, length in [("rounded", rounded), ("exact", exact)]:
        instance = from_arrays(**given, distances=rule)
        assert legs(instance, 0, 1) == pytest.approx(length, rel=1e-12)
        assert check(instance, [[1]]).cost == pytest.approx(2 * length, rel=1e-12)


@pytest.mark.parametrize("rule", ["rounded", "exact"])
@pytest.mark.parametrize("metric", get_args(Metric))
def test_legs_agree_with_the_checker(metric, rule):
    rng = np.random.default_rng(1)
    instance = from_arrays(
        coordinates=rng.uniform(-90, 90, (30, 2)).round(1),
        matrix=rng.uniform(0, 99, (30, 30)) if metric == "EXPLICIT" else None,
        demands=np.zeros(30),
        capacity=1,
        metric=metric,
        distances=rule,
    )
    nodes = np.arange(30)
    matrix = legs(instance, nodes[:, None], nodes)
    assert matrix.dtype == np.float64 and not matrix.diagonal().any()
    assert np.array_equal(matrix, matrix.T) == (metric != "EXPLICIT")
    for _ in range(50):
        route = rng.permutation(nodes[1:])[:9].tolist()
        expected = sum(matrix[leg] for leg in pairwise([0, *route, 0]))
        assert route_length(instance, route) == pytest.approx(expected, rel=1e-12)


def test_geo_gives_tsplibs_optimal_tour_of_ulysses16(shared):
    instance = read_instance(shared / "formats/ulysses-n16-k3.vrp")
    tour = [13, 12, 11, 6, 5, 14, 4, 10, 8, 9, 15, 2, 1, 3, 7]
    assert route_length(instance, tour) == legs(instance, [0, *tour], [*tour, 0]).sum() == 6859
