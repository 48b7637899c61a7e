import subprocess
import sys
from importlib.util import find_spec

import pytest

from rlga_ray.problem.generator import generate
from tests.cuda.cases import without_a_matrix
from tests.support.commands import rlga, simulated_gpu

pytestmark = pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs numba-cuda")


def test_the_cuda_back_end_in_the_simulator():
    command = [sys.executable, "-m", "pytest", "-q", "tests/cuda/simulated.py"]
    done = subprocess.run(command, env=simulated_gpu(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_doctor_compares_a_gpu_with_the_cpu():
    shown = rlga("doctor", env=simulated_gpu()).stdout
    assert "GPU 0: simulator, sm_90" in shown
    assert shown.count("simulator equals the CPU") == 2


@pytest.mark.parametrize(
    ("engine", "instance", "names"),
    [
        ("paper", generate(customers=6, seed=0)[0], {"create_founder", "breed_child"}),
        ("memetic", without_a_matrix()[0], {"develop", "replace_parent", "measure_difference"}),
    ],
    ids=["paper", "memetic"],
)
def test_kernels_compile_without_spills(engine, instance, names):
    from tests.cuda.compilation import ARCHITECTURES, assemble, launches, to_ptx

    kernels = launches(instance, engine)
    assert {kernel.__name__ for kernel in kernels} == names
    for kernel, arguments in kernels.items():
        ptx = to_ptx(kernel, arguments)
        assert [assemble(ptx, architecture)[1] for architecture in ARCHITECTURES] == [0, 0]
        if kernel.__name__ == "develop":  # the squares of a distance, which must not be fused
            assert "mul.rn.f64" in ptx
