from collections import Counter

import pytest

from rlga_ray.cluster.staffing import HEADROOM, Node, Role, wanted_actors

GPU, CORE, SPARE = Role
PLAIN, WITH_GPUS = Node(cores=8, gpus=0), Node(cores=8, gpus=2)


@pytest.mark.parametrize(
    ("demand", "nodes", "limit", "can_grow", "expected"),
    [
        ({"auto": 99}, [PLAIN], None, False, {CORE: 8}),
        ({"auto": 3}, [PLAIN], None, False, {CORE: 3}),
        ({"auto": 99}, [WITH_GPUS], None, False, {GPU: 2}),
        ({"auto": 99}, [PLAIN, WITH_GPUS], None, False, {GPU: 2, CORE: 8}),
        ({"auto": 99}, [PLAIN, WITH_GPUS], 5, False, {GPU: 2, CORE: 3}),
        ({"cuda": 9, "cpu": 9}, [WITH_GPUS], None, False, {GPU: 2, SPARE: 6}),
        ({"auto": 99}, [], None, True, {CORE: HEADROOM}),
        ({"cuda": 5}, [PLAIN], None, True, {GPU: 5}),
        ({}, [PLAIN], None, True, {}),
    ],
)
def test_wanted_actors(demand, nodes, limit, can_grow, expected):
    assert wanted_actors(Counter(demand), nodes, limit, can_grow) == expected
