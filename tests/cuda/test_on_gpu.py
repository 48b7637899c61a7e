import pytest

from rlga_ray.search.devices import find_gpus, open_backend
from tests.cuda.cases import assert_equal_to_cpu
from tests.support.commands import outcomes, rlga
from tests.support.files import SMALL_EXPERIMENT, write

GPUS = find_gpus()
pytestmark = pytest.mark.skipif(not GPUS.found, reason=f"needs a GPU: {GPUS.why_none}")


def test_trials_equal_the_cpus():
    assert_equal_to_cpu(open_backend("cuda"), 120, population_factor=20, generations=60)


def test_an_experiment_equals_the_cpus(tmp_path):
    experiment = write(tmp_path, "e.toml", SMALL_EXPERIMENT)
    for device in ("cpu", "cuda"):
        rlga("run", experiment, "--out", tmp_path / device, "--device", device)
    assert outcomes(tmp_path / "cuda") == outcomes(tmp_path / "cpu")
