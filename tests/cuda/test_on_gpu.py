import math
from importlib.util import find_spec

import pytest

from rlga_ray.search.devices import find_gpus, open_backend
from tests.cuda.cases import (
    MEMETIC,
    assert_batch_equals_cpu,
    assert_equal_to_cpu,
    unlike_trials,
    without_a_matrix,
)
from tests.support.commands import outcomes, rlga
from tests.support.files import SMALL_EXPERIMENT, write

GPUS = find_gpus()
pytestmark = pytest.mark.skipif(not GPUS.found, reason=f"needs a GPU: {GPUS.why_none}")


def test_trials_equal_the_cpus():
    assert_equal_to_cpu(open_backend("cuda"), 120, population_factor=20, generations=60)


def test_distances_from_coordinates_equal_the_cpus():
    trials = unlike_trials(MEMETIC | {"education_steps": 1000}, generations=8)
    for instance in without_a_matrix():
        assert_batch_equals_cpu(open_backend("cuda"), instance, trials, pauses=[math.inf])


@pytest.mark.skipif(not find_spec("ray"), reason="needs Ray")
def test_an_experiment_equals_the_cpus(tmp_path):
    experiment = write(tmp_path, "e.toml", SMALL_EXPERIMENT)
    for device in ("cpu", "cuda"):
        rlga("run", experiment, "--out", tmp_path / device, "--device", device)
    assert outcomes(tmp_path / "cuda") == outcomes(tmp_path / "cpu")
