from typing import get_args

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rlga_ray.problem.generator import generate
from rlga_ray.problem.generator_choices import Demand, Layout
from rlga_ray.problem.tsplib import format_tsplib
from tests.problem.samples import parse_tsplib


@given(
    st.integers(1, 60),
    st.integers(0, 99),
    st.sampled_from(get_args(Layout)),
    st.sampled_from(get_args(Demand)),
)
def test_instances_are_valid_repeatable_and_survive_their_file(customers, seed, layout, demand):
    instance, comment = generate(customers, seed, layout=layout, demand=demand)
    assert len(np.unique(instance.points, axis=0)) == customers + 1
    assert instance.demands[1:].min() >= 1
    again, _ = generate(customers, seed, layout=layout, demand=demand)
    assert parse_tsplib(format_tsplib(again, comment), "", "").digest == instance.digest


def test_route_size_sets_the_capacity():
    instance, _ = generate(100, 1, depot="central", demand="unit", route_size=8)
    assert (instance.capacity, instance.points[0].tolist()) == (8, [500, 500])
    assert instance.name == "gen-n101-k13-s1"
