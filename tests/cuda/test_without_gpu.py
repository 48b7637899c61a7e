import os
import re
import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

from rlga_ray.control.actions import Rates
from rlga_ray.problem.generator import generate
from rlga_ray.search.backend import CudaBackend
from rlga_ray.search.engine import make_engine
from rlga_ray.search.fixed_point import FixedPoint
from rlga_ray.search.settings import Settings
from rlga_ray.search.stop import Stop
from rlga_ray.search.trial import Trial
from tests.support.files import ROOT

pytestmark = pytest.mark.skipif(not find_spec("numba_cuda"), reason="needs numba-cuda")


def test_the_simulator_equals_the_cpu():
    script = (
        "import numpy; from rlga_ray.search.backend import CudaBackend;"
        "from tests.cuda.cases import assert_equal_to_cpu;"
        "assert_equal_to_cpu(CudaBackend(numpy, max_lanes=16), 18, 1.5, generations=9)"
    )
    done = subprocess.run(
        [sys.executable, "-W", "ignore::RuntimeWarning", "-c", script],
        env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1"},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def launches():
    """Every kernel with the arguments that the CUDA back end gives it."""
    seen = {}

    class Recording(CudaBackend):
        def launch(self, kernel, count, *arguments):
            seen[kernel] = arguments

    problem = FixedPoint(generate(customers=6, seed=0)[0], Recording(np))
    for name in ("paper", "memetic"):
        engine = make_engine(problem, Trial(Settings(engine=name), Stop(generations=9), seed=0))
        engine.populate(np.uint64(0))
        engine.evolve(np.uint64(0), Rates(1, 1), 0)
    return seen


def test_every_kernel_compiles_to_sm_90(monkeypatch, tmp_path):
    from cuda.pathfinder import find_nvidia_binary_utility
    from numba import cuda, int64, typeof

    from rlga_ray.kernels.cuda_compiler import for_cuda

    device = SimpleNamespace(compute_capability=(9, 0))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: device)
    kernels = launches()
    assert {kernel.__name__ for kernel in kernels} == {
        "create_founder",
        "breed_child",
        "join_paths",
        "develop",
    }
    for kernel, arguments in kernels.items():
        signature = (int64, int64, typeof(arguments))
        ptx, _ = cuda.compile_ptx(for_cuda(kernel).py_func, signature, cc=(9, 0))
        (tmp_path / "kernel.ptx").write_text(ptx)
        command = [find_nvidia_binary_utility("ptxas"), "-v", "-arch=sm_90", "kernel.ptx"]
        report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert "sm_90" in report.stderr
        if kernel.__name__ != "develop":  # its arguments alone outnumber the registers
            assert set(re.findall(r"(\d+) bytes spill", report.stderr)) == {"0"}, report.stderr
